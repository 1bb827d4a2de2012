"""English: corrections to the tagger's classes, and which runs of them are noun phrases."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress, count

from keyphrase_toolkit.core.settings import CACHED_WORDS
from keyphrase_toolkit.text.grammar.base import NOUNS, Extent, Extents, Grammar, Place, WordClass
from keyphrase_toolkit.text.languages.base import Language
from keyphrase_toolkit.text.lexicon import FUNCTION_WORDS, VAGUE_MODIFIERS, word_frequency
from keyphrase_toolkit.text.words import BREAK

MAX_WORDS = 5
_MAX_PART_WORDS = 4
_MAX_PLAIN_WORDS = 4

# Classes that only the word's form can tell, beside those of `WordClass`.
_VAGUE, _POSSESSIVE, _OF, _VERSION = "v", "'", "o", "9"

_MODIFIERS = re.compile("[AGNP]+")
_PLAIN_RUN = re.compile("[AvNP]+")
_SPECIAL = re.compile(
    r"""
    (?<!P) P{1,2} ' A? [NP]{1,2} (?![NP])      # Parkinson's disease
  | (?<!P) P{1,2} 9 (?![AGNP])                 # Windows 11
  | (?<![AGNP]) [NP] 9 [NP] (?![NP])           # type 2 diabetes
    """,
    re.VERBOSE,
)
_WITH_OF = re.compile("(?<![NP])(?=([NP]o[NP])(?![NP]))")  # quality of service
_VERSION_NUMBER = re.compile(r"\d{1,2}(\.\d{1,2})?|\d{3}(\.\d{1,2})?")
_COINED_NAME = re.compile(r"[A-Za-z]+(\+\+|#)\d*|[a-z]+[A-Z]\w*|[A-Z]+-?\d\w*|[A-Z]+(_[A-Z\d]+)+")
_NOT_A_TERM = re.compile(r"[\W\d_]*|\d+(st|nd|rd|th|s|am|pm|x|k|m)|'.*", re.IGNORECASE)
_RUN_AFTER_A_FUNCTION_WORD = re.compile("(?<=x)[AGNPv]*[AN](?![AGNPv])")
_RARE = 1e-5
_PLURAL = re.compile("[^isu]s$")
_DETERMINERS = {"a", "an", "the", "its", "their", "your", "our", "my", "each", "every", "no"}
_AFTER_A_GERUND = {".", ",", ";", ":", "?", "(", ")", BREAK, "is", "has", "can"}
_AFTER_A_NOUN = {".", ";", "?", "!", BREAK, "is", "was", "has", "of", "in", "on", "at", "with"}
_BEFORE_A_VERB = {"is", "are", "was", "were", "be", "been", "am", "'m", "not", "still", "keep"}

# No pattern crosses or looks past these classes, and the same few stretches recur.
_STRETCH = re.compile("[^xVD]+")
_LONGEST_CACHED = 12


class EnglishGrammar(Grammar):
    longest = MAX_WORDS + 1

    def __init__(self, language: Language) -> None:
        super().__init__(language)
        self._cached_places = lru_cache(maxsize=1 << 14)(super().places)

    def classes(self, forms: Sequence[str], tagged: str) -> str:
        return refine(forms, tagged)

    def places(self, classes: str) -> list[Place]:
        places = []
        for match in _STRETCH.finditer(classes):
            first, stretch = match.start(), match[0]
            find = self._cached_places if len(stretch) <= _LONGEST_CACHED else super().places
            for start, end, whole, plain in find(stretch):
                places.append((first + start, first + end, whole, plain))
        return places

    def extents(self, classes: str) -> Extents:
        kinds = (whole_phrases, parts_of_phrases, plain_phrases)
        return Extents(*(set(kind(classes)) for kind in kinds))


def refine(forms: Sequence[str], tagged: str) -> str:
    """Overrule the tagger wherever a word's form or plain grammar is better evidence."""
    classes = list(map(_by_form, forms, tagged))
    padded = ["", *forms, "."]
    for i in compress(count(), map(_is_in_doubt, forms, classes)):
        classes[i] = _by_neighbours(
            padded[i], forms[i], padded[i + 2], classes[i], tagged[i + 1 : i + 2]
        )
    for match in _RUN_AFTER_A_FUNCTION_WORD.finditer("".join(classes)):
        first, end = match.span()
        article, last, after = forms[first - 1].lower(), forms[end - 1], padded[end + 1]
        if article in _DETERMINERS and classes[end - 1] == WordClass.ADJECTIVE:
            # "In the estuary." needs a noun, and the tagger knows rare words only by their endings.
            if after in _AFTER_A_NOUN and word_frequency(last) < _RARE and not last.endswith("est"):
                classes[end - 1] = WordClass.NOUN
        elif (
            article in ("a", "an")
            and end - first > 1
            and _PLURAL.search(last)
            and after in _DETERMINERS
        ):
            # In "a clay oven needs a floor", "a" rules out a plural, so "needs" is the verb.
            classes[end - 2 : end] = [WordClass.NOUN, WordClass.VERB]
    if len(forms) == 1 and classes[0] in "AGV":  # with no context, a heading is the best guess
        return WordClass.NOUN
    return "".join(classes)


def whole_phrases(classes: str) -> Iterator[Extent]:
    """Yield the longest runs of modifiers and nouns that end in a noun, and a few set patterns."""
    yield from (run for run in _runs(_MODIFIERS, classes) if run[1] - run[0] <= MAX_WORDS)
    yield from (match.span() for match in _SPECIAL.finditer(classes))


def parts_of_phrases(classes: str) -> Iterator[Extent]:
    """Yield shorter runs inside those that also end in a noun, and two nouns joined by "of"."""
    for first, last in _runs(_MODIFIERS, classes):
        for end in range(first + 1, last + 1):
            if classes[end - 1] in NOUNS:
                yield from ((start, end) for start in range(max(first, end - _MAX_PART_WORDS), end))
    yield from (match.span(1) for match in _WITH_OF.finditer(classes))


def plain_phrases(classes: str) -> Iterator[Extent]:
    """Yield AutoKeyGen's phrases: longest runs of adjectives and nouns, up to four words."""
    return (run for run in _runs(_PLAIN_RUN, classes) if run[1] - run[0] <= _MAX_PLAIN_WORDS)


def _runs(pattern: re.Pattern[str], classes: str) -> Iterator[Extent]:
    for match in pattern.finditer(classes):
        if run := match[0].rstrip("AGv"):
            yield match.start(), match.start() + len(run)


@lru_cache(CACHED_WORDS)
def _by_form(form: str, tagged: str) -> str:
    lower = form.lower()
    if lower in ("'s", "of"):
        return _OF if lower == "of" else _POSSESSIVE
    if _NOT_A_TERM.fullmatch(form):
        return _VERSION if _VERSION_NUMBER.fullmatch(form) else WordClass.OTHER
    if lower in FUNCTION_WORDS:
        return WordClass.OTHER
    if lower in VAGUE_MODIFIERS and tagged != WordClass.NAME:
        return _VAGUE if tagged == WordClass.ADJECTIVE else WordClass.OTHER
    if tagged not in "NAG" and (lower == ".net" or _COINED_NAME.fullmatch(form)):
        return WordClass.NAME
    return tagged


@lru_cache(CACHED_WORDS)
def _is_in_doubt(form: str, kind: str) -> bool:
    return kind == "G" or (kind == "V" and "-" in form) or form.isupper() or form.endswith("ing")


def _by_neighbours(before: str, form: str, after: str, kind: str, next_class: str) -> str:
    if form.isupper():
        return WordClass.NAME if _is_acronym(before, form, after, kind) else kind
    if kind == WordClass.VERB and "-" in form and next_class in NOUNS:
        return WordClass.PARTICIPLE
    if form.endswith("ing"):
        if kind in "VG" and _is_gerund(before, form, after):
            return WordClass.NOUN
        opens_a_run = kind == WordClass.PARTICIPLE or (kind in NOUNS and before in ("", ".", ":"))
        if opens_a_run and next_class in (WordClass.ADJECTIVE, WordClass.PARTICIPLE):
            return WordClass.VERB  # "ranking social images" has an object
    follows_its_subject = _PLURAL.search(before) and before.lower() not in FUNCTION_WORDS
    if kind == WordClass.PARTICIPLE and before.istitle() and follows_its_subject and form.islower():
        return WordClass.VERB  # "Shepherds sheared sheep"
    return kind


def _is_acronym(before: str, form: str, after: str, word_class: str) -> bool:
    """Capitals make "the WHO" a name, but not "do NOT click" or a heading in capitals."""
    shouting = any(word.isupper() and len(word) > 1 for word in (before, after))
    if shouting or len(form) < 2 or not form.isalpha():
        return False
    if form.lower() in FUNCTION_WORDS:
        return form in ("IT", "US", "WHO") or before.lower() in ("the", "a", "an", "(")
    return word_class in (WordClass.OTHER, WordClass.NUMBER) or len(form) <= 4


def _is_gerund(before: str, form: str, after: str) -> bool:
    """With no object, "question answering" names a thing; "users browsing" does not."""
    has_no_object = after in _AFTER_A_GERUND or ("-" in form and after in FUNCTION_WORDS)
    return has_no_object and before not in _BEFORE_A_VERB and not _PLURAL.search(before)
