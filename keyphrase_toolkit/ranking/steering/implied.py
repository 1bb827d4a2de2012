"""Terms that mean the same as a document's best phrases, though no synonym says so."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from heapq import nlargest

import numpy as np

from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.core.vocabulary import Term
from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.ranking.steering.mapping import MEANING, DocumentTerms
from keyphrase_toolkit.ranking.steering.terms import TermIndex

MOST_EMBEDDED = 2000
"""A larger vocabulary would take longer to embed than most corpora take to label."""

_BEST_PHRASES = 3
_LEAST_RELATEDNESS = 0.7
_LEAST_SHARED = 0.5
_DOUBT = 0.5


class ImpliedTerms:
    def __init__(self, index: TermIndex, embedder: Embedder) -> None:
        self._index, self._embedder = index, embedder

    def of(
        self, documents: Sequence[DocumentTerms], lists: Sequence[Sequence[Keyphrase]]
    ) -> list[list[Keyphrase]]:
        """Return at most one term for each of the best present phrases that are no terms."""
        asked = [
            (row, phrase)
            for row, phrases in enumerate(lists)
            for phrase in nlargest(_BEST_PHRASES, phrases, key=lambda p: (p.present, p.score))
            if phrase.present and phrase.term_id is None
        ]
        is_small = len(self._index.terms) <= MOST_EMBEDDED
        nearest = self._nearest(asked) if is_small else self._alike_in_words(asked, documents)
        implied: list[list[Keyphrase]] = [[] for _ in lists]
        for row, phrase, term, cosine in nearest:
            if (related := float(self._embedder.relatedness(cosine))) >= _LEAST_RELATEDNESS:
                score = _DOUBT * phrase.score * min(related, 1)
                implied[row] += documents[row].absent(term, score, MEANING)
        return implied

    def _nearest(
        self, asked: list[tuple[int, Keyphrase]]
    ) -> list[tuple[int, Keyphrase, Term, np.ndarray]]:
        vectors = self._embedder.embed_phrases([phrase.text.lower() for _, phrase in asked])
        return [
            (*entry, self._index.terms[cosines.argmax()], cosines.max())
            for entry, cosines in zip(asked, vectors @ self._term_vectors.T, strict=True)
        ]

    def _alike_in_words(
        self, asked: list[tuple[int, Keyphrase]], documents: Sequence[DocumentTerms]
    ) -> list[tuple[int, Keyphrase, Term, np.ndarray]]:
        """Embeds only the term that shares the most words with each phrase."""
        found = ((row, phrase, self._most_shared(phrase.key)) for row, phrase in asked)
        pairs = [(row, p, term) for row, p, term in found if term and documents[row].lacks(term)]
        texts = [text.lower() for _, phrase, term in pairs for text in (phrase.text, term.label)]
        vectors = self._embedder.embed_phrases(texts)
        cosines = (vectors[::2] * vectors[1::2]).sum(axis=1)
        return [(*pair, cosine) for pair, cosine in zip(pairs, cosines, strict=True)]

    def _most_shared(self, key: str) -> Term | None:
        stems = set(key.split())
        shared = Counter(entry for stem in stems for entry in self._by_stem.get(stem, ()))
        shares = (
            (count / (len(stems) + length - count), -row)
            for (row, length), count in shared.items()
            if count > 1
        )
        share, row = max(shares, default=(0, 0))
        return self._index.terms[-row] if share >= _LEAST_SHARED else None

    @cached_property
    def _term_vectors(self) -> np.ndarray:
        return self._embedder.embed([term.label.lower() for term in self._index.terms])

    @cached_property
    def _by_stem(self) -> dict[str, list[tuple[int, int]]]:
        """The row of each term whose label has the stem, and how many stems that has."""
        rows = defaultdict(list)
        for row, term in enumerate(self._index.terms):
            stems = set(self._index.language.phrase_key(term.label).split())
            for stem in stems:
                rows[stem].append((row, len(stems)))
        return rows


implied_terms = lru_cache(maxsize=2)(ImpliedTerms)
"""Shared, so that a call of `extract` for each text embeds the terms once."""
