"""Which term of a vocabulary a phrase names, and where a document names terms.

A phrase names a term if it has the concept of one of its names. Concepts are too slow to make for
a whole thesaurus, so names are filed by an outline, and only those that it finds are compared.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

import pyarrow as pa

from keyphrase_toolkit.core.settings import CACHED_WORDS
from keyphrase_toolkit.core.vocabulary import Term, Vocabulary
from keyphrase_toolkit.ranking.steering.outlines import Outlines, outline_of
from keyphrase_toolkit.storage.cache import cached_table
from keyphrase_toolkit.text.analysis import Analysis, Occurrence
from keyphrase_toolkit.text.concepts import phrase_concept
from keyphrase_toolkit.text.keys import KEY_VERSION
from keyphrase_toolkit.text.languages import Language, language_for

MOST_UNPREPARED = 2000
"""So many terms are indexed and embedded in a moment."""

_QUALIFIER = re.compile(r" (?:\([^()]+\)|<[^<>]+>)$")
_LETTERS = re.compile(r"[^\W\d_]{4,}")
# The labels' language is another if its word list knows so many times more of a sample's words.
_SAMPLE, _LEAST_WORDS, _KNOWN_WORD, _LEAD = 300, 3, 1e-7, 1.5
_USUAL_LANGUAGES = ("en", "de", "fr", "es")
_INNER_MARKS = frozenset(["'s", "'S", "'", "-", "‐", "‑", "/"])
# An acronym that is this frequent in general text may be a plain word too: AIDS, WHO, IT.
_PLAIN_WORD = 1e-5
# Where every label is in capitals and some have more letters than this, capitals mean nothing.
_ACRONYM = 5


class Name(NamedTuple):
    """A term's preferred label or one of its synonyms."""

    term: Term
    concept: str


class Kind(IntEnum):
    """What a name is to its term. Where a phrase has several, the earlier kind is meant."""

    LABEL = 0
    SYNONYM = 1
    UNQUALIFIED = 2
    """Either, less its qualifier: "Mercury" for "Mercury (Planet)"."""


class TermIndex:
    """Terms and their names are numbered; `texts`, `rows` and `kinds` have a cell for each name."""

    def __init__(self, vocabulary: Vocabulary, language: Language) -> None:
        self.vocabulary, self.language = vocabulary, language
        self.terms = vocabulary.for_language(language.code)
        names = self.prepared("names", self._name_table)
        self.texts: list[str] = names["text"].to_pylist()
        self.rows, self.kinds = names["row"].to_numpy(), names["kind"].to_numpy()
        self._outlines: list[str] = names["outline"].to_pylist()
        self._search = Outlines(self._outlines, language)
        labels = [term.label for term in self.terms]
        self._has_acronyms = not all(map(str.isupper, labels)) or max(map(len, labels)) <= _ACRONYM
        self.names_for = lru_cache(CACHED_WORDS)(self._names_for)
        self.concept = lru_cache(CACHED_WORDS)(self._concept)
        self.key = lru_cache(CACHED_WORDS)(language.phrase_key)

    def prepared(self, what: str, make: Callable[[], pa.Table]) -> pa.Table:
        """Return a table that follows from the terms, from the cache if they are many."""
        if len(self.terms) <= MOST_UNPREPARED:
            return make()
        return cached_table([what, self.vocabulary.digest, self.language.code, KEY_VERSION], make)

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {term.id: row for row, term in enumerate(self.terms)}

    @cached_property
    def label_language(self) -> str:
        """The code of the language that most labels are in, whatever the file says or omits."""
        sample = self.terms[:: len(self.terms) // _SAMPLE + 1]
        tag = Counter(term.language for term in sample).most_common(1)[0][0]
        words = [word.lower() for term in sample for word in _LETTERS.findall(term.label)]

        def known(language: Language) -> int:
            return sum(language.frequency(word) > _KNOWN_WORD for word in words)

        if tag or len(words) < _LEAST_WORDS or 2 * (own := known(self.language)) > len(words):
            return tag or self.language.code
        best = max(map(language_for, _USUAL_LANGUAGES), key=known)
        return best.code if known(best) > _LEAD * own else self.language.code

    @property
    def has_foreign_labels(self) -> bool:
        return self.label_language != self.language.code

    def name(self, number: int) -> Name:
        return Name(self.terms[self.rows[number]], self.concept(self.texts[number]))

    def term_for(self, text: str) -> Term | None:
        """Return the term that a label given to a record names. With no text, sense cannot help."""
        numbers = self.names_for(text)
        if numbers and self.kinds[numbers[0]] == Kind.UNQUALIFIED:
            return None
        return self.terms[self.rows[numbers[0]]] if numbers else None

    def matches(self, analysis: Analysis) -> dict[int, list[Occurrence]]:
        """Return the places of each name that the document has. Those of one never overlap."""
        found: dict[int, list[Occurrence]] = defaultdict(list)
        for start, end in self._search.runs(analysis.forms, analysis.keys):
            forms = analysis.forms[start:end]
            marks = {f for f, key in zip(forms, analysis.keys[start:end], strict=True) if not key}
            for number in self.names_for(self.language.join(forms)):
                is_free = number not in found or found[number][-1][1] <= start
                if is_free and (not marks or marks - _INNER_MARKS <= set(self.texts[number])):
                    found[number].append((start, end))
        return dict(found)

    def _name_table(self) -> pa.Table:
        names = sorted(
            (outline, kind, row, text)
            for row, term in enumerate(self.terms)
            if term.language in ("", self.language.code)
            for text, kind in _names_of(term).items()
            if (outline := outline_of(text, self.language))
            and not self._is_false_friend(text, term)
        )
        types = {"outline": pa.string(), "kind": pa.int8(), "row": pa.int32(), "text": pa.string()}
        return pa.table([[name[n] for name in names] for n in range(4)], pa.schema(types))

    def _is_false_friend(self, name: str, term: Term) -> bool:
        """Whether a label of another language is a word of this one, which translates it otherwise.

        So is the German "Siegel", with the synonym "Seal", in English.
        """
        return (
            self.has_foreign_labels
            and bool(term.synonyms)
            and name == unqualified(term.label)
            and name.isalpha()
            and not name.isupper()
            and name not in map(unqualified, term.synonyms)
            and self.language.frequency(name.lower()) > _KNOWN_WORD
        )

    def _names_for(self, text: str) -> tuple[int, ...]:
        """Return the names that the text is: first those in its very spelling, then by kind."""
        outline, texts = outline_of(text, self.language), self.texts
        filed = range(bisect_left(self._outlines, outline), bisect_right(self._outlines, outline))
        folded, is_function_word = text.casefold(), _is_function_word(text, self.language)
        numbers = [
            n
            for n in filed
            # "IN" and "WHO" may be names, but "in" and "Who" are not.
            if (text.isupper() and len(text) > 1 and texts[n] == text)
            or (not is_function_word and self._may_name(text, texts[n]))
        ]
        numbers.sort(
            key=lambda n: (
                self.kinds[n] == Kind.UNQUALIFIED,
                texts[n].casefold() != folded,
                texts[n] != text,
            )
        )
        return tuple(numbers)

    def _may_name(self, text: str, name: str) -> bool:
        if not name.isupper() and text.lower() == name.lower():
            return True
        if self.language.code == "de" and " " in name and self.key(text) == self.key(name):
            # The dictionary lacks many declined adjectives, so before the noun stems will do.
            return self._are_one(text.split()[-1], name.split()[-1])
        if not name.isupper():
            return self._are_one(text, name)
        may_be_acronym = self._has_acronyms and name.isalpha()
        if may_be_acronym and self.language.frequency(name.lower()) > _PLAIN_WORD:
            return text.removesuffix("s") == name
        return text.upper() == name or self.concept(text).upper() == self.concept(name).upper()

    def _are_one(self, *texts: str) -> bool:
        """Outside English a concept keeps capitals and hyphens, which tell no terms apart."""
        concepts = list(map(self.concept, texts))
        if self.language.code != "en":
            concepts = [concept.casefold().replace("-", " ") for concept in concepts]
        return len(set(concepts)) == 1

    def _concept(self, text: str) -> str:
        return phrase_concept(text, self.language.code)


def _is_function_word(text: str, language: Language) -> bool:
    """A lone small letter is an abbreviation or a mark of order, as in "s. u." and "b)"."""
    return text.lower() in language.function_words or (len(text) == 1 and text.islower())


def unqualified(name: str) -> str:
    return _QUALIFIER.sub("", name) or name


def qualifier_of(name: str) -> str:
    return name.removeprefix(unqualified(name))


def _names_of(term: Term) -> dict[str, Kind]:
    given = dict.fromkeys(term.synonyms, Kind.SYNONYM) | {term.label: Kind.LABEL}
    return dict.fromkeys(map(unqualified, given), Kind.UNQUALIFIED) | given


@lru_cache(maxsize=8)
def index_of(vocabulary: Vocabulary, language: Language) -> TermIndex:
    return TermIndex(vocabulary, language)
