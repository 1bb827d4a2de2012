"""How many phrases to return: all those above a score that is chosen on validation documents."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from keyphrase_toolkit.core.keyphrase import Keyphrase, PredictedPhrase
from keyphrase_toolkit.evaluation.metrics import Gold, keyed, without_repeats
from keyphrase_toolkit.ranking.selection import SCORE_DIGITS

MOST_CHOSEN = 40

_MOST_TRIED = 1000


class Tuned(NamedTuple):
    threshold: float
    f1: float
    """F1@M in the default convention, as a percentage."""


def best_threshold(
    golds: Sequence[Gold],
    lists: Sequence[Sequence[Keyphrase]],
    tried: Sequence[float] = (),
    kind: str = "present",
) -> Tuned:
    """Return the best threshold, among those `tried` if any; of equally good ones, the middle."""
    thresholds = np.array(tried) if tried else _between_scores(lists)
    by_document, present = [], kind == "present"
    for gold, phrases in zip(golds, lists, strict=True):
        if wanted := gold.wanted[kind]:
            predicted = (PredictedPhrase(phrase.text, phrase.score) for phrase in phrases)
            guesses = without_repeats(keyed(predicted, gold.language))
            guesses = [guess for guess in guesses if gold.holds(guess.key) == present]
            hits = np.cumsum([0, *(guess.key in wanted for guess in guesses)])
            kept = np.array([guess.score for guess in guesses]) >= thresholds[:, None]
            counts = np.maximum(kept.sum(axis=1), min(len(guesses), present))
            by_document.append(2 * hits[counts] / (counts + len(wanted)))
    f1 = np.mean(by_document, axis=0) if by_document else np.zeros(len(thresholds))
    best = np.flatnonzero(f1 == f1.max())
    return Tuned(float(thresholds[best[len(best) // 2]]), round(100 * float(f1.max()), 2))


def _between_scores(lists: Sequence[Sequence[Keyphrase]]) -> np.ndarray:
    """Return thresholds halfway between scores, to leave a margin for new documents."""
    scores = np.unique([0.0, *(phrase.score for phrases in lists for phrase in phrases)])
    halfway = np.r_[0.0, (scores[:-1] + scores[1:]) / 2]
    return halfway[:: ceil(len(halfway) / _MOST_TRIED)].round(SCORE_DIGITS + 1)
