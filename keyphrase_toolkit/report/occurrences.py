"""Where a phrase stands in a document: where its tool says, if that is true, or else by search."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import regex

from keyphrase_toolkit.core.document import FIELDS, Document, Field
from keyphrase_toolkit.core.keyphrase import Span
from keyphrase_toolkit.evaluation.metrics import Gold
from keyphrase_toolkit.report.claims import Claim
from keyphrase_toolkit.text.analysis import Analysis

_SCORED_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*+")
_SCORED_CHARACTER = regex.compile(r"\p{Han}|(?:(?!\p{Han})[\p{L}\p{N}]\p{M}*+)++")
_INSIDE_A_WORD = regex.compile(r"(?<=\p{Latin})\p{Ll}")
_NAME_WITH_A_SIGN = regex.compile(r"\w[+#]")


class Occurrences:
    def __init__(self, document: Document, gold: Gold) -> None:
        self._document, self._gold, self._language = document, gold, gold.language

    def of_claims(self, claims: Sequence[Claim]) -> list[Sequence[Span]]:
        """One false span shows that the text has changed, and then none is believed."""
        is_unchanged = all(self._fits(span, claim) for claim in claims for span in claim.spans)
        return [
            own.spans if is_unchanged and (own.spans or own.is_absent) else self.find(own.text)
            for own in claims
        ]

    def find(self, phrase: str) -> list[Span]:
        """By the phrase key; failing that, wherever evaluation takes the phrase to be present."""
        if places := self._analysis.occurrences(self._language.phrase_key(phrase)):
            return list(map(self._analysis.span_at, places))
        key = self._gold.key_of(phrase)
        # The scoring key would find C# in C++.
        if not key or not self._gold.holds(key) or _NAME_WITH_A_SIGN.search(phrase):
            return []
        return [span for field in FIELDS for span in self._runs_of_stems(key, field)]

    def _fits(self, span: Span, claim: Claim) -> bool:
        content = getattr(self._document, span.field)
        if not 0 <= span.start < span.end <= len(content):
            return False
        if claim.term_id:  # the text may hold any synonym of a vocabulary's term
            return not any(_INSIDE_A_WORD.match(content, edge) for edge in (span.start, span.end))
        written, key = content[span.start : span.end], self._language.phrase_key
        return written.lower() == claim.text.lower() or key(written) == key(claim.text)

    def _runs_of_stems(self, key: str, field: Field) -> Iterator[Span]:
        stems, words = self._scored_words[field]
        wanted = key.split()
        for first, stem in enumerate(stems):
            if stem == wanted[0] and stems[first : first + len(wanted)] == wanted:
                yield Span(field, words[first][0], words[first + len(wanted) - 1][1])

    @cached_property
    def _analysis(self) -> Analysis:
        return Analysis.of(self._document, self._language)

    @cached_property
    def _scored_words(self) -> dict[Field, tuple[list[str], list[tuple[int, int]]]]:
        """For each field its stems, and the offsets of the word that gave each."""
        pattern = _SCORED_WORD if self._language.spaced else _SCORED_CHARACTER
        scored: dict[Field, tuple[list[str], list[tuple[int, int]]]] = {}
        for field in FIELDS:
            stems, words = scored[field] = [], []
            for word in pattern.finditer(getattr(self._document, field)):
                for stem in self._gold.key_of(word[0]).split():
                    stems.append(stem)
                    words.append(word.span())
        return scored
