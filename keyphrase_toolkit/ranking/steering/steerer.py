"""From a tier's long lists to the short ones that the user asked for."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.keyphrase import Keyphrase, LabelledDocument
from keyphrase_toolkit.core.settings import DEFAULT_TOP_K
from keyphrase_toolkit.core.steering import Steering
from keyphrase_toolkit.ranking.selection import SCORE_DIGITS, best_first
from keyphrase_toolkit.ranking.steering.implied import implied_terms
from keyphrase_toolkit.ranking.steering.mapping import DocumentTerms
from keyphrase_toolkit.ranking.steering.meaning import Embeds, diverse, seeded, vectors_of
from keyphrase_toolkit.ranking.steering.terms import index_of
from keyphrase_toolkit.text.languages import Language

# A tier embeds what it ranks, so a list that will lose little is fetched with little to spare.
_SPARE, _WIDE, _GROWTH = 2, 30, 4


class Ranked(NamedTuple):
    present: Sequence[Keyphrase]
    absent: Sequence[Keyphrase]
    decided: Sequence[Keyphrase] = ()
    """What a tier that decides the number of phrases would have given."""


Rank = Callable[[Sequence[Document], int, int], list[Ranked]]
"""Each document's best phrases: at least this many present and absent ones, if it has them."""


class Steerer:
    """A count of None keeps the phrases that score as well as those that the tier decided on."""

    def __init__(
        self,
        steering: Steering,
        language: Language,
        embedder: Embeds,
        *,
        top_k: int | None,
        absent_k: int | None,
        min_score: float,
    ) -> None:
        self._steering, self._language, self._embedder = steering, language, embedder
        self._top_k, self._absent_k, self._min_score = top_k, absent_k, min_score
        self._index = index_of(steering.vocabulary, language) if steering.vocabulary else None
        self._stopped = frozenset(map(language.phrase_key, steering.stop_phrases))
        self._seed_keys = list(map(language.phrase_key, steering.seed_words))

    def label(self, documents: Sequence[Document], rank: Rank) -> list[LabelledDocument]:
        """Ranks again, for longer lists, the documents whose lists the filters left short."""
        results: dict[int, LabelledDocument] = {}
        rows, (present, absent) = list(range(len(documents))), self._first_counts()
        while rows:
            batch = [documents[row] for row in rows]
            ranked = rank(batch, present, absent)
            results.update(zip(rows, self._steered(batch, ranked), strict=True))
            rows = [
                row
                for row, own in zip(rows, ranked, strict=True)
                if self._could_grow(results[row].present, self._top_k, own.present, present)
                or self._could_grow(results[row].absent, self._absent_k, own.absent, absent)
            ]
            present, absent = _GROWTH * present, _GROWTH * absent
        return list(results.values())

    def _first_counts(self) -> tuple[int, int]:
        own = self._steering
        is_wide = own.diversity or own.seed_words or own.min_words > 1 or own.max_words

        def fetched(count: int | None, wide: object) -> int:
            return max(3 * (count or 0), _WIDE) if wide or count is None else count + _SPARE

        # Present phrases are also the evidence for absent terms.
        present = fetched(DEFAULT_TOP_K if self._top_k == 0 else self._top_k, is_wide)
        absent = fetched(self._absent_k, is_wide or own.vocabulary_only)
        return present, 0 if self._absent_k == 0 else absent

    def _could_grow(
        self, kept: Sequence[Keyphrase], count: int | None, ranked: Sequence[Keyphrase], asked: int
    ) -> bool:
        if self._steering.vocabulary_only:  # the text was searched for every term
            return False
        is_short = len(kept) < (count or 0)
        return is_short and len(ranked) >= asked and ranked[-1].score >= self._min_score

    def _steered(
        self, documents: Sequence[Document], ranked: Sequence[Ranked]
    ) -> list[LabelledDocument]:
        lists = [[p for p in (*own.present, *own.absent) if not self._stops(p)] for own in ranked]
        lists = self._as_terms(documents, lists)
        lists = [_each_once(filter(self._allows, phrases)) for phrases in lists]
        chosen = map(self._chosen, lists, self._vectors(lists), ranked)
        return list(map(LabelledDocument, documents, chosen))

    def _as_terms(
        self, documents: Sequence[Document], lists: list[list[Keyphrase]]
    ) -> list[list[Keyphrase]]:
        if self._index is None:
            return lists
        terms = [DocumentTerms(document, self._index) for document in documents]
        lists = [list(own.mapped(phrases)) for own, phrases in zip(terms, lists, strict=True)]
        if self._absent_k == 0:
            return lists
        implied = implied_terms(self._index, self._embedder).of(terms, lists)
        return [phrases + more for phrases, more in zip(lists, implied, strict=True)]

    def _stops(self, phrase: Keyphrase) -> bool:
        return phrase.key in self._stopped

    def _allows(self, phrase: Keyphrase) -> bool:
        own, language = self._steering, self._language
        if self._stops(phrase) or (own.vocabulary_only and phrase.term_id is None):
            return False
        words = phrase.text.split() if language.spaced else language.words_of(phrase.text)
        return own.min_words <= len(words) <= (own.max_words or math.inf)

    def _vectors(self, lists: list[list[Keyphrase]]) -> list[np.ndarray]:
        if not (self._steering.diversity or self._steering.seed_words):
            return [np.empty((len(phrases), 0)) for phrases in lists]
        return vectors_of([[phrase.text for phrase in own] for own in lists], self._embedder)

    def _chosen(
        self, phrases: list[Keyphrase], vectors: np.ndarray, ranked: Ranked
    ) -> tuple[Keyphrase, ...]:
        own, related = self._steering, self._embedder.relatedness
        if own.seed_words:
            [seeds] = vectors_of([own.seed_words], self._embedder)
            phrases = seeded(phrases, related(vectors @ seeds.T), self._seed_keys)
        scores = [round(phrase.score, SCORE_DIGITS) for phrase in phrases]
        chosen: list[Keyphrase] = []
        for present, count in ((True, self._top_k), (False, self._absent_k)):
            rows = [
                row
                for row, phrase in enumerate(phrases)
                if phrase.present == present and scores[row] >= self._min_score
            ]
            if count is None:
                # A synonym makes a present phrase absent, so either kind sets the bar for those.
                bars = (p.score for p in ranked.decided if p.present or not present)
                bar = min(bars, default=math.inf)
                count = max(sum(scores[row] >= bar for row in rows), present)
            kind = [phrases[row] for row in rows]
            if own.diversity:
                kind = diverse(kind, related(vectors[rows] @ vectors[rows].T), count, own.diversity)
            chosen += best_first(kind, count)
        return tuple(chosen)


def _each_once(phrases: Iterable[Keyphrase]) -> list[Keyphrase]:
    """The best entry for each term and each key. A present one, then a term, comes first."""
    by_term: dict[tuple[bool, str], Keyphrase] = {}
    for phrase in sorted(phrases, key=lambda p: (not p.present, p.term_id is None, -p.score)):
        by_term.setdefault((phrase.term_id is None, phrase.term_id or phrase.key), phrase)
    by_key: dict[str, Keyphrase] = {}
    for phrase in by_term.values():
        by_key.setdefault(phrase.key, phrase)
    return list(by_key.values())
