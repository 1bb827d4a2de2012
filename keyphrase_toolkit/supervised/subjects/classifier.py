"""A linear support vector machine for each term that a record has, trained on hard negatives.

A term is told from the records that are most like its own, by the stems that its own have most.
That is a small dense problem for each term, and takes no pass over the whole catalogue.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from keyphrase_toolkit.index.lookup import read_matrix, write_matrix
from keyphrase_toolkit.index.neighbours import NeighbourIndex
from keyphrase_toolkit.index.sparse import bounds_of, cells_of, largest
from keyphrase_toolkit.runtime.progress import progress_bar
from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder
from keyphrase_toolkit.supervised.subjects.catalogue import Catalogue

_MOST_POSITIVES = 1500
_NEGATIVES, _NEGATIVES_EACH, _MOST_NEGATIVES = 40, 8, 2500
_STEMS, _STEMS_EACH, _MOST_STEMS = 100, 10, 800
_SEARCHED_STEMS = 24
_PENALTY, _BIAS, _NEWTON_STEPS = 0.5, 0.3, 3


@dataclass(frozen=True, eq=False)
class Classifier:
    """A record scores about 1 for a subject that it has, and 0 or less for the others."""

    weights: csr_array
    """A row for each stem, and a column for each term."""
    intercepts: np.ndarray

    @classmethod
    def fit(cls, catalogue: Catalogue, *, progress: bool) -> Self:
        by_term, index = catalogue.subjects.T.tocsr(), catalogue.index
        terms, columns = by_term.shape[0], np.zeros(len(index.term_hashes), np.int32)
        stems, weights = [np.empty(0, np.int32)] * terms, [np.empty(0, np.float32)] * terms
        intercepts = np.zeros(terms, np.float32)
        with progress_bar("Fitting", "terms", terms, show=progress) as bar:
            for term, (first, end) in enumerate(pairwise(by_term.indptr)):
                if end > first:
                    stems[term], fitted = _fit(by_term.indices[first:end], index, columns)
                    weights[term], intercepts[term] = fitted[1:], _BIAS * fitted[0]
                bar.update()
        cells = (
            np.concatenate(weights),
            np.concatenate(stems),
            bounds_of(map(len, stems)).astype(np.int32),
        )
        return cls(csr_array(cells, shape=(terms, len(columns))).T.tocsr(), intercepts)

    @classmethod
    def read(cls, folder: SavedFolder) -> Self:
        intercepts = folder.array("intercepts")
        return cls(read_matrix(folder, "classifier", len(intercepts)), intercepts)

    def write(self, folder: FolderWriter) -> None:
        write_matrix(folder, "classifier", self.weights)
        folder.array("intercepts", self.intercepts)

    def margins(self, vectors: csr_array) -> csr_array:
        """Return each record's scores for the terms with which it shares a stem."""
        margins = vectors @ self.weights
        margins.data += self.intercepts[margins.indices]
        return margins


def _fit(
    holders: np.ndarray, index: NeighbourIndex, columns: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return a term's stems, and the weights of the bias and of each. `columns` is left all 0."""
    by_record, by_stem = index.by_document, index.by_term
    positives = holders[:: len(holders) // _MOST_POSITIVES + 1]
    cells, _ = cells_of(by_record, positives)
    stems, places = np.unique(by_record.indices[cells], return_inverse=True)
    centroid = np.bincount(places, by_record.data[cells])
    best = largest(centroid, min(_STEMS + _STEMS_EACH * len(positives), _MOST_STEMS))
    stems, searched = stems[best], centroid[best[:_SEARCHED_STEMS]]

    cells, sizes = cells_of(by_stem, stems[:_SEARCHED_STEMS])
    products = by_stem.data[cells] * np.repeat(searched, sizes)
    likeness = np.bincount(by_stem.indices[cells], products, by_record.shape[0])
    likeness[holders] = 0
    others = np.flatnonzero(likeness > 0)
    wanted = min(_NEGATIVES + _NEGATIVES_EACH * len(positives), _MOST_NEGATIVES)
    records = np.concatenate([positives, others[largest(likeness[others], wanted)]])

    cells, sizes = cells_of(by_record, records)
    inputs = np.zeros((len(records), len(stems) + 1), np.float32)
    columns[stems] = np.arange(1, len(stems) + 1)
    inputs[np.repeat(np.arange(len(records)), sizes), columns[by_record.indices[cells]]] = (
        by_record.data[cells]
    )
    columns[stems], inputs[:, 0] = 0, _BIAS  # every other stem fell into that column
    return stems, _squared_hinge(inputs, np.arange(len(records)) < len(positives))


def _squared_hinge(inputs: np.ndarray, is_positive: np.ndarray) -> np.ndarray:
    """Repeat a ridge regression on the records inside the margin (Keerthi and DeCoste 2005)."""
    inside = np.ones(len(inputs), bool)
    for _ in range(_NEWTON_STEPS):
        rows, targets = inputs[inside], is_positive[inside].astype(np.float32)
        is_wide = rows.shape[0] < rows.shape[1]
        gram = rows @ rows.T if is_wide else rows.T @ rows
        gram.flat[:: len(gram) + 1] += _PENALTY
        solved = np.linalg.solve(gram, targets if is_wide else targets @ rows)
        weights = solved @ rows if is_wide else solved
        scores, before = inputs @ weights, inside
        inside = np.where(is_positive, scores < 1, scores > 0)
        if (inside == before).all():
            break
    return weights
