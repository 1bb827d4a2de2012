"""The two ways of telling that two spellings are one phrase."""

import re
from functools import lru_cache

import Stemmer

from keyphrase_toolkit.core.settings import CACHED_WORDS
from keyphrase_toolkit.text.languages import ENGLISH, Language, language_for

KEY_VERSION = 1
"""Stored with every bank. Raise it with any change that gives some phrase another key."""

_LETTERS_AND_DIGITS = re.compile(r"[^\W_]+")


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
    words = _LETTERS_AND_DIGITS.findall(language.for_scoring(text).lower())
    return " ".join(map(_porter_stem, words))


@lru_cache(CACHED_WORDS)
def _porter_stem(word: str) -> str:
    return Stemmer.Stemmer("porter", 0).stemWord(word)  # a shared one is not safe among threads
