"""What is kept of a catalogue's records: their stems, their subjects, and the terms they name."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack

from keyphrase_toolkit.index.lookup import hashes_of, read_matrix, write_matrix
from keyphrase_toolkit.index.neighbours import NeighbourIndex
from keyphrase_toolkit.index.sparse import bounds_of
from keyphrase_toolkit.ranking.batch import Batch, per_batch
from keyphrase_toolkit.ranking.steering.evidence import index_for, matches_of, stems_in
from keyphrase_toolkit.ranking.steering.stems import stem_hash
from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder

_TITLE_WEIGHT = 3


@dataclass(frozen=True, eq=False)
class Catalogue:
    """Each matrix has a row for each record. `subjects` and `named` have a column for each term."""

    stem_hashes: np.ndarray
    counts: csr_array
    subjects: csr_array
    named: csr_array

    @classmethod
    def of(cls, batch: Batch) -> Self:
        """The documents' keyphrases are term ids."""
        index, bags = index_for(batch), bags_of(batch)
        hashes = hashes_of(chain.from_iterable(bags), stem_hash)
        hashes, columns = np.unique(hashes, return_inverse=True)
        counts = np.fromiter(chain.from_iterable(bag.values() for bag in bags), np.float32)
        cells = counts, columns.astype(np.int32), bounds_of(map(len, bags)).astype(np.int32)
        given = [{index.row_of[id] for id in a.document.keyphrases} for a in batch.analyses]
        named = [set(index.rows[list(matches)].tolist()) for matches in matches_of(batch)]
        return cls(
            hashes,
            csr_array(cells, shape=(len(bags), len(hashes))),
            *(ones_at(rows, len(index.terms)) for rows in (given, named)),
        )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        hashes = np.unique(np.concatenate([part.stem_hashes for part in parts]))

        def widened(part: Self) -> csr_array:
            columns = np.searchsorted(hashes, part.stem_hashes).astype(np.int32)
            cells = part.counts.data, columns[part.counts.indices], part.counts.indptr
            return csr_array(cells, shape=(len(part), len(hashes)))

        return cls(
            hashes,
            vstack(list(map(widened, parts)), format="csr").sorted_indices(),
            vstack([part.subjects for part in parts], format="csr"),
            vstack([part.named for part in parts], format="csr"),
        )

    @classmethod
    def read(cls, folder: SavedFolder, terms: int) -> Self:
        hashes = folder.array("stem-hashes")
        widths = {"counts": len(hashes), "subjects": terms, "named": terms}
        return cls(hashes, *(read_matrix(folder, f"record-{n}", w) for n, w in widths.items()))

    def write(self, folder: FolderWriter) -> None:
        folder.array("stem-hashes", self.stem_hashes)
        for name in ("counts", "subjects", "named"):
            write_matrix(folder, f"record-{name}", getattr(self, name))

    def __len__(self) -> int:
        return self.counts.shape[0]

    def take(self, rows: np.ndarray) -> Self:
        """Return some of the records. A stem that none of them has is unknown there."""
        counts = self.counts[rows]
        held = np.flatnonzero(np.bincount(counts.indices))
        return type(self)(
            self.stem_hashes[held], counts[:, held], self.subjects[rows], self.named[rows]
        )

    def moved(self, moves: csr_array) -> Self:
        """Return it for another vocabulary. `moves` has 1 where an old term became a new one."""
        terms = ((matrix @ moves).sign().sorted_indices() for matrix in (self.subjects, self.named))
        return type(self)(self.stem_hashes, self.counts, *terms)

    @cached_property
    def index(self) -> NeighbourIndex:
        return NeighbourIndex.build(self.stem_hashes, self.counts)

    @cached_property
    def records_by_term(self) -> np.ndarray:
        """For each term: the records that have it for a subject, that name it, and that do both."""
        matrices = self.subjects, self.named, self.subjects * self.named
        return np.stack([matrix.sum(axis=0) for matrix in matrices], axis=1)

    @cached_property
    def companions(self) -> csr_array:
        """Of the records with one subject, the share that have another too."""
        together = (self.subjects.T @ self.subjects).tocoo()
        first, second = together.coords
        shares = together.data * (first != second) / (self.records_by_term[first, 0] + 1)
        return csr_array((shares, (first, second)), shape=together.shape)


@per_batch
def bags_of(batch: Batch) -> list[Counter[str]]:
    """Count each document's stems, those of its title several times."""
    bags = []
    for title, whole in zip(*stems_in(batch), strict=True):
        bags.append(bag := whole.copy())
        bag.update({stem: count * (_TITLE_WEIGHT - 1) for stem, count in title.items()})
    return bags


def ones_at(rows: Sequence[Iterable[int]], width: int) -> csr_array:
    lists = list(map(sorted, rows))
    columns = np.fromiter(chain.from_iterable(lists), np.int32)
    cells = np.ones(len(columns), np.float32), columns, bounds_of(map(len, lists)).astype(np.int32)
    return csr_array(cells, shape=(len(lists), width))
