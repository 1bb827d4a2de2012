"""Which term of a vocabulary a phrase names, and where a document names terms.

A phrase names a term if it has the concept of one of its names. Concepts are too slow to make for
a whole thesaurus, so names are filed by an outline, and only those that it finds are compared.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from keyphrase_toolkit.core.keyphrase import Span
from keyphrase_toolkit.core.settings import CACHED_WORDS
from keyphrase_toolkit.core.vocabulary import Term, Vocabulary
from keyphrase_toolkit.ranking.steering.outlines import Outlines, outline_of
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.concepts import phrase_concept
from keyphrase_toolkit.text.languages import Language

_INNER_MARKS = frozenset(["'s", "'S", "'", "-", "‐", "‑", "/"])
# An acronym that is this frequent in general text may be a plain word too: AIDS, WHO, IT.
_PLAIN_WORD = 1e-5
# Where every label is in capitals and some have more letters than this, capitals mean nothing.
_ACRONYM = 5


class Name(NamedTuple):
    """A term's preferred label or one of its synonyms."""

    term: Term
    concept: str


class TermIndex:
    def __init__(self, vocabulary: Vocabulary, language: Language) -> None:
        self.language = language
        self.terms = vocabulary.in_language(language.code, language.name)
        self._names: dict[str, list[tuple[str, Term]]] = defaultdict(list)
        for term in self.terms:
            self._names[self._outline(term.label)].append((term.label, term))
        for term in self.terms:
            for synonym in term.synonyms:
                self._names[self._outline(synonym)].append((synonym, term))
        self._names.pop("", None)
        self._outlines = Outlines(self._names, language)
        labels = [term.label for term in self.terms]
        self._has_acronyms = not all(map(str.isupper, labels)) or max(map(len, labels)) <= _ACRONYM
        self.name_for = lru_cache(CACHED_WORDS)(self._name_for)
        self.concept = lru_cache(CACHED_WORDS)(self._concept)
        self.key = lru_cache(CACHED_WORDS)(language.phrase_key)

    def term_for(self, text: str) -> Term | None:
        name = self.name_for(text)
        return name.term if name else None

    def matches(self, analysis: Analysis) -> Iterator[tuple[Name, Span]]:
        """Yield each place that names a term. Two places of one name never overlap."""
        free_from: dict[Name, int] = {}
        for start, end in self._outlines.runs(analysis.forms, analysis.keys):
            forms = analysis.forms[start:end]
            name = self.name_for(self.language.join(forms))
            marks = {form for form in forms if not self.language.word_key(form)} - _INNER_MARKS
            if name and marks <= set(name.term.label) and free_from.get(name, 0) <= start:
                free_from[name] = end
                yield name, analysis.span_at((start, end))

    def _name_for(self, text: str) -> Name | None:
        """Return the name with this very spelling, or else a preferred label before a synonym."""
        pairs = self._names.get(self._outline(text), ())
        names = [pair for pair in pairs if self._may_name(text, pair[0])]
        names.sort(key=lambda pair: (pair[0].casefold() != text.casefold(), pair[0] != text))
        return Name(names[0][1], self.concept(names[0][0])) if names else None

    def _may_name(self, text: str, name: str) -> bool:
        if self.language.code == "de" and " " in name and self.key(text) == self.key(name):
            # The dictionary lacks many declined adjectives, so before the noun stems will do.
            return self.concept(text.split()[-1]) == self.concept(name.split()[-1])
        if not name.isupper():
            return text == name or self.concept(text) == self.concept(name)
        may_be_acronym = self._has_acronyms and name.isalpha()
        if may_be_acronym and self.language.frequency(name.lower()) > _PLAIN_WORD:
            return text.removesuffix("s") == name
        return text.upper() == name or self.concept(text).upper() == self.concept(name).upper()

    def _outline(self, text: str) -> str:
        return outline_of(text, self.language)

    def _concept(self, text: str) -> str:
        return phrase_concept(text, self.language.code)


@lru_cache(maxsize=2)
def index_of(vocabulary: Vocabulary, language: Language) -> TermIndex:
    return TermIndex(vocabulary, language)
