"""The one search for similar documents: cosine over TF-IDF of stems."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import chain, pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from keyphrase_toolkit.core.document import stable_hash
from keyphrase_toolkit.index.lookup import (
    MISSING,
    find_rows,
    hashes_of,
    read_matrix,
    values_at,
    write_matrix,
)
from keyphrase_toolkit.index.sparse import (
    best_in_groups,
    bounds_of,
    cells_of,
    largest,
    stacked,
    transposed,
)
from keyphrase_toolkit.runtime.memo import memoised
from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder
from keyphrase_toolkit.storage.scratch import Scratch

NEAR_COPY = 0.8
"""Documents that share this much, by cosine or as a share of their terms, count as one."""

_CACHED_LISTS = 1 << 13


class Search(NamedTuple):
    """A search reads at most `terms` × `depth` cells, however large the corpus is."""

    neighbours: int
    terms: int = 48
    """The query's heaviest. The others have the longest lists of documents and the least effect."""
    depth: int = 2000
    """Of a term's documents, those in which it weighs most."""
    distinct: bool = True
    """Whether only one is kept of the neighbours that are near-copies of each other."""


class Neighbours(NamedTuple):
    rows: np.ndarray
    similarities: np.ndarray


class Overlap(NamedTuple):
    """Of a query with some documents, over those of its terms that the index knows."""

    weights: np.ndarray
    rates: np.ndarray
    """For each term, the share of all documents that have it."""
    held: csr_array
    """1 where a document has a term."""
    cosines: np.ndarray
    near_copies: np.ndarray


@dataclass(frozen=True, eq=False)
class NeighbourIndex:
    term_hashes: np.ndarray
    by_document: csr_array
    by_term: csr_array

    @classmethod
    def build(cls, term_hashes: np.ndarray, counts: csr_array) -> Self:
        """`counts` has a row for each document and a column for each of the sorted hashes."""
        frequencies = np.bincount(counts.indices, minlength=counts.shape[1])
        return cls.of_blocks(term_hashes, frequencies, counts.shape[0], [counts], Scratch())

    @classmethod
    def of_blocks(
        cls,
        term_hashes: np.ndarray,
        frequencies: np.ndarray,
        documents: int,
        blocks: Iterable[csr_array],
        scratch: Scratch,
    ) -> Self:
        """From the rows of `counts`, some at a time."""
        rarities = _rarities(frequencies, documents)
        weights = (_unit_weights(block, rarities[block.indices]) for block in blocks)
        by_document = stacked(weights, frequencies.sum(), len(term_hashes), np.float32, scratch)
        return cls(term_hashes, by_document, transposed(by_document, frequencies, scratch))

    @classmethod
    def read(cls, folder: SavedFolder) -> Self:
        hashes = folder.array("term-hashes")
        by_document = read_matrix(folder, "document-terms", len(hashes))
        return cls(hashes, by_document, read_matrix(folder, "term-documents", by_document.shape[0]))

    def write(self, folder: FolderWriter) -> None:
        folder.array("term-hashes", self.term_hashes)
        write_matrix(folder, "document-terms", self.by_document)
        write_matrix(folder, "term-documents", self.by_term)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Pickle without the caches."""
        return type(self), (self.term_hashes, self.by_document, self.by_term)

    def term_rows(self, terms: Iterable[str]) -> np.ndarray:
        return find_rows(self.term_hashes, hashes_of(terms, _term_hash))

    def document_frequencies(self, term_rows: np.ndarray) -> np.ndarray:
        starts = self.by_term.indptr
        return values_at(starts[1:], term_rows) - values_at(starts[:-1], term_rows)

    def vectors(self, queries: Sequence[Mapping[str, int]]) -> csr_array:
        """Return a row for each query, weighed as those of `by_document` are."""
        sizes = np.fromiter(map(len, queries), int, len(queries))
        rows, weights = self._weighed(queries, sizes)
        owners, known = np.repeat(np.arange(len(queries)), sizes), rows != MISSING
        shape = len(queries), len(self.term_hashes)
        return csr_array((weights[known], (owners[known], rows[known])), shape=shape)

    def search(self, queries: Sequence[Mapping[str, int]], search: Search) -> list[Neighbours]:
        """Find each query's nearest documents that are not its near-copies."""
        if not search.distinct:
            return self._search(queries, search)
        # One at a time, since a deep search of a whole batch would sort millions of cells.
        found = (self._search([terms], search)[0] for terms in queries)
        return [
            Neighbours(rows[kept := self.distinct(rows)], cosines[kept]) for rows, cosines in found
        ]

    def _search(self, queries: Sequence[Mapping[str, int]], search: Search) -> list[Neighbours]:
        sizes = np.fromiter(map(len, queries), int, len(queries))
        rows, weights = self._weighed(queries, sizes)
        known = rows != MISSING
        owners = np.repeat(np.arange(len(queries)), sizes)[known]
        rows, weights = rows[known], weights[known]

        heaviest = best_in_groups(owners, weights, search.terms)
        searchers, found, rough = self._rough_scores(
            owners[heaviest], rows[heaviest], weights[heaviest], search.depth
        )
        best = best_in_groups(searchers, rough, 2 * search.neighbours)
        searchers, found = searchers[best], found[best]

        terms, columns = np.unique(rows, return_inverse=True)
        asked = np.zeros((len(queries), len(terms) + 1), np.float32)  # the last is for `MISSING`
        asked[owners, columns] = weights
        places, their_sizes = cells_of(self.by_document, found)
        column_of = np.zeros(len(self.term_hashes), np.int32)
        column_of[terms] = np.arange(1, len(terms) + 1)
        theirs = column_of[self.by_document.indices[places]] - 1
        products = asked[np.repeat(searchers, their_sizes), theirs] * self.by_document.data[places]
        firsts = bounds_of(their_sizes)[:-1]
        cosines, shared = (
            np.add.reduceat(cells, firsts) for cells in (products, np.sign(products))
        )

        apart = np.flatnonzero(~_near_copies(cosines, shared, their_sizes, sizes[searchers]))
        best = apart[best_in_groups(searchers[apart], cosines[apart], search.neighbours)]
        edges = pairwise(np.searchsorted(searchers[best], np.arange(len(queries) + 1)))
        return [Neighbours(found[best[a:b]], cosines[best[a:b]]) for a, b in edges]

    def overlap(self, terms: Mapping[str, int], documents: np.ndarray) -> Overlap:
        rows, weights = self._weighed([terms], np.array([len(terms)]))
        rows, weights = rows[rows != MISSING], weights[rows != MISSING]
        whole = self.by_document[documents]
        shared = whole[:, rows]
        cosines = shared @ weights
        copies = _near_copies(cosines, np.diff(shared.indptr), np.diff(whole.indptr), len(terms))
        rates = self.document_frequencies(rows) / self.by_document.shape[0]
        return Overlap(weights, rates, shared.sign(), cosines, copies)

    def distinct(self, rows: np.ndarray) -> np.ndarray:
        """For each document, whether it is no near-copy of one before it."""
        cells, sizes = cells_of(self.by_document, rows)
        # Over the terms that two of them have, and sparse times dense, so no BLAS threads wake up.
        terms = self.by_document.indices[cells]
        _, columns, holders = np.unique(terms, return_inverse=True, return_counts=True)
        kept = holders[columns] > 1
        columns, owners = bounds_of(holders > 1)[columns[kept]], np.arange(len(rows)).repeat(sizes)
        weights, bounds = self.by_document.data[cells[kept]], bounds_of(kept)[bounds_of(sizes)]
        dense = np.zeros((np.count_nonzero(holders > 1), len(rows)), weights.dtype)
        dense[columns, owners[kept]] = weights
        cosines, shared = (
            csr_array((cell, columns, bounds), dense.shape[::-1]) @ other
            for cell, other in ((weights, dense), (np.sign(weights), np.sign(dense)))
        )
        return np.tril(_near_copies(cosines, shared, sizes[:, None], sizes), -1).sum(axis=1) == 0

    def has_distinct(self, rows: np.ndarray, count: int) -> bool:
        """Whether `distinct` would find so many. The first few documents mostly settle it."""
        matrix, found = self.by_document, 0
        earlier: list[dict[int, float]] = []
        for row in rows.tolist():
            cells = slice(*matrix.indptr[row : row + 2].tolist())
            weights = dict(
                zip(matrix.indices[cells].tolist(), matrix.data[cells].tolist(), strict=True)
            )
            found += not any(_is_near_copy(weights, other) for other in earlier)
            if found == count:
                return True
            earlier.append(weights)
        return False

    def _weighed(
        self, queries: Sequence[Mapping[str, int]], sizes: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The queries' terms, end to end: their rows and their weights."""
        rows = self.term_rows(chain.from_iterable(queries))
        counts = np.fromiter(chain.from_iterable(terms.values() for terms in queries), np.float32)
        rarities = _rarities(self.document_frequencies(rows), self.by_document.shape[0])
        # Unknown terms count in a query's length, so each has a column of its own.
        cells = (counts, np.arange(len(rows)), bounds_of(sizes))
        return rows, _unit_weights(csr_array(cells, shape=(len(sizes), len(rows))), rarities).data

    def _rough_scores(
        self, owners: np.ndarray, rows: np.ndarray, weights: np.ndarray, depth: int
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Ascending pairs of a query and a document, with their cosine over these terms."""
        lists = [self._leaders(row, depth) for row in rows.tolist()] or [(rows, weights)]
        documents, products = map(np.concatenate, zip(*lists, strict=True))
        sizes = np.minimum(self.document_frequencies(rows), depth)
        products *= np.repeat(weights, sizes)
        total = max(self.by_document.shape[0], 1)
        pairs = np.repeat(owners * total, sizes) + documents
        order = np.argsort(pairs, kind="stable")
        pairs = pairs[order]
        firsts = np.flatnonzero(np.diff(pairs, prepend=-1))
        queries, documents = np.divmod(pairs[firsts], total)
        return queries, documents, np.add.reduceat(products[order], firsts)

    @cached_property
    def _leaders(self) -> Callable[[int, int], tuple[np.ndarray, np.ndarray]]:
        return lru_cache(_CACHED_LISTS)(partial(_leaders, self.by_term))


_term_hash = memoised(stable_hash)


def _leaders(by_term: csr_array, row: int, depth: int) -> tuple[np.ndarray, np.ndarray]:
    """The documents in which a term weighs most, ascending, and its weights."""
    cells = slice(*by_term.indptr[row : row + 2])
    documents, weights = by_term.indices[cells], by_term.data[cells]
    kept = np.sort(largest(weights, depth)) if len(weights) > depth else slice(None)
    return documents[kept], weights[kept]


def _rarities(frequencies: np.ndarray, documents: int) -> np.ndarray:
    return np.log((documents + 1) / (frequencies + 0.5)).astype(np.float32)


def _unit_weights(counts: csr_array, rarities: np.ndarray) -> csr_array:
    """`rarities` has a number for each cell."""
    weights = (1 + np.log(counts.data, dtype=np.float32)) * rarities
    sizes = np.diff(counts.indptr)
    lengths = np.sqrt(np.add.reduceat(weights * weights, counts.indptr[:-1][sizes > 0]))
    weights /= np.repeat(lengths, sizes[sizes > 0])
    return csr_array((weights, counts.indices, counts.indptr), shape=counts.shape)


def _near_copies(
    cosines: np.ndarray, shared: np.ndarray, sizes: np.ndarray, other_sizes: np.ndarray | int
) -> np.ndarray:
    # Among many copies of a form, its words are common and the cosine sees only the blanks.
    return (cosines >= NEAR_COPY) | (shared >= NEAR_COPY * np.maximum(sizes, other_sizes))


def _is_near_copy(weights: dict[int, float], other: dict[int, float]) -> bool:
    shared = weights.keys() & other.keys()
    cosine = sum(weights[term] * other[term] for term in shared)
    return cosine >= NEAR_COPY or len(shared) >= NEAR_COPY * max(len(weights), len(other))
