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
    """The key that a phrase's variants share: "Heat-Pumps" and "heat pump", but not C++ and C#."""
    return language_for(language).phrase_key(text)


def scoring_key(text: str, language: Language = ENGLISH) -> str:
    """The key by which the field scores keyphrases: Porter stems of letters and digits. Frozen.

    It is the same in every language but Chinese, where each character counts as a word.
    """
    words = _LETTERS_AND_DIGITS.findall(language.for_scoring(text).lower())
    return " ".join(map(_porter_stem, words))


@lru_cache(CACHED_WORDS)
def _porter_stem(word: str) -> str:
    return Stemmer.Stemmer("porter", 0).stemWord(word)  # a shared one is not safe among threads
