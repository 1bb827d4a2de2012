"""Which term of a vocabulary a phrase names, and where a document names terms."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, takewhile

from keyphrase_toolkit.core.keyphrase import Span
from keyphrase_toolkit.core.vocabulary import Term, Vocabulary
from keyphrase_toolkit.text.analysis import Analysis, Occurrence
from keyphrase_toolkit.text.languages import Language
from keyphrase_toolkit.text.words import BREAK

_INNER_MARKS = frozenset(["'s", "'S", "'", "-", "‐", "‑", "/"])
# An acronym that is this frequent in general text may be a plain word too: AIDS, WHO, IT.
_PLAIN_WORD = 1e-5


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
        """Return the term with this very spelling, or else a preferred label before a synonym."""
        key = self.language.phrase_key(text) if key is None else key
        names = [pair for pair in self._names.get(key, ()) if self._may_name(text, pair[0], key)]
        names.sort(key=lambda pair: (pair[0].casefold() != text.casefold(), pair[0] != text))
        return names[0][1] if names else None

    def matches(self, analysis: Analysis) -> Iterator[tuple[Term, str, Span]]:
        """Yield each place that names a term, with the key of the words there."""
        for key, (start, end) in self._runs(analysis):
            forms = analysis.forms[start:end]
            term = self.term_for(self.language.join(forms), key)
            marks = {form for form in forms if not self.language.word_key(form)} - _INNER_MARKS
            if term and marks <= set(term.label):
                yield term, key, analysis.span_at((start, end))

    def _runs(self, analysis: Analysis) -> Iterator[tuple[str, Occurrence]]:
        """Yield those with the key of some name. Two with one key never overlap."""
        keys, free_from = analysis.keys, dict[str, int]()
        for start in (row for row, key in enumerate(keys) if key in self._openings):
            key = ""
            for row in range(start, len(keys)):
                key = f"{key} {keys[row]}".strip()
                if key not in self._openings or analysis.forms[row] == BREAK:
                    break
                if keys[row] and key in self._names and free_from.get(key, 0) <= start:
                    free_from[key] = row + 1
                    yield key, (start, row + 1)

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
