"""Sparse matrices that say which columns each row has."""

from array import array
from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array


class Rows:
    """Collects rows of column numbers, in four bytes for each."""

    def __init__(self, rows: Iterable[Iterable[int]] = ()) -> None:
        self._columns, self._bounds = array("i"), array("q", [0])
        for row in rows:
            self.add(row)

    def add(self, columns: Iterable[int]) -> None:
        self._columns.extend(columns)
        self._bounds.append(len(self._columns))

    def counts(self, width: int) -> csr_array:
        """Return how often each row has each column."""
        cells = np.ones(len(self._columns), np.int32), np.array(self._columns), self._bounds
        matrix = csr_array(cells, shape=(len(self._bounds) - 1, width))
        matrix.sum_duplicates()
        return matrix

    def matrix(self, width: int) -> csr_array:
        return as_ones(self.counts(width))


def as_ones(matrix: csr_array) -> csr_array:
    """Return 1 for each cell above 0, as an integer, so that products count."""
    return csr_array(matrix > 0, dtype=np.int32)
