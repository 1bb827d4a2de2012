"""The two ways of telling that two spellings are one phrase."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

from keyphrase_toolkit.core.language import stem
from keyphrase_toolkit.core.words import split_words

KEY_VERSION = 1
"""Stored with every bank. Raise it with any change that gives some phrase another key."""

_JOINTS = re.compile(r"[-_/\s]+")
_PLURAL_ACRONYM = re.compile(r"(?<=[A-Z]{2})s$")
_LETTERS_AND_DIGITS = re.compile(r"[^\W_]+")


def phrase_key(text: str) -> str:
    """The key that a phrase's variants share: "Heat-Pumps" and "heat pump", but not C++ and C#."""
    return " ".join(filter(None, (word_key(word.form) for word in split_words(text))))


@lru_cache(maxsize=1 << 17)
def word_key(form: str) -> str:
    """The stems of one word's parts; empty for a mark or a possessive ending."""
    if form.startswith("'") or not _LETTERS_AND_DIGITS.search(form):
        return ""
    parts = _JOINTS.split(unicodedata.normalize("NFKC", form))
    return " ".join(_part_key(part) for part in parts if part)


def _part_key(part: str) -> str:
    if "." in part:  # Node.js and U.S are not plurals
        return part.casefold()
    return stem(_PLURAL_ACRONYM.sub("", part).casefold())


def scoring_key(text: str) -> str:
    """The key by which the field scores keyphrases: Porter stems of letters and digits. Frozen."""
    stemmer = Stemmer.Stemmer("porter", 0)
    return " ".join(stemmer.stemWords(_LETTERS_AND_DIGITS.findall(text.lower())))
