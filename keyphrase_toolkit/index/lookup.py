"""Stored structures that are ready as soon as they are mapped: string lookup and sparse rows."""

from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from keyphrase_toolkit.core.document import stable_hash
from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder

MISSING = -1


def hashes_of(texts: Iterable[str], hash_of: Callable[[str], int] = stable_hash) -> np.ndarray:
    return np.fromiter(map(hash_of, texts), dtype=np.uint64)


def find_rows(sorted_hashes: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Return the row of each wanted hash, or `MISSING`."""
    if not len(sorted_hashes):
        return np.full(len(wanted), MISSING)
    order, rows = np.argsort(wanted), np.empty(len(wanted), int)  # sorted, they are found sooner
    rows[order] = np.searchsorted(sorted_hashes, wanted[order]).clip(max=len(sorted_hashes) - 1)
    return np.where(sorted_hashes[rows] == wanted, rows, MISSING)


def values_at(column: np.ndarray, rows: np.ndarray, default: int = 0) -> np.ndarray:
    values = np.full(len(rows), default, dtype=column.dtype)
    values[rows != MISSING] = column[rows[rows != MISSING]]
    return values


def numbered(strings: list[str] | pa.Array) -> tuple[pa.Array, np.ndarray]:
    """Return the distinct strings in order of coming, and each string's place among them."""
    column = pa.array(strings, pa.string()) if isinstance(strings, list) else strings
    encoded = column.dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy()


def number_by_hash(strings: pa.ChunkedArray) -> tuple[np.ndarray, pa.Array, np.ndarray]:
    """Return a dictionary column's sorted hashes, their strings, and each cell's row in them.

    The numbering depends only on which strings occur, not on their order or their chunks.
    """
    merged = strings.unify_dictionaries().combine_chunks()
    hashes = hashes_of(merged.dictionary.to_pylist())
    order = np.argsort(hashes)
    rows = np.argsort(order).astype(np.int32)[merged.indices.to_numpy()]
    return hashes[order], merged.dictionary.take(order), rows


def write_matrix(folder: FolderWriter, name: str, matrix: csr_array) -> None:
    for part in ("data", "indices", "indptr"):
        folder.array(f"{name}-{part}", getattr(matrix, part))


def read_matrix(folder: SavedFolder, name: str, columns: int) -> csr_array:
    data, indices, indptr = (folder.array(f"{name}-{p}") for p in ("data", "indices", "indptr"))
    return csr_array((data, indices, indptr), shape=(len(indptr) - 1, columns))
