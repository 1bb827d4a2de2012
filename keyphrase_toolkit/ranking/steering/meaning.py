"""The steps that compare phrases by their vectors."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np
from scipy.special import expit, logit

from keyphrase_toolkit.core.keyphrase import Keyphrase

# Relatedness from which a phrase begins to be on a seed's subject, and at which it fully is.
_NEAR, _ON_SUBJECT = 0.2, 0.7
_SEED_LOG_ODDS = 2.5


class Embeds(Hashable, Protocol):
    def embed(self, texts: Sequence[str]) -> np.ndarray: ...
    def embed_phrases(self, phrases: Sequence[str]) -> np.ndarray: ...
    def relatedness(self, cosines: np.ndarray) -> np.ndarray: ...


def vectors_of(groups: Sequence[Sequence[str]], embedder: Embeds) -> list[np.ndarray]:
    """A row for each phrase of each group, from one call."""
    vectors = embedder.embed_phrases([text.lower() for group in groups for text in group])
    return np.split(vectors, np.cumsum([len(group) for group in groups]))[:-1]


def seeded(
    phrases: Sequence[Keyphrase], relatedness: np.ndarray, seed_keys: Sequence[str]
) -> list[Keyphrase]:
    """Raises those that hold a seed or are near one. `relatedness` has a column for each seed."""
    nearness = ((relatedness.max(axis=1) - _NEAR) / (_ON_SUBJECT - _NEAR)).clip(0, 1)
    holds = [any(f" {key} " in f" {phrase.key} " for key in seed_keys) for phrase in phrases]
    log_odds = logit([phrase.score for phrase in phrases])
    scores = expit(log_odds + _SEED_LOG_ODDS * np.maximum(nearness, holds))
    return [replace(p, score=float(score)) for p, score in zip(phrases, scores, strict=True)]


def diverse(
    phrases: Sequence[Keyphrase], relatedness: np.ndarray, count: int, diversity: float
) -> list[Keyphrase]:
    """Maximal marginal relevance (Carbonell and Goldstein 1998), with scores as the relevance."""
    scores = np.array([phrase.score for phrase in phrases])
    relevance = scores / (scores.max(initial=0) or 1)
    left = sorted(range(len(phrases)), key=lambda row: (-scores[row], phrases[row].key))
    redundancy = np.zeros(len(phrases))
    chosen: list[Keyphrase] = []
    while left and len(chosen) < count:
        margins = (1 - diversity) * relevance[left] - diversity * redundancy[left]
        best = left.pop(int(np.argmax(margins)))
        chosen.append(phrases[best])
        redundancy = np.maximum(redundancy, relatedness[best])
    return chosen
