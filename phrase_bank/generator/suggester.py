"""A generator for large banks: from a document's terms to a chance for each phrase it lacks.

It has the built-in suggester's design, learns from the bank alone, and runs in NumPy.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array
from scipy.special import softmax

from keyphrase_toolkit.index.lookup import MISSING, find_rows
from keyphrase_toolkit.index.neighbours import NeighbourIndex
from keyphrase_toolkit.index.sparse import bounds_of, largest
from keyphrase_toolkit.text.analysis import Analysis

PROPOSED = 20
"""It proposes so many phrases for a document, and scores those of the other sources too."""

# Nearly all the chance that goes to a document's own phrases is among its likeliest.
_CHECKED = 100


@dataclass(frozen=True, eq=False)
class Suggester:
    phrases: pa.Table
    """By `hash`: `key` and `text`."""
    weights: dict[str, np.ndarray]
    """`terms`, sorted hashes; `term_vectors`, `mixing`, `phrase_vectors` and `bias`."""

    def probabilities(self, analyses: Sequence[Analysis], index: NeighbourIndex) -> np.ndarray:
        """Return a row for each document, over the phrases that it lacks."""
        weights, vectors = self.weights, index.vectors([a.terms for a in analyses])
        bags = known_terms(vectors, index.term_hashes, weights["terms"])
        summed = unit_rows(bags) @ weights["term_vectors"] @ weights["mixing"]
        logits = summed @ weights["phrase_vectors"].T + weights["bias"]
        for row, analysis in zip(logits, analyses, strict=True):
            likeliest = largest(row, _CHECKED)
            keys = self.phrases["key"].take(likeliest).to_pylist()
            row[likeliest[[bool(analysis.occurrences(key)) for key in keys]]] -= 100
        # With no term to go by, it would only repeat the bank's commonest phrases.
        return softmax(logits, axis=1) * (np.diff(bags.indptr) > 0)[:, None]

    def columns_of(self, key_hashes: np.ndarray) -> np.ndarray:
        return find_rows(self.phrases["hash"].to_numpy(), key_hashes)


def known_terms(vectors: csr_array, hashes: np.ndarray, known: np.ndarray) -> csr_array:
    """Return rows over the terms of `hashes` as rows over those that are `known`."""
    columns = find_rows(known, hashes[vectors.indices])
    kept = columns != MISSING
    cells = vectors.data[kept], columns[kept], bounds_of(kept)[vectors.indptr]
    return csr_array(cells, shape=(vectors.shape[0], len(known)))


def unit_rows(bags: csr_array) -> csr_array:
    lengths = np.sqrt(bags.power(2).sum(axis=1)).repeat(np.diff(bags.indptr))
    return csr_array((bags.data / lengths, bags.indices, bags.indptr), shape=bags.shape)
