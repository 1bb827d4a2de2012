"""A logistic regression that turns features into each phrase's chance of being a keyphrase."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import expit

from keyphrase_toolkit.ranking.candidates import Candidates
from keyphrase_toolkit.ranking.pipeline import Linear
from keyphrase_toolkit.supervised.features import WORD_MATCHES

_OF_LABELS = ("base", "votes", "voters", "nearest", "known", "documents", "often absent", "single")
WEIGHED = {
    "present": ("tagger", *_OF_LABELS, "single and common"),
    "absent": (
        *(*_OF_LABELS, *WORD_MATCHES, "lift", "similarity", "proven similarity"),
        *("votes and words", "votes for words", "written", "chance"),
    ),
    "joint present": ("base", "ranker", "floored tagger log odds", "alone"),
    "joint absent": ("base", "ranker", "memory", "votes", "relatedness", "written", "chance"),
}
"""The names under which a model stores its weights."""

# The feature that each weighs, where it is not the same name with underscores.
_FEATURES = {
    **{name: f"label {name}".replace(" ", "_") for name in WORD_MATCHES},
    "base": "bias",
    "ranker": "ranker_log_odds",
    "tagger": "tagger_log_odds",
    "memory": "memory_log_odds",
    "votes": "log_label_votes",
    "voters": "log_voters",
    "nearest": "nearest_voter",
    "known": "is_label",
    "documents": "log_label_documents",
    "similarity": "label_similarity",
    "written": "generated",
    "chance": "generator_log_probability",
}

# Where a fit starts, and what it is drawn towards, so that a few documents cannot mislead it.
# recipes/fit_weights.py fits them again.
PRIORS = {
    "present": {"tagger": 1.0},
    "joint present": {"ranker": 0.5, "floored tagger log odds": 0.5},
    "joint absent": {"base": -0.4, "ranker": 1.0, "relatedness": 1.0},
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
    def fit(
        cls,
        tables: Sequence[Candidates],
        labels: Sequence[bool],
        kind: str,
        priors: Mapping[str, float],
    ) -> Self:
        """Fit the weights. `labels` says of each row of the tables whether it is a keyphrase."""
        names, right = WEIGHED[kind], np.array(labels, float)
        blocks = (np.column_stack([table[_feature(name)] for name in names]) for table in tables)
        cells = np.concatenate([np.empty((0, len(names))), *blocks])
        prior = np.array([priors.get(name, 0.0) for name in names])
        pull = np.array([_PULL_ON_BASE if name == "base" else _PULL for name in names])

        def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
            odds, moved = cells @ weights, weights - prior
            loss = np.logaddexp(0, odds).sum() - odds @ right + pull @ moved**2 / 2
            return loss, (expit(odds) - right) @ cells + pull * moved

        from scipy.optimize import minimize  # slow to import, and labelling does without it

        weights = minimize(cost, prior, jac=True, method="BFGS").x
        return cls(dict(zip(names, weights.round(4).tolist(), strict=True)))

    @property
    def scorer(self) -> Linear:
        return Linear({_feature(name): weight for name, weight in self.weights.items()})


def _feature(name: str) -> str:
    return _FEATURES.get(name, name.replace(" ", "_"))
