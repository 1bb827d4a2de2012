"""How words are written: their accents, and how often each spelling is used."""

import re
import unicodedata

from keyphrase_toolkit.text.lexicon import listed_frequencies

_ACCENT = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")
_LIGATURES = str.maketrans({"œ": "oe", "Œ": "OE", "æ": "ae", "Æ": "AE", "ø": "o", "Ø": "O"})


def without_accents(word: str) -> str:
    if word.isascii():
        return word
    plain = _ACCENT.sub("", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", plain).translate(_LIGATURES)


def frequency_of(word: str) -> float:
    """Return the share of general English text that is this word."""
    return listed_frequencies().get(word, 0.0)
