"""What a word's spelling says of it, in any language but English."""

import re
from collections.abc import Sequence
from itertools import pairwise

from keyphrase_toolkit.text.languages.base import Language
from keyphrase_toolkit.text.lexicon import word_set
from keyphrase_toolkit.text.words import BREAK

# Classes beside those of `WordClass`. An open word is one that its context must decide.
OPEN, STOP, NUMERAL, VAGUE = "?", ".", "9", "v"

_STOPS = frozenset([BREAK, *'.?!:…¿¡«“„"•–—。।؟'])
_NUMBER = re.compile(r"\d{1,3}([.,]\d{1,2})?")
_NOT_A_TERM = re.compile(
    r"[\W\d_]*|\d+(e|er|re|ère|è?me|es|º|ª|o|a|h\d*|x|k|m|km|kg|-[а-я]{1,2})|[IVX]+(e|ème)"
    r"|'.*|[^\W\d_CR]"
)
_COINED = re.compile(r"\.NET|\w+(\+\+|#)\d*|[a-z]+[A-Z].*|[A-Z]+-?\d.*")
# English titles and quotations turn up in any language. These are nouns in none of ours.
_ENGLISH = word_set(
    """
    the an of and for with to in from by at into between among through during is are were this that
    its their we our it which what how
    """
)


def shape_of(form: str, language: Language) -> str:
    """Return the class of a word that is none of the language's function words."""
    lower = form.lower()
    if form in _STOPS:
        return STOP
    if _NOT_A_TERM.fullmatch(form) or not language.word_key(form):
        return NUMERAL if _NUMBER.fullmatch(form) else "x"
    if _COINED.fullmatch(form):
        return "P"
    return "x" if lower in _ENGLISH and not form.isupper() else OPEN


def is_acronym(forms: Sequence[str], row: int) -> bool:
    """Whether a word is in capitals among small letters, and not in a heading in capitals."""
    if len(forms[row]) < 2 or not forms[row].removesuffix("s").isupper():
        return False
    beside = (*forms[max(row - 1, 0) : row], *forms[row + 1 : row + 2])
    return not any(len(form) > 1 and form.isalpha() and form.isupper() for form in beside)


def capitalised_inside(forms: Sequence[str], classes: Sequence[str]) -> set[str]:
    """Return the open words that have a capital where no sentence begins."""
    return {
        form
        for form, (before, kind) in zip(forms[1:], pairwise(classes), strict=True)
        if kind == OPEN and before != STOP and form[0].isupper()
    }
