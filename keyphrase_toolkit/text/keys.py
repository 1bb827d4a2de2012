"""The two ways of telling that two spellings are one phrase."""

import re

import Stemmer

from keyphrase_toolkit.runtime.memo import memoised
from keyphrase_toolkit.text.languages import ENGLISH, Language, language_for

KEY_VERSION = 1
"""Stored with every bank. Raise it with any change that gives some phrase another key."""

_LETTERS_AND_DIGITS = re.compile(r"[^\W_]+")
_AS_SPACES = {code: " " for code in range(128) if not chr(code).isalnum()}


def phrase_key(text: str, language: str = "en") -> str:
    """Return the key that a phrase's variants share: its stems, with spaces between.

    Args:
        text: The phrase, in any case, number or hyphenation.
        language: The code or the name of its language.

    >>> phrase_key("Heat-Pumps"), phrase_key("heat pump")
    ('heat pump', 'heat pump')
    >>> phrase_key("C++") == phrase_key("C#")
    False
    """
    return language_for(language).phrase_key(text)


def scoring_key(text: str, language: Language = ENGLISH) -> str:
    """Return the frozen key by which keyphrases are scored: Porter stems of letters and digits.

    It is the same in every language but Chinese, where each character counts as a word.
    """
    text = language.for_scoring(text).lower()
    is_plain = text.isascii()  # and then cut several times as quickly
    words = text.translate(_AS_SPACES).split() if is_plain else _LETTERS_AND_DIGITS.findall(text)
    return " ".join(map(_porter_stem, words))


@memoised
def _porter_stem(word: str) -> str:
    return Stemmer.Stemmer("porter", 0).stemWord(word)  # a shared one is not safe among threads
