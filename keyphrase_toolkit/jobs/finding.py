"""Where a phrase that comes with no offsets stands in a document."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

import regex

from keyphrase_toolkit.core.document import FIELDS, Document, Field
from keyphrase_toolkit.core.keyphrase import Keyphrase, Span
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.concepts import concept_of, phrase_concept
from keyphrase_toolkit.text.keys import scoring_key
from keyphrase_toolkit.text.languages import Language

_SCORED_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*+")
_SCORED_CHARACTER = regex.compile(r"\p{Han}|(?:(?!\p{Han})[\p{L}\p{N}]\p{M}*+)++")
_NAME_WITH_A_SIGN = regex.compile(r"\w[+#]")


@lru_cache(maxsize=1 << 16)
def concept_or_text(text: str, language: Language) -> str:
    return phrase_concept(text, language.code) or text.strip()


class PhraseFinder:
    """Finds phrases in one document."""

    def __init__(self, document: Document, language: Language) -> None:
        self.document, self.language = document, language

    def keyphrase(self, text: str, score: float, source: str) -> Keyphrase:
        """Return the phrase as an extractor would give it."""
        spans, key = tuple(self.find(text)), self.language.phrase_key(text)
        concept = concept_or_text(text, self.language)
        return Keyphrase(text, key, score, bool(spans), source, spans, concept=concept)

    def find(self, text: str) -> list[Span]:
        """Return the spans with the phrase's concept, else its key, else its scoring key."""
        if places := self._analysis.occurrences(self.language.phrase_key(text)):
            forms, concept = self._analysis.forms, concept_or_text(text, self.language)
            same = [p for p in places if concept_of(forms[slice(*p)], self.language) == concept]
            return list(map(self._analysis.span_at, same or places))
        key = scoring_key(text, self.language)
        # The scoring key would find C# in C++.
        if not key or _NAME_WITH_A_SIGN.search(text) or not self._analysis.contains(key, text):
            return []
        return [span for field in FIELDS for span in self._runs_of_stems(key, field)]

    def _runs_of_stems(self, key: str, field: Field) -> Iterator[Span]:
        stems, words = self._scored_words[field]
        wanted = key.split()
        for first, stem in enumerate(stems):
            if stem == wanted[0] and stems[first : first + len(wanted)] == wanted:
                yield Span(field, words[first][0], words[first + len(wanted) - 1][1])

    @cached_property
    def _analysis(self) -> Analysis:
        return Analysis.of(self.document, self.language)

    @cached_property
    def _scored_words(self) -> dict[Field, tuple[list[str], list[tuple[int, int]]]]:
        """Return each field's stems, and the offsets of the word that gave each."""
        pattern = _SCORED_WORD if self.language.spaced else _SCORED_CHARACTER
        scored: dict[Field, tuple[list[str], list[tuple[int, int]]]] = {}
        for field in FIELDS:
            stems, words = scored[field] = [], []
            for word in pattern.finditer(getattr(self.document, field)):
                for stem in scoring_key(word[0], self.language).split():
                    stems.append(stem)
                    words.append(word.span())
        return scored
