"""Each measure's value for each document, and how those become one figure."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from keyphrase_toolkit.evaluation.convention import Convention


class Measurements:
    def __init__(self, convention: Convention) -> None:
        self._convention = convention
        self._values: defaultdict[str, list[float]] = defaultdict(list)

    def add(self, measures: Iterable[tuple[str, float]]) -> None:
        for name, value in measures:
            self._values[name].append(value)

    def names(self) -> list[str]:
        return list(self._values)

    def count(self, name: str) -> int:
        return len(self._values.get(name, ()))

    def parts(self, name: str) -> np.ndarray:
        """A column for each document. `combine` turns the means of the rows into the figure."""
        if self._convention.average == "means" and "F1@" in name:
            return np.array([self._values[name.replace("F1@", part)] for part in ("P@", "R@")])
        return np.array([self._values[name]])

    def figure(self, name: str) -> float:
        """A percentage, to two places."""
        means = np.array([_exact_mean(row) for row in self.parts(name)])
        return round(100 * float(combine(means)), 2)


def combine(means: np.ndarray) -> np.ndarray:
    if len(means) == 1:
        return means[0]
    precision, recall = means
    return 2 * precision * recall / np.maximum(precision + recall, np.finfo(float).tiny)


def _exact_mean(values: np.ndarray) -> float:
    """Summed without rounding, so that the order of the documents cannot move the last digit."""
    distinct, counts = np.unique(values, return_counts=True)
    pairs = zip(distinct.tolist(), counts.tolist(), strict=True)
    return float(sum(Fraction(value) * count for value, count in pairs) / len(values))
