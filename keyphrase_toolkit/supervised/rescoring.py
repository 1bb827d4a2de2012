"""A logistic regression that turns evidence into each phrase's chance of being a keyphrase."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.evaluation.metrics import Gold
from keyphrase_toolkit.ranking.selection import SCORE_DIGITS
from keyphrase_toolkit.supervised.evidence import Evidence

# Where a fit starts, and what it is drawn towards, so that a few documents cannot mislead it.
PRIORS = {
    "present": {"tagger": 1.0},
    "absent": {
        "base": -12.2,
        "votes": 1.0,
        "nearest": 1.5,
        "documents": 0.4,
        "often absent": 0.4,
        "words in text": 3.7,
        "rarest use": 0.1,
        "words in title": 0.3,
        "last in text": -0.2,
        "pair in text": 0.5,
        "single": 1.0,
        "long": -0.15,
        "lift": 0.85,
        "similarity": -0.4,
        "proven similarity": 1.25,
        "votes and words": -0.6,
        "votes for words": 0.25,
        "chance": 0.2,
    },
}
_PULL, _PULL_ON_BASE = 5.0, 0.5


@dataclass(frozen=True)
class Rescorer:
    weights: dict[str, float]
    threshold: float = 0.0

    @classmethod
    def read(cls, entry: Mapping[str, Any]) -> Self:
        weights = {str(name): float(weight) for name, weight in entry["weights"].items()}
        return cls(weights, float(entry["threshold"]))

    @classmethod
    def fit(cls, evidence: Sequence[Evidence], golds: Sequence[Gold], kind: str) -> Self:
        """On documents that neither the networks nor the memory have seen."""
        names = list(evidence[0].columns)
        cells = np.column_stack([np.concatenate([e.columns[n] for e in evidence]) for n in names])
        right = np.array(
            [
                gold.key_of(phrase.text) in gold.wanted[kind]
                for own, gold in zip(evidence, golds, strict=True)
                for phrase in own.phrases
            ]
        )
        prior = np.array([PRIORS[kind].get(name, 0.0) for name in names])
        pull = np.array([_PULL_ON_BASE if name == "base" else _PULL for name in names])

        def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
            odds, moved = cells @ weights, weights - prior
            loss = np.logaddexp(0, odds).sum() - odds @ right + pull @ moved**2 / 2
            return loss, (expit(odds) - right) @ cells + pull * moved

        weights = minimize(cost, prior, jac=True, method="BFGS").x
        return cls(dict(zip(names, weights.round(4).tolist(), strict=True)))

    def ranked(self, evidence: Evidence, count: int) -> list[Keyphrase]:
        """The best first. Ties break by key."""
        odds = np.zeros(len(evidence.phrases))
        for name, column in evidence.columns.items():
            odds += self.weights.get(name, 0.0) * column
        scores, phrases = expit(odds).round(SCORE_DIGITS).tolist(), evidence.phrases
        order = sorted(range(len(phrases)), key=lambda row: (-scores[row], phrases[row].key))
        return [replace(phrases[row], score=scores[row]) for row in order[:count]]
