"""A phrase's concept: its dictionary form, which its variants share in every document.

Stems cut off whatever ending they find. A concept undoes only what leaves the meaning alone:
number, letter case, spelling, possessives, accents and the way a compound is written.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from typing import Any

import regex

from keyphrase_toolkit.core.settings import CACHED_WORDS
from keyphrase_toolkit.text.concepts.english import (
    american_singular,
    english_concept,
    plain_concept,
)
from keyphrase_toolkit.text.concepts.germanic import dutch_concept, german_concept
from keyphrase_toolkit.text.concepts.romance import romance_concept
from keyphrase_toolkit.text.concepts.russian import russian_concept
from keyphrase_toolkit.text.concepts.spelling import without_accents
from keyphrase_toolkit.text.languages import ENGLISH, Language, language_for
from keyphrase_toolkit.text.languages.chinese import Chinese
from keyphrase_toolkit.text.languages.described import Described
from keyphrase_toolkit.text.languages.general import General
from keyphrase_toolkit.text.languages.unspaced import Unspaced


def phrase_concept(text: str, language: str = "en") -> str:
    """Return a phrase's dictionary form, which is the same string for all its variants.

    It is in lower case, but for German nouns, Russian names, a few names that a language lists, and
    an acronym that would then read as another word.

    Args:
        text: The phrase, in any case, number, spelling or hyphenation.
        language: The code or the name of its language.

    >>> phrase_concept("Tumour Data-Bases"), phrase_concept("tumor database")
    ('tumor database', 'tumor database')
    >>> phrase_concept("universities"), phrase_concept("universes")
    ('university', 'universe')
    >>> phrase_concept("réseaux sociaux", "fr")
    'réseau social'
    >>> phrase_concept("neuronalen Netzen", "de")
    'neuronales Netz'
    """
    found = language_for(language)
    return concept_of([word.form for word in found.split(text)], found)


def word_concept(form: str, language: Language = ENGLISH) -> str:
    """Return the concept of one word that stands alone; empty for a mark or a possessive ending.

    A phrase's concept is more than those of its words in a row: see `concept_of`.
    """
    return _concept((form,), language)


def english_letters(form: str) -> str:
    """Return the letters of an English word's concept, with no spaces. This is quicker to make."""
    parts = (form,) if form.isascii() and form[1:].islower() and form.isalpha() else _parts_of(form)
    words = map(str.casefold, parts)
    return "".join([american_singular(word) if word.isalpha() else word for word in words])


def concept_of(forms: Sequence[str], language: Language = ENGLISH) -> str:
    """Return the concept of a phrase from its words and marks, as `Language.split` gives them."""
    return (language is ENGLISH and plain_concept(forms)) or _concept(tuple(forms), language)


def tells_apart(key: str, concepts: Iterable[str], language: Language) -> bool:
    """Whether the spellings of one key that have these concepts are different phrases.

    Outside English, a longer phrase's concept keeps its articles and hyphens as written.
    """
    if language is ENGLISH:
        return True
    return not (language.general or " " in key) and len(set(map(str.casefold, concepts))) > 1


def with_capitals(concept: str, text: str) -> str:
    """Give a concept's words the capitals that they have in a phrase's text, for people to read.

    >>> with_capitals("réseau gsm de paris", "réseaux GSM de Paris")
    'réseau GSM de Paris'
    """
    is_a_heading = text.isupper() and " " in text
    written = {} if is_a_heading else {word.lower(): word for word in _CASED_WORD.findall(text)}
    return _CASED_WORD.sub(lambda word: written.get(word[0], word[0]), concept)


@lru_cache(CACHED_WORDS)
def _concept(forms: tuple[str, ...], language: Language) -> str:
    if not isinstance(language, Described):
        return _english(forms)
    concept = _as_declined(forms, language)
    return _fixed_forms(language).get(_loosely(concept), concept)


def _english(forms: Sequence[str]) -> str:
    parts: list[str] = []
    for row, form in enumerate(forms):
        if form == "&" and 0 < row < len(forms) - 1:
            parts.append("and")
        elif form == "'s" and parts and _DECADE.fullmatch(parts[-1]):
            parts[-1] += "s"
        elif not (
            form in ("s", "S") and row > 1 and forms[row - 1] == "'"
        ):  # tokenised "Ohm ' s law"
            parts += _parts_of(form)
    return english_concept(parts) if parts else ""


def _as_declined(forms: Sequence[str], language: Described) -> str:
    plain = (unicodedata.normalize("NFKC", form) for form in forms if not form.startswith("'"))
    words = [
        _PLURAL_ACRONYM.sub("", word)
        for form in plain
        for word in form.split()
        if _LETTER_OR_DIGIT.search(word) or word == "・"
    ]
    return _BY_NAME[language.settings["concepts"]](words, language) if words else ""


@cache
def _fixed_forms(language: Described) -> dict[str, str]:
    """The phrases that keep their plural or their capitals, by what they would become."""
    phrases = filter(None, map(str.strip, language.words.get("fixed_forms", "").split(",")))
    return {_loosely(_as_declined(language.words_of(p), language)): p for p in phrases}


def _loosely(concept: str) -> str:
    return concept.casefold().replace("-", " ")


_CASED_WORD = regex.compile(r"\p{Cased}+")
_JOINTS = re.compile(r"[-‐−_/\s]+")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_INITIALS = re.compile(r"[^\W\d_](?:\.[^\W\d_])+")
_PLURAL_ACRONYM = re.compile(r"(?:(?<=[A-Z]{2})|(?<=[A-Z][a-z][A-Z]))s$")
_DECADE = re.compile(r"(?:\d\d)?\d0")
_GREEK_LETTERS = {letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβγδεκσω"}


@lru_cache(CACHED_WORDS)
def _parts_of(form: str) -> tuple[str, ...]:
    """Return what stands between an English word's hyphens, in its own case and without accents."""
    if form.isascii() and form.isalpha() and (form.islower() or form.istitle()):
        return (form,)  # most words, and much the quicker way
    if form.startswith("'") or not _LETTER_OR_DIGIT.search(form):
        return ()
    return tuple(
        part.replace(".", "").upper()
        if _INITIALS.fullmatch(part)
        else _GREEK_LETTERS.get(part.lower()) or _PLURAL_ACRONYM.sub("", part)
        for part in _JOINTS.split(without_accents(unicodedata.normalize("NFKC", form)))
        if part
    )


def _general(words: Sequence[str], language: General) -> str:
    """Lemmas in a row would not agree, so a longer phrase stays as it is."""
    concept = language.lemma(words[0]) if len(words) == 1 else language.join(words).lower()
    return concept.replace("i\u0307", "i")  # Turkish İ in lower case


def _unspaced(words: Sequence[str], language: Unspaced) -> str:
    return language.join(words).lower()


def _chinese(words: Sequence[str], language: Chinese) -> str:
    """Write it in simplified characters. Two words keep 乾 even there."""
    simplified = _unspaced(list(map(language.simplified, words)), language)
    return re.sub("干(?=[隆坤])", "乾", simplified)


_BY_NAME: dict[str, Callable[[Sequence[str], Any], str]] = {
    "chinese": _chinese,
    "dutch": dutch_concept,
    "general": _general,
    "german": german_concept,
    "japanese": _unspaced,
    "romance": romance_concept,
    "russian": russian_concept,
}
