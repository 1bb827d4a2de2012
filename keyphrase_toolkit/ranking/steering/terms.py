"""Which term of a vocabulary a phrase names, and where a document names terms."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, takewhile
from typing import NamedTuple

from keyphrase_toolkit.core.document import FIELDS, Document, Field
from keyphrase_toolkit.core.keyphrase import Span
from keyphrase_toolkit.core.vocabulary import Term, Vocabulary
from keyphrase_toolkit.text.languages import Language
from keyphrase_toolkit.text.words import BREAK, Word

_INNER_MARKS = frozenset(["'s", "'S", "'", "-", "‐", "‑", "/"])
# An acronym that is this frequent in general text may be a plain word too: AIDS, WHO, IT.
_PLAIN_WORD = 1e-5


class Mention(NamedTuple):
    term: Term
    key: str
    span: Span


class TermIndex:
    def __init__(self, vocabulary: Vocabulary, language: Language) -> None:
        self.language = language
        self.terms = vocabulary.in_language(language.code, language.name)
        self.keys = {term.id: language.phrase_key(term.label) for term in self.terms}
        """Of the preferred labels."""
        self._names: dict[str, list[tuple[str, Term]]] = defaultdict(list)
        for term in self.terms:
            self._names[self.keys[term.id]].append((term.label, term))
        for term in self.terms:
            for synonym in term.synonyms:
                self._names[language.phrase_key(synonym)].append((synonym, term))
        self._names.pop("", None)
        self._openings = {
            opening for key in self._names for opening in accumulate(key.split(), "{} {}".format)
        }
        self._has_acronyms = not all(term.label.isupper() for term in self.terms)

    def term_for(self, text: str, key: str | None = None) -> Term | None:
        """Of several, the one with this very spelling; else a preferred label before a synonym."""
        key = self.language.phrase_key(text) if key is None else key
        names = [own for own in self._names.get(key, ()) if self._may_name(text, own[0], key)]
        names.sort(key=lambda own: (own[0].casefold() != text.casefold(), own[0] != text))
        return names[0][1] if names else None

    def mentions(self, words: dict[Field, list[Word]]) -> Iterator[Mention]:
        for field, own in words.items():
            for key, run in self._runs(own):
                forms = [word.form for word in run]
                term = self.term_for(self.language.join(forms), key)
                marks = {form for form in forms if not self.language.word_key(form)} - _INNER_MARKS
                if term and marks <= set(term.label):
                    yield Mention(term, key, Span(field, run[0].start, run[-1].end))

    def words_of(self, document: Document) -> dict[Field, list[Word]]:
        return {field: self.language.split(getattr(document, field)) for field in FIELDS}

    def _runs(self, words: Sequence[Word]) -> Iterator[tuple[str, Sequence[Word]]]:
        """Those with the key of some name. Two with one key never overlap."""
        keys = [self.language.word_key(word.form) for word in words]
        free_from: dict[str, int] = {}
        for start in (row for row, key in enumerate(keys) if key in self._openings):
            key = ""
            for row in range(start, len(words)):
                key = f"{key} {keys[row]}".strip()
                if key not in self._openings or words[row].form == BREAK:
                    break
                if keys[row] and key in self._names and free_from.get(key, 0) <= start:
                    free_from[key] = row + 1
                    yield key, words[start : row + 1]

    def _may_name(self, text: str, name: str, key: str) -> bool:
        """One stem is too little to go by: "animation" has that of "Animals"."""
        if " " in key:
            return True
        is_acronym = self._has_acronyms and name.isupper()
        if is_acronym and self.language.frequency(name.lower()) > _PLAIN_WORD:
            return text.removesuffix("s") == name
        return _differ_in_number(text.casefold(), name.casefold(), key)


def _differ_in_number(word: str, other: str, stem: str) -> bool:
    """Or not at all. Words that part within their stem were joined on purpose: "mice", "mouse"."""
    shared = sum(takewhile(bool, map(str.__eq__, word, other)))
    shorter, longer = sorted((word[shared:], other[shared:]), key=len)
    is_plural = (not shorter and len(longer) <= 2) or (shorter, longer) == ("y", "ies")
    return is_plural or shared < len(stem)


@lru_cache(maxsize=2)
def index_of(vocabulary: Vocabulary, language: Language) -> TermIndex:
    return TermIndex(vocabulary, language)
