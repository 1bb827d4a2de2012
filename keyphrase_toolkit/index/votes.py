"""The votes of similar documents for the phrases or labels that they hold."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from keyphrase_toolkit.index.lookup import MISSING, find_rows
from keyphrase_toolkit.index.neighbours import Neighbours
from keyphrase_toolkit.index.sparse import cells_of

# Similarities are cubed, so that a few close documents outweigh many distant ones.
_SHARPNESS = 3


class Votes:
    """Ascending pairs of a query (`owners`) and a phrase (`rows`) that its neighbours hold.

    `held` has a row of phrases for each document of the index. Only `eligible` ones are counted.
    """

    def __init__(
        self,
        found: Sequence[Neighbours],
        held: csr_array,
        eligible: Callable[[np.ndarray], np.ndarray] | None = None,
    ) -> None:
        neighbours, similarities = map(np.concatenate, zip(*found, strict=True))
        queries = np.repeat(np.arange(len(found)), [len(rows) for rows, _ in found])
        weights = similarities.astype(float) ** _SHARPNESS
        weights /= np.bincount(queries, weights)[queries]

        cells, sizes = cells_of(held, neighbours)
        rows, voters = held.indices[cells], np.repeat(np.arange(len(sizes)), sizes)
        if eligible is not None:
            rows, voters = rows[counted := eligible(rows)], voters[counted]
        self._width, self._voters, self._similarities = max(held.shape[1], 1), voters, similarities
        pairs = queries[voters] * self._width + rows
        self._pairs, self._places = np.unique(pairs, return_inverse=True)
        self.owners, self.rows = np.divmod(self._pairs, self._width)
        self.shares = np.bincount(self._places, weights[voters], len(self._pairs))
        """Of the neighbours' whole weight."""

    @cached_property
    def voters(self) -> np.ndarray:
        return np.bincount(self._places, minlength=len(self._pairs))

    @cached_property
    def nearest(self) -> np.ndarray:
        """The similarity of the nearest neighbour that holds the phrase."""
        nearest = np.zeros(len(self._pairs), np.float32)
        np.maximum.at(nearest, self._places, self._similarities[self._voters])
        return nearest

    def find(self, owners: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Return the place of each pair, or `MISSING`."""
        return find_rows(self._pairs, np.where(rows == MISSING, -1, owners * self._width + rows))
