"""Whether two systems differ by more than the luck of the documents."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.core.keyphrase import Prediction
from keyphrase_toolkit.evaluation.convention import Convention
from keyphrase_toolkit.evaluation.metrics import Measurements, combine
from keyphrase_toolkit.evaluation.pairing import IdProblems
from keyphrase_toolkit.evaluation.scoring import Evaluator, describe_convention, find_measure

RESAMPLES = 9999
_USUAL_MEASURES = ("present F1@5", "present F1@10", "absent R@10", "terms F1@5", "terms nDCG@5")
_CELLS_PER_BATCH = 2_000_000


@dataclass(frozen=True)
class Difference:
    """A minus B, in points. `low` and `high` bound its 95% interval; `p` is two-sided."""

    documents: int
    a: float
    b: float
    difference: float
    low: float
    high: float
    p: float


@dataclass(frozen=True)
class Comparison:
    """What `compare` returns. `comparison["present F1@5"]` is one of `differences`.

    >>> import keyphrase_toolkit as kptk
    >>> gold = [{"text": "Heat pumps warm a house.", "keyphrases": ["heat pump", "house"]}]
    >>> found = kptk.compare([["house"]] * 2, [[]] * 2, gold * 2, measures="present R@5")
    >>> found["present R@5"].a, found["present R@5"].b
    (50.0, 0.0)
    """

    differences: dict[str, Difference]
    convention: Convention
    documents: int
    seed: int
    ids_a: IdProblems
    ids_b: IdProblems

    def __getitem__(self, measure: str) -> Difference:
        return self.differences[measure]

    def to_dict(self) -> dict[str, Any]:
        """Return what `kptk compare --json` prints."""
        return {
            **describe_convention(self.convention),
            "documents": self.documents,
            "seed": self.seed,
            "resamples": RESAMPLES,
            **{name: asdict(difference) for name, difference in self.differences.items()},
            "ids_a": asdict(self.ids_a),
            "ids_b": asdict(self.ids_b),
        }


def compare_systems(
    evaluator: Evaluator,
    a: Sequence[Prediction],
    b: Sequence[Prediction],
    measures: Sequence[str],
    *,
    seed: int,
    progress: bool,
) -> Comparison:
    first, measured_a = evaluator.score(a, progress=progress)
    second, measured_b = evaluator.score(b, progress=progress)
    names = [find_measure(name, first) for name in measures]
    names = names or [name for name in _USUAL_MEASURES if measured_a.count(name) > 1]
    differences = {
        name: _difference(name, measured_a, measured_b, seed) for name in names or ["all F1@5"]
    }
    return Comparison(differences, first.convention, first.documents, seed, first.ids, second.ids)


def _difference(name: str, a: Measurements, b: Measurements, seed: int) -> Difference:
    from scipy import stats  # slow to import, and `evaluate` does without it

    count = a.count(name)
    if count < 2:
        raise CorpusError(
            f"only one document has gold for {name}, so there is nothing to resample",
            "Compare on more labelled documents",
        )
    # Columns are resampled by number, because a document may have two values: P and R.
    parts = 100 * np.concatenate([a.parts(name), b.parts(name)], axis=1)
    columns = np.arange(count), np.arange(count, 2 * count)

    def gap(of_a: np.ndarray, of_b: np.ndarray, axis: int = -1) -> np.ndarray:
        means = [parts[:, side.astype(int, copy=False)].mean(axis=-1) for side in (of_a, of_b)]
        return np.round(combine(means[0]) - combine(means[1]), 9)  # equal sums must tie

    shared = {"n_resamples": RESAMPLES, "batch": max(_CELLS_PER_BATCH // count, 1)}
    low, high = stats.bootstrap(
        columns, gap, paired=True, method="percentile", rng=np.random.default_rng(seed), **shared
    ).confidence_interval
    test = stats.permutation_test(
        columns, gap, permutation_type="samples", rng=np.random.default_rng(seed), **shared
    )
    points = (round(float(value), 2) + 0.0 for value in (test.statistic, low, high))
    difference, low, high = points
    p = round(float(test.pvalue), 4)
    return Difference(count, a.figure(name), b.figure(name), difference, low, high, p)
