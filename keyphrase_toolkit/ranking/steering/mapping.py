"""A document's phrases as the terms of a vocabulary."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from keyphrase_toolkit.core.keyphrase import Keyphrase, Span
from keyphrase_toolkit.core.vocabulary import Term
from keyphrase_toolkit.ranking.steering.terms import TermIndex
from keyphrase_toolkit.text.analysis import Analysis

VOCABULARY, SYNONYM, MEANING = "vocabulary", "synonym", "meaning"
"""Sources: the text has the term, though the tier did not propose it; a synonym; a like phrase."""

# Stands for the weakest phrase where the tier found none.
_FAINT = 0.1


class DocumentTerms:
    """The terms that one document names."""

    def __init__(self, analysis: Analysis, index: TermIndex) -> None:
        self._analysis, self._index = analysis, index
        self._spans: dict[tuple[Term, str], list[Span]] = defaultdict(list)
        for term, key, span in index.matches(analysis):
            self._spans[term, key].append(span)

    def mapped(self, phrases: Sequence[Keyphrase]) -> Iterator[Keyphrase]:
        """Yield the tier's phrases and the terms that it missed. A term may come more than once."""
        present = [phrase for phrase in phrases if phrase.present]
        proposed = set()
        for phrase in phrases:
            if term := self._index.term_for(phrase.text, phrase.key):
                proposed.add((term, phrase.key))
                yield from self._as_term(phrase, term)
            else:
                yield phrase
        for (term, key), spans in self._spans.items():
            if (term, key) not in proposed:
                text, score = spans[0].text_in(self._analysis.document), _score(key, spans, present)
                found = Keyphrase(text, key, score, True, VOCABULARY, tuple(spans))
                yield from self._as_term(found, term)

    def absent(self, term: Term, score: float, source: str) -> Iterator[Keyphrase]:
        """Nothing if either key finds the term in the text."""
        if self.lacks(term):
            yield Keyphrase(
                term.label, self._index.keys[term.id], score, False, source, (), term.id
            )

    def lacks(self, term: Term) -> bool:
        return not self._analysis.contains(self._index.keys[term.id], term.label)

    def _as_term(self, phrase: Keyphrase, term: Term) -> Iterator[Keyphrase]:
        key = self._index.keys[term.id]
        spans = phrase.spans if phrase.key == key else tuple(self._spans.get((term, key), ()))
        if not phrase.present:
            yield from self.absent(term, phrase.score, phrase.source)
        elif spans:
            yield replace(phrase, text=term.label, key=key, spans=spans, term_id=term.id)
        elif self.lacks(term):
            yield from self.absent(term, phrase.score, SYNONYM)
        else:  # the label is neither there nor absent, as "C++" in a text with "cpp" and "C"
            yield replace(phrase, term_id=term.id)


def _score(key: str, spans: Sequence[Span], present: Sequence[Keyphrase]) -> float:
    """Below the tier's best phrase inside the term, or else its weakest; less so if it recurs."""
    weakest = min((phrase.score for phrase in present), default=_FAINT)
    ceiling = max((p.score for p in present if f" {p.key} " in f" {key} "), default=weakest)
    weight = (len(spans) + (spans[0].field == "title")) * len(key.split()) ** 2
    return ceiling * weight / (weight + 4)
