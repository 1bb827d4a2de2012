"""Ranking the phrases that occur in a document."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.ranking.selection import best_first, varied
from phrase_bank.candidates import SHORTLIST, Candidate, find_candidates
from phrase_bank.context import Context
from phrase_bank.scoring import WEIGHTS, Scorer, default_scores
from phrase_bank.tables import BankTables
from phrase_bank.vectors import PhraseVectors


@dataclass(frozen=True)
class PresentPhrases:
    tables: BankTables
    vectors: PhraseVectors
    embedder: Embedder

    def candidates(self, contexts: Sequence[Context], *, plain: bool) -> list[list[Candidate]]:
        found = [find_candidates(context, plain=plain) for context in contexts]
        return [candidates for candidates, _ in self._with_vectors(contexts, found)]

    def by_scorer(
        self, contexts: Sequence[Context], count: int, scorer: Scorer, *, plain: bool
    ) -> list[list[Keyphrase]]:
        """Every candidate is scored, and the scorer's order stands."""
        return [
            best_first(_scored(candidates, scorer), count)
            for candidates in self.candidates(contexts, plain=plain)
        ]

    def by_default(self, contexts: Sequence[Context], count: int) -> list[list[Keyphrase]]:
        size = max(SHORTLIST, 2 * count)
        shortlists = [_shortlist(find_candidates(c, plain=False), size) for c in contexts]
        completed = self._with_vectors(contexts, shortlists)
        return [
            varied(
                _scored(candidates, default_scores),
                self.embedder.relatedness(vectors @ vectors.T),
                count,
                WEIGHTS.repetition,
                context.mined.language.linking_keys,
            )
            for context, (candidates, vectors) in zip(contexts, completed, strict=True)
        ]

    def _with_vectors(
        self, contexts: Sequence[Context], found: list[list[Candidate]]
    ) -> list[tuple[list[Candidate], np.ndarray]]:
        groups = self.vectors.of_groups(self.tables, found, self.embedder)
        completed = []
        for context, own, vectors in zip(contexts, found, groups, strict=True):
            cosines = vectors @ context.vector
            features = zip(own, cosines, self.embedder.relatedness(cosines), strict=True)
            candidates = [
                replace(c, similarity=float(s), relatedness=float(r)) for c, s, r in features
            ]
            completed.append((candidates, vectors))
        return completed


def _shortlist(candidates: list[Candidate], size: int) -> list[Candidate]:
    order = np.argsort(np.negative(default_scores(candidates)), kind="stable")
    return [candidates[i] for i in order[:size]]


def _scored(candidates: list[Candidate], scorer: Scorer) -> list[Keyphrase]:
    scores = [float(score) for score in scorer(candidates)] if candidates else []
    if len(scores) != len(candidates) or not all(0 <= score <= 1 for score in scores):
        raise SettingError(
            f"the scorer gave {len(scores)} scores for {len(candidates)} candidates, from "
            f"{min(scores, default=None)} to {max(scores, default=None)}",
            "Return one number from 0 to 1 for each candidate",
        )
    return [
        Keyphrase(candidate.text, candidate.key, score, True, candidate.source, candidate.spans)
        for candidate, score in zip(candidates, scores, strict=True)
    ]
