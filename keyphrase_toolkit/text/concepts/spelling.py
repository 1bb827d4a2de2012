"""How words are written: their accents, and how often each spelling is used."""

import re
import unicodedata
from functools import cache

_ACCENT = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")
_LIGATURES = str.maketrans({"œ": "oe", "Œ": "OE", "æ": "ae", "Æ": "AE", "ø": "o", "Ø": "O"})


def without_accents(word: str) -> str:
    if word.isascii():
        return word
    plain = _ACCENT.sub("", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", plain).translate(_LIGATURES)


@cache
def _frequencies() -> dict[str, float]:
    import wordfreq  # slow to import, and not needed by every command

    return wordfreq.get_frequency_dict("en", "best")  # as wordfreq calls it, so it is built once


def frequency_of(word: str) -> float:
    """Return the share of general English text that is this word."""
    return _frequencies().get(word, 0.0)
