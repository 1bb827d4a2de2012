"""A phrase's concept: its dictionary form, which its variants share in every document.

Stems cut off whatever ending they find. A concept undoes only what leaves the meaning alone:
number, letter case, spelling, possessives, accents and the way a compound is written.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from keyphrase_toolkit.core.settings import CACHED_WORDS
from keyphrase_toolkit.text.concepts.english import american_singular, english_concept
from keyphrase_toolkit.text.concepts.inflected import german_concept, romance_concept
from keyphrase_toolkit.text.concepts.spelling import LIGATURES, without_accents
from keyphrase_toolkit.text.languages import ENGLISH, Language, language_for
from keyphrase_toolkit.text.languages.chinese import HAN


def phrase_concept(text: str, language: str = "en") -> str:
    """Return a phrase's dictionary form, which is the same string for all its variants.

    It is in lower case, but for an acronym that would then read as another word.

    Args:
        text: The phrase, in any case, number, spelling or hyphenation.
        language: The code or the name of its language.

    >>> phrase_concept("Tumour Data-Bases"), phrase_concept("tumor database")
    ('tumor database', 'tumor database')
    >>> phrase_concept("universities"), phrase_concept("universes")
    ('university', 'universe')
    >>> phrase_concept("réseaux sociaux", "fr")
    'réseau social'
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
    parts = (
        (form,)
        if form.isascii() and form[1:].islower() and form.isalpha()
        else _parts_of(form, "en")
    )
    words = map(str.casefold, parts)
    return "".join([american_singular(word) if word.isalpha() else word for word in words])


def concept_of(forms: Iterable[str], language: Language = ENGLISH) -> str:
    """Return the concept of a phrase from its words and marks, as `Language.split` gives them."""
    return _concept(tuple(forms), language)


@lru_cache(CACHED_WORDS)
def _concept(forms: tuple[str, ...], language: Language) -> str:
    parts: list[str] = []
    for row, form in enumerate(forms):
        if form == "&" and 0 < row < len(forms) - 1:
            parts.append(_AND.get(language.code, "&"))
        elif form == "'s" and parts and _DECADE.fullmatch(parts[-1]):
            parts[-1] += "s"
        elif not (
            form in ("s", "S") and row > 1 and forms[row - 1] == "'"
        ):  # tokenised "Ohm ' s law"
            parts += _parts_of(form, language.code)
    if not parts:
        return ""
    if language.code == "en":
        return english_concept(parts)
    if language.code == "zh":
        return _chinese(parts, language)
    words = [part.casefold() for part in parts]
    if language.code not in _AND:
        return " ".join(words)
    return german_concept(words) if language.code == "de" else romance_concept(words, language)


_AND = {"en": "and", "fr": "et", "de": "und", "es": "y", "zh": "和"}
_JOINTS = re.compile(r"[-‐−_/\s]+")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_INITIALS = re.compile(r"[^\W\d_](?:\.[^\W\d_])+")
_PLURAL_ACRONYM = re.compile(r"(?:(?<=[A-Z]{2})|(?<=[A-Z][a-z][A-Z]))s$")
_DECADE = re.compile(r"(?:\d\d)?\d0")
_GREEK_LETTERS = {letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβγδεκσω"}


@lru_cache(CACHED_WORDS)
def _parts_of(form: str, code: str) -> tuple[str, ...]:
    """Return what stands between a word's hyphens, in its own case and in plain typography."""
    if form.startswith("'") or not _LETTER_OR_DIGIT.search(form):
        return ()
    form = unicodedata.normalize("NFKC", form)
    if code == "en":
        form = without_accents(form)
    elif code == "fr":
        form = form.translate(LIGATURES).replace("'", "'-")
    return tuple(
        part.replace(".", "").upper()
        if _INITIALS.fullmatch(part)
        else _GREEK_LETTERS.get(part.lower()) or _PLURAL_ACRONYM.sub("", part)
        for part in _JOINTS.split(form)
        if part
    )


def _chinese(parts: Sequence[str], language: Language) -> str:
    """Write it in simplified characters, with any Latin words as English has them."""
    runs = (
        language.stem(run) if HAN.match(run) else english_concept(run.split())
        for part in re.findall(rf"{HAN.pattern}+|(?:(?!{HAN.pattern}).)+", " ".join(parts))
        if (run := part.strip())
    )
    return "".join(runs)
