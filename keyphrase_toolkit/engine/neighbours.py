"""The one search for similar documents: cosine over TF-IDF of stems."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from keyphrase_toolkit.core.languages import Language
from keyphrase_toolkit.engine.lookup import (
    MISSING,
    find_rows,
    hashes_of,
    read_matrix,
    values_at,
    write_matrix,
)
from keyphrase_toolkit.engine.storage import FolderWriter, SavedFolder

NEAR_COPY = 0.8
"""Documents that share this much, by cosine or as a share of their terms, count as one."""

# A query's lightest terms have the longest lists of documents and the least effect.
_QUERY_TERMS = 48


class Neighbours(NamedTuple):
    rows: np.ndarray
    similarities: np.ndarray


@dataclass(frozen=True)
class NeighbourIndex:
    term_hashes: np.ndarray
    by_document: csr_array
    by_term: csr_array

    @classmethod
    def build(cls, term_hashes: np.ndarray, counts: csr_array) -> Self:
        """`counts` has a row for each document and a column for each of the sorted hashes."""
        frequencies = np.bincount(counts.indices, minlength=counts.shape[1])
        weights = counts.astype(np.float32)
        weights.data = _weights(counts.data, frequencies[counts.indices], counts.shape[0])
        norms = np.sqrt((weights * weights).sum(axis=1))
        weights.data /= np.repeat(norms, np.diff(weights.indptr))
        return cls(term_hashes, weights, weights.T.tocsr())

    @classmethod
    def read(cls, folder: SavedFolder) -> Self:
        hashes = folder.array("term-hashes")
        by_document = read_matrix(folder, "document-terms", len(hashes))
        return cls(hashes, by_document, read_matrix(folder, "term-documents", by_document.shape[0]))

    def write(self, folder: FolderWriter) -> None:
        folder.array("term-hashes", self.term_hashes)
        write_matrix(folder, "document-terms", self.by_document)
        write_matrix(folder, "term-documents", self.by_term)

    def term_rows(self, terms: Mapping[str, int]) -> np.ndarray:
        return find_rows(self.term_hashes, hashes_of(terms))

    def document_frequencies(self, term_rows: np.ndarray) -> np.ndarray:
        starts = self.by_term.indptr
        return values_at(starts[1:], term_rows) - values_at(starts[:-1], term_rows)

    def search(self, terms: Mapping[str, int], count: int) -> Neighbours:
        """The nearest documents, without the query's near-copies and with one of each other's."""
        rows = self.term_rows(terms)
        counts = np.fromiter(terms.values(), dtype=np.float32)
        weights = _weights(counts, self.document_frequencies(rows), self.by_document.shape[0])
        weights /= np.linalg.norm(weights) or 1
        rows, weights = rows[rows != MISSING], weights[rows != MISSING]

        heaviest = np.argsort(-weights, kind="stable")[:_QUERY_TERMS]
        rough = weights[heaviest] @ self.by_term[rows[heaviest]]
        found = _largest(rough, 2 * count)

        vectors = self.by_document[found][:, rows]
        similarities = vectors @ weights
        sizes = self._sizes(found)
        copies = _near_copies(similarities, np.diff(vectors.indptr), sizes, len(terms))
        order = np.argsort(-similarities, kind="stable")
        order = order[~copies[order]][:count]
        order = order[self.distinct(found[order])]
        return Neighbours(found[order], similarities[order])

    def distinct(self, rows: np.ndarray) -> np.ndarray:
        """For each document, whether it is no near-copy of one before it."""
        sizes = self._sizes(rows)
        bounds = np.concatenate([[0], np.cumsum(sizes)])
        cells = np.repeat(self.by_document.indptr[rows] - bounds[:-1], sizes) + np.arange(
            bounds[-1]
        )
        terms, columns = np.unique(self.by_document.indices[cells], return_inverse=True)
        # Over their own terms alone, and sparse times dense, so that no BLAS threads wake up.
        weights, shape = self.by_document.data[cells], (len(rows), len(terms))
        matrices = (
            csr_array((cell, columns, bounds), shape) for cell in (weights, np.sign(weights))
        )
        cosines, shared = (matrix @ matrix.toarray(order="F").T for matrix in matrices)
        return np.tril(_near_copies(cosines, shared, sizes[:, None], sizes), -1).sum(axis=1) == 0

    def _sizes(self, rows: np.ndarray) -> np.ndarray:
        return self.by_document.indptr[rows + 1] - self.by_document.indptr[rows]


@lru_cache(maxsize=1 << 17)
def terms_of(form: str, language: Language) -> tuple[str, ...]:
    """The stems of a word by which documents are compared."""
    if form.lower() in language.function_words:
        return ()
    stems = (stem for stem in language.word_key(form).split() if stem not in language.linking_keys)
    return tuple(stem for stem in stems if any(map(str.isalpha, stem)))


def _weights(counts: np.ndarray, frequencies: np.ndarray, documents: int) -> np.ndarray:
    rarity = np.log((documents + 1) / (frequencies + 0.5))
    return ((1 + np.log(counts)) * rarity).astype(np.float32)


def _near_copies(
    cosines: np.ndarray, shared: np.ndarray, sizes: np.ndarray, other_sizes: np.ndarray | int
) -> np.ndarray:
    # Among many copies of a form, its words are common and the cosine sees only the blanks.
    return (cosines >= NEAR_COPY) | (shared >= NEAR_COPY * np.maximum(sizes, other_sizes))


def _largest(scores: np.ndarray, count: int) -> np.ndarray:
    """Rows of the largest positive scores; ties go to the earlier row."""
    rows = np.flatnonzero(scores)
    if len(rows) > count:
        rows = rows[scores[rows] >= np.partition(scores[rows], -count)[-count]]
    return rows[np.argsort(-scores[rows], kind="stable")[:count]]
