"""A document's phrases as the terms of a vocabulary."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from keyphrase_toolkit.core.keyphrase import Keyphrase, Span
from keyphrase_toolkit.core.vocabulary import Term
from keyphrase_toolkit.ranking.steering.terms import Name, TermIndex
from keyphrase_toolkit.text.analysis import Analysis

VOCABULARY, SYNONYM, MEANING = "vocabulary", "synonym", "meaning"
"""Sources: the text has the term, though the tier did not propose it; a synonym; a like phrase."""

# Stands for the weakest phrase where the tier found none.
_FAINT = 0.1


class DocumentTerms:
    """The terms that one document names."""

    def __init__(self, analysis: Analysis, index: TermIndex) -> None:
        self._analysis, self._index = analysis, index
        self._spans: dict[Name, list[Span]] = defaultdict(list)
        for name, span in index.matches(analysis):
            self._spans[name].append(span)

    def mapped(self, phrases: Sequence[Keyphrase]) -> Iterator[Keyphrase]:
        """Yield the tier's phrases and the terms that it missed. A term may come more than once."""
        present = [phrase for phrase in phrases if phrase.present]
        proposed: set[Name | None] = set()
        for phrase in phrases:
            # A bank gives a lone acronym the concept of its long form.
            texts = (phrase.text, phrase.concept if phrase.acronym else None, phrase.acronym)
            names = [self._index.name_for(text) for text in texts if text]
            if name := next(filter(None, names), None):
                proposed.update(names)
                yield from self._as_term(phrase, name.term)
            else:
                yield phrase
        for name, spans in self._spans.items():
            if name not in proposed:
                text = spans[0].text_in(self._analysis.document)
                key = self._index.key(text)
                score = _score(key, spans, present)
                found = Keyphrase(text, key, score, True, VOCABULARY, tuple(spans))
                yield from self._as_term(found, name.term)

    def absent(
        self, term: Term, score: float, source: str, acronym: str | None = None
    ) -> Iterator[Keyphrase]:
        """Nothing if the text has the label's concept, or either key finds it there."""
        if self.lacks(term):
            key, concept = self._index.key(term.label), self._index.concept(term.label)
            yield Keyphrase(term.label, key, score, False, source, (), term.id, concept, acronym)

    def lacks(self, term: Term) -> bool:
        return self._label_of(term) not in self._spans and not self._analysis.contains(
            self._index.key(term.label), term.label
        )

    def _label_of(self, term: Term) -> Name:
        return Name(term, self._index.concept(term.label))

    def _as_term(self, phrase: Keyphrase, term: Term) -> Iterator[Keyphrase]:
        label = self._label_of(term)
        written = (self._index.name_for(text) for text in (phrase.text, phrase.acronym) if text)
        spans = phrase.spans if label in written else tuple(self._spans.get(label, ()))
        phrase = replace(phrase, term_id=term.id, concept=label.concept)
        if not phrase.present:
            yield from self.absent(term, phrase.score, phrase.source)
        elif spans:
            yield replace(phrase, text=term.label, key=self._index.key(term.label), spans=spans)
        elif self.lacks(term):
            yield from self.absent(term, phrase.score, SYNONYM, phrase.acronym)
        else:  # the label is neither there nor absent, as "C++" in a text with "cpp" and "C"
            yield phrase


def _score(key: str, spans: Sequence[Span], present: Sequence[Keyphrase]) -> float:
    """Below the tier's best phrase inside the term, or else its weakest; less so if it recurs."""
    weakest = min((phrase.score for phrase in present), default=_FAINT)
    ceiling = max((p.score for p in present if f" {p.key} " in f" {key} "), default=weakest)
    weight = (len(spans) + (spans[0].field == "title")) * len(key.split()) ** 2
    return ceiling * weight / (weight + 4)
