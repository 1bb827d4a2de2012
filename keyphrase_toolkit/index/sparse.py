"""Sparse matrices that are made a block of rows at a time, and rows gathered from them."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from numpy.typing import DTypeLike
from scipy.sparse import csr_array

from keyphrase_toolkit.storage.scratch import Scratch

_BLOCK_CELLS = 1 << 23


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Concatenate `range(start, start + size)` for each pair."""
    ends = np.cumsum(sizes)
    return np.repeat(starts - (ends - sizes), sizes) + np.arange(ends[-1] if len(ends) else 0)


def bounds_of(sizes: Iterable[int] | np.ndarray) -> np.ndarray:
    sizes = sizes if isinstance(sizes, np.ndarray) else np.fromiter(sizes, np.int64)
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def cells_of(matrix: csr_array, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows' positions in `data` and `indices`, and how many each row has."""
    starts = matrix.indptr[rows]
    sizes = matrix.indptr[rows + 1] - starts
    return ranges(starts, sizes), sizes


def values_in(matrix: csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Return `matrix[rows, columns]` for ascending rows. SciPy would scan a row for each cell."""
    values, dense = np.zeros(len(rows), matrix.dtype), np.zeros(matrix.shape[1], matrix.dtype)
    asked = pairwise(np.searchsorted(rows, np.arange(matrix.shape[0] + 1)).tolist())
    for (first, end), (a, b) in zip(asked, pairwise(matrix.indptr.tolist()), strict=True):
        dense[matrix.indices[a:b]] = matrix.data[a:b]
        values[first:end] = dense[columns[first:end]]
        dense[matrix.indices[a:b]] = 0
    return values


def best_in_groups(groups: np.ndarray, scores: np.ndarray, count: int) -> np.ndarray:
    """Return the positions of each group's `count` best scores, best first, ties in order.

    `groups` must be ascending.
    """
    edges = [0, *(np.flatnonzero(np.diff(groups)) + 1).tolist(), len(groups)]
    return np.concatenate([a + largest(scores[a:b], count) for a, b in pairwise(edges)])


def largest(scores: np.ndarray, count: int) -> np.ndarray:
    """Return the positions of the highest scores, best first; ties go to the earlier."""
    if len(scores) <= 4 * count or not count:
        return np.argsort(-scores, kind="stable")[:count]
    places = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return places[np.argsort(-scores[places], kind="stable")[:count]]


def stacked(
    blocks: Iterable[csr_array], cells: int, width: int, dtype: DTypeLike, scratch: Scratch
) -> csr_array:
    """Stack blocks of rows, which have `cells` stored values in all."""
    data, indices = scratch.array(cells, dtype), scratch.array(cells, _index_type(cells))
    sizes, done = [np.empty(0, int)], 0
    for block in blocks:
        data[done : done + block.nnz] = block.data
        indices[done : done + block.nnz] = block.indices
        sizes.append(np.diff(block.indptr))
        done += block.nnz
    bounds = bounds_of(np.concatenate(sizes)).astype(indices.dtype)
    return csr_array((data, indices, bounds), shape=(len(bounds) - 1, width))


def transposed(matrix: csr_array, column_sizes: np.ndarray, scratch: Scratch) -> csr_array:
    """Transpose a block at a time. `column_sizes` is each column's number of stored values."""
    data = scratch.array(matrix.nnz, matrix.dtype)
    indices = scratch.array(matrix.nnz, _index_type(matrix.nnz))
    bounds = bounds_of(column_sizes)
    filled = bounds[:-1].copy()
    firsts = np.searchsorted(matrix.indptr, np.arange(0, matrix.nnz, _BLOCK_CELLS))
    for first, end in pairwise([*firsts, matrix.shape[0]]):
        block = matrix[first:end].tocsc()
        sizes = np.diff(block.indptr)
        places = ranges(filled, sizes)
        data[places], indices[places] = block.data, block.indices + int(first)
        filled += sizes
    return csr_array((data, indices, bounds.astype(indices.dtype)), shape=matrix.shape[::-1])


def _index_type(cells: int) -> DTypeLike:
    return np.int32 if cells < 2**31 else np.int64
