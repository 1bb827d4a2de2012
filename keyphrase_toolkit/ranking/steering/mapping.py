"""A document's phrases as the terms of a vocabulary."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from typing import NamedTuple

from keyphrase_toolkit.core.keyphrase import Keyphrase, Span
from keyphrase_toolkit.core.vocabulary import Term
from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.ranking.steering.evidence import index_for, matches_of
from keyphrase_toolkit.ranking.steering.subjects import SUBJECTS, SYNONYM, VOCABULARY
from keyphrase_toolkit.ranking.steering.terms import Kind, Name, TermIndex
from keyphrase_toolkit.text.analysis import Analysis, Occurrence

# Stands for the weakest phrase where the tier found none.
_FAINT = 0.1
# A doubtful name counts from this score, which takes some support from the rest of the text.
_CREDIBLE = 0.03
_NAMED = SUBJECTS.changed(sources=("named_terms",))


class Sense(NamedTuple):
    score: float
    is_credible: bool


def terms_of(batch: Batch) -> list["DocumentTerms"]:
    named = _NAMED.candidates(batch)
    senses: list[dict[int, Sense]] = [{} for _ in batch.analyses]
    if len(named):
        scores = _NAMED.scorer(named)
        is_doubtful = named["lacks_qualifier"] + named["common_abroad"] > 0
        is_credible = (named["doubt"] <= 1) & (~is_doubtful | (scores >= _CREDIBLE))
        for owner, row, *sense in zip(
            named.owners, named["term"], scores, is_credible, strict=True
        ):
            senses[owner][row] = Sense(*sense)
    return list(
        map(DocumentTerms, batch.analyses, repeat(index_for(batch)), matches_of(batch), senses)
    )


class DocumentTerms:
    """The terms that one document names. `senses` has the score of each term that it may mean."""

    def __init__(
        self,
        analysis: Analysis,
        index: TermIndex,
        matches: Mapping[int, Sequence[Occurrence]],
        senses: Mapping[int, Sense],
    ) -> None:
        self._analysis, self._index, self._senses = analysis, index, senses
        named: dict[Occurrence, list[int]] = defaultdict(list)
        for number, places in matches.items():
            for place in places:
                named[place].append(number)
        self._spans: dict[Name, list[Span]] = defaultdict(list)
        for place, numbers in sorted(named.items()):
            text = analysis.language.join(analysis.forms[slice(*place)])
            if name := self._meant([n for n in index.names_for(text) if n in numbers]):
                self._spans[name].append(analysis.span_at(place))

    def weighed(self, phrases: Iterable[Keyphrase]) -> list[Keyphrase]:
        """Lower the scores of terms that say less of the document than its best one does."""
        scores = {self._index.terms[row].id: sense.score for row, sense in self._senses.items()}
        best = max(scores.values(), default=1)
        return [
            replace(p, score=p.score * math.sqrt(scores[p.term_id] / best))
            if p.term_id in scores
            else p
            for p in phrases
        ]

    def mapped(self, phrases: Sequence[Keyphrase]) -> Iterator[Keyphrase]:
        """Yield the tier's phrases and the terms that it missed. A term may come more than once."""
        present = [phrase for phrase in phrases if phrase.present]
        proposed: set[Name | None] = set()
        for phrase in phrases:
            # A bank gives a lone acronym the concept of its long form.
            texts = (phrase.text, phrase.concept if phrase.acronym else None, phrase.acronym)
            names = [self._name_for(text) for text in texts if text]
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

    def _name_for(self, text: str) -> Name | None:
        return self._meant(self._index.names_for(text))

    def _meant(self, numbers: Sequence[int]) -> Name | None:
        """Choose among the names that a phrase is: by their kind, and then by sense."""
        index, ranked = self._index, []
        for place, number in enumerate(numbers):
            sense = self._senses.get(int(index.rows[number]))
            is_unqualified = index.kinds[number] == Kind.UNQUALIFIED
            if sense.is_credible if sense else not is_unqualified:
                is_homonym = index.texts[number] == index.texts[numbers[0]]
                score = sense.score if sense and is_homonym else 0
                ranked.append((is_unqualified, not is_homonym, index.kinds[number], -score, place))
        return index.name(numbers[min(ranked)[-1]]) if ranked else None

    def _label_of(self, term: Term) -> Name:
        return Name(term, self._index.concept(term.label))

    def _as_term(self, phrase: Keyphrase, term: Term) -> Iterator[Keyphrase]:
        label = self._label_of(term)
        written = (self._name_for(text) for text in (phrase.text, phrase.acronym) if text)
        spans = phrase.spans if label in written else tuple(self._spans.get(label, ()))
        phrase = replace(phrase, term_id=term.id, concept=label.concept)
        if not phrase.present:
            yield from self.absent(term, phrase.score, phrase.source)
        elif spans:
            yield replace(phrase, text=term.label, key=self._index.key(term.label), spans=spans)
        elif self.lacks(term):
            yield from self.absent(term, phrase.score, SYNONYM, phrase.acronym)
        elif phrase.key == self._index.key(term.label):  # "methods" for the German "Methode"
            yield replace(phrase, text=term.label)
        else:  # the label is neither there nor absent, as "C++" in a text with "cpp" and "C"
            yield phrase


def _score(key: str, spans: Sequence[Span], present: Sequence[Keyphrase]) -> float:
    """Below the tier's best phrase inside the term, or else its weakest; less so if it recurs."""
    weakest = min((phrase.score for phrase in present), default=_FAINT)
    ceiling = max((p.score for p in present if f" {p.key} " in f" {key} "), default=weakest)
    weight = (len(spans) + (spans[0].field == "title")) * len(key.split()) ** 2
    return ceiling * weight / (weight + 4)
