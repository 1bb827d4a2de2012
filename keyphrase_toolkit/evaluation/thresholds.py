"""What each least score would keep: the table from which to choose `--min-score`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from keyphrase_toolkit.evaluation.metrics import Gold, Guess, without_repeats

_THRESHOLDS = (0.0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


@dataclass(frozen=True)
class Threshold:
    """Percentages over all the phrases of all the labelled documents, not means by document."""

    kind: str
    min_score: float
    precision: float
    recall: float
    coverage: float
    """The documents that keep a phrase of this kind."""
    phrases_per_document: float


def by_score(kind: str, golds: Sequence[Gold], lists: Sequence[list[Guess]]) -> list[Threshold]:
    """Up to the last threshold that keeps a phrase. Empty unless all have scores from 0 to 1."""
    rows = [
        (number, np.nan if guess.score is None else guess.score, guess.key in gold.wanted[kind])
        for number, (gold, ranked) in enumerate(zip(golds, lists, strict=True))
        for guess in without_repeats(ranked)
    ]
    documents, scores, right = np.array(rows, dtype=float).reshape(-1, 3).T
    if not np.all((scores >= 0) & (scores <= 1)):
        return []
    wanted = sum(len(gold.wanted[kind]) for gold in golds)
    return [
        Threshold(
            kind,
            least,
            precision=round(100 * float(right[kept].mean()), 2),
            recall=round(100 * float(right[kept].sum()) / max(wanted, 1), 2),
            coverage=round(100 * len(np.unique(documents[kept])) / len(golds), 2),
            phrases_per_document=round(int(kept.sum()) / len(golds), 2),
        )
        for least in _THRESHOLDS
        if (kept := scores >= least).any()
    ]
