"""How words are written: their accents, and how often each spelling is used."""

import re
import unicodedata
from functools import cache

_ACCENT = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")
LIGATURES = str.maketrans({"œ": "oe", "Œ": "OE", "æ": "ae", "Æ": "AE", "ø": "o", "Ø": "O"})


def without_accents(word: str) -> str:
    if word.isascii():
        return word
    plain = _ACCENT.sub("", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", plain).translate(LIGATURES)


@cache
def frequencies_in(code: str) -> dict[str, float]:
    import wordfreq  # slow to import, and not needed by every command

    return wordfreq.get_frequency_dict(code, "best")  # as wordfreq calls it, so it is built once


def frequency_of(word: str, code: str = "en") -> float:
    return frequencies_in(code).get(word, 0.0)
