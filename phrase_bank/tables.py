"""A bank's shards merged into the tables that extraction reads.

Phrases are counted a range of hashes at a time, so that memory is bounded.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, repeat
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from keyphrase_toolkit.index.lookup import MISSING, find_rows, hashes_of, read_matrix, write_matrix
from keyphrase_toolkit.index.neighbours import NeighbourIndex
from keyphrase_toolkit.index.sparse import bounds_of, largest, stacked, transposed
from keyphrase_toolkit.runtime.progress import batches
from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder
from keyphrase_toolkit.storage.scratch import Scratch
from phrase_bank.shards import ALONE, COUNTS, IN_TITLE, Shard, summed_spellings

MOST_PHRASES = 4_000_000
"""Past this, each range of hashes keeps its share: the phrases that most documents have."""

LEAST_REPEATS = 2

_RANGES = 32


@dataclass(frozen=True)
class BankTables:
    phrases: pa.Table
    """A row for each phrase that was once a whole noun phrase, in the order of its key's hash."""
    document_phrases: csr_array
    phrase_documents: csr_array
    term_phrases: csr_array
    """For each term, the repeated phrases that have it."""
    fingerprints: np.ndarray
    neighbours: NeighbourIndex

    @classmethod
    def derive(cls, shards: Sequence[Shard], scratch: Scratch) -> Self:
        """Merge the shards. The result depends on the documents' order, and not on the cuts."""
        shards = shards or [Shard.of([])]
        neighbours = _index_terms(shards, scratch)
        phrases, rows = count_phrases(shards, scratch)
        holders = phrases["documents"].to_numpy()
        blocks = map(_block, shards, repeat("mentions"), rows, repeat(len(phrases)))
        document_phrases = stacked(blocks, holders.sum(), len(phrases), np.int8, scratch)
        term_phrases = _term_phrases(phrases, neighbours.term_hashes)
        sizes = np.bincount(term_phrases.indices, minlength=len(phrases))
        fingerprints = [np.array(shard.mapped("documents")["fingerprint"]) for shard in shards]
        return cls(
            phrases.append_column("terms", pa.array(sizes, pa.int32())),
            document_phrases,
            transposed(document_phrases, holders, scratch),
            term_phrases,
            np.sort(np.concatenate(fingerprints)),
            neighbours,
        )

    @classmethod
    def read(cls, folder: SavedFolder) -> Self:
        phrases, fingerprints = folder.table("phrases"), folder.array("fingerprints")
        neighbours = NeighbourIndex.read(folder)
        return cls(
            phrases,
            read_matrix(folder, "document-phrases", len(phrases)),
            read_matrix(folder, "phrase-documents", len(fingerprints)),
            read_matrix(folder, "term-phrases", len(phrases)),
            fingerprints,
            neighbours,
        )

    def write(self, folder: FolderWriter) -> None:
        folder.table("phrases", self.phrases)
        folder.array("fingerprints", self.fingerprints)
        write_matrix(folder, "document-phrases", self.document_phrases)
        write_matrix(folder, "phrase-documents", self.phrase_documents)
        write_matrix(folder, "term-phrases", self.term_phrases)
        self.neighbours.write(folder)

    @cached_property
    def counts(self) -> dict[str, np.ndarray]:
        """The numeric columns of `phrases`."""
        names = (name for name in self.phrases.column_names if name not in ("key", "text"))
        return {name: self.phrases[name].to_numpy() for name in names}

    def rows_of(self, keys: Sequence[str]) -> np.ndarray:
        return find_rows(self.counts["hash"], hashes_of(keys))

    def strings(self, column: str, rows: np.ndarray) -> list[str]:
        return self.phrases[column].take(rows).to_pylist()

    def title_phrases(self, document: int) -> np.ndarray:
        """Return the rows of a document's whole noun phrases that are in its title."""
        cells = slice(*self.document_phrases.indptr[document : document + 2])
        wanted = ALONE | IN_TITLE
        rows, bits = self.document_phrases.indices[cells], self.document_phrases.data[cells]
        return rows[bits & wanted == wanted]

    def holds(self, fingerprint: int) -> bool:
        return find_rows(self.fingerprints, np.array([fingerprint], np.uint64))[0] != MISSING


def repeated(phrases: pa.Table) -> np.ndarray:
    """Return whether each phrase is a whole noun phrase in two documents or more."""
    return np.maximum(phrases["alone"].to_numpy(), phrases["plain"].to_numpy()) >= LEAST_REPEATS


def _index_terms(shards: Sequence[Shard], scratch: Scratch) -> NeighbourIndex:
    def hashes_in(shard: Shard) -> np.ndarray:
        return shard.mapped("vocabulary")["hash"].to_numpy().copy()

    hashes = np.empty(0, np.uint64)
    for some in batches(shards, 100):
        hashes = np.union1d(hashes, np.concatenate(list(map(hashes_in, some))))

    def columns(shard: Shard) -> np.ndarray:
        return np.searchsorted(hashes, hashes_in(shard)).astype(np.int32)

    frequencies = np.zeros(len(hashes), np.int64)
    for shard in shards:
        frequencies[columns(shard)] += shard.mapped("vocabulary")["documents"].to_numpy()
    blocks = (_block(shard, "terms", columns(shard), len(hashes)) for shard in shards)
    documents = sum(len(shard.documents) for shard in shards)
    return NeighbourIndex.of_blocks(hashes, frequencies, documents, blocks, scratch)


def _block(shard: Shard, name: str, columns: np.ndarray, width: int) -> csr_array:
    """Return a shard's cells with its rows as the bank's `columns`, less the `MISSING`."""
    cells, height = shard.mapped(name), len(shard.documents)
    owners, found, values = (cells[part].to_numpy() for part in ("document", "row", "value"))
    found = columns[found]
    kept = np.flatnonzero(found != MISSING)
    bounds = np.searchsorted(owners[kept], np.arange(height + 1, dtype=np.int32)).astype(np.int32)
    return csr_array((values[kept], found[kept], bounds), shape=(height, width))


def _term_phrases(phrases: pa.Table, term_hashes: np.ndarray) -> csr_array:
    chosen = np.flatnonzero(repeated(phrases)).astype(np.int32)
    words = pc.split_pattern(phrases["key"].take(chosen).combine_chunks(), " ")
    stems = words.flatten().dictionary_encode()
    terms = find_rows(term_hashes, hashes_of(stems.dictionary.to_pylist())).astype(np.int32)
    terms, rows = terms[stems.indices.to_numpy()], chosen[words.value_parent_indices().to_numpy()]
    known = terms != MISSING
    cells = (np.ones(int(known.sum()), bool), (terms[known], rows[known]))
    return csr_array(cells, shape=(len(term_hashes), len(phrases))).astype(np.int8)


def count_phrases(shards: Sequence[Shard], scratch: Scratch) -> tuple[pa.Table, list[np.ndarray]]:
    """Return the phrase table, and for each shard its keys' rows in it, or `MISSING`."""
    bounds = bounds_of(len(shard.tables["keys"]) for shard in shards)
    rows = scratch.array(bounds[-1], np.int32)
    ranges = _RANGES if bounds[-1] > MOST_PHRASES else 1
    lowest = np.array([2**64 * number // ranges for number in range(ranges)], np.uint64)
    edges = np.array([_edges(shard, lowest) for shard in shards])

    tables, done = [], 0
    for number in range(ranges):
        table, found = _count_range(
            shards, edges[:, :, number : number + 2], MOST_PHRASES // ranges
        )
        for first, (start, end), kept in zip(
            bounds, edges[:, 0, number : number + 2], found, strict=False
        ):
            rows[first + start : first + end] = np.where(kept == MISSING, MISSING, kept + done)
        tables.append(table)
        done += len(table)
    return pa.concat_tables(tables).combine_chunks(), [rows[a:b] for a, b in pairwise(bounds)]


def _edges(shard: Shard, lowest: np.ndarray) -> list[np.ndarray]:
    """Return where the ranges begin and end, in `keys` and in `spellings`."""
    hashes = shard.mapped("keys")["hash"].to_numpy()
    edges = np.append(np.searchsorted(hashes, lowest), len(hashes)).astype(np.int32)
    return [edges, np.searchsorted(shard.mapped("spellings")["row"].to_numpy(), edges)]


def _count_range(
    shards: Sequence[Shard], edges: np.ndarray, most: int
) -> tuple[pa.Table, list[np.ndarray]]:
    keys, firsts = _gathered(shards, "keys", edges[:, 0])
    hashes = keys["hash"].to_numpy()
    order = np.argsort(hashes)
    starts = np.flatnonzero(np.append(len(order) > 0, hashes[order[1:]] != hashes[order[:-1]]))
    counts = {n: np.add.reduceat(keys[n].to_numpy()[order], starts, dtype=np.int64) for n in COUNTS}

    kept = np.flatnonzero(counts["alone"] + counts["plain"])
    if len(kept) > most:
        kept = np.sort(kept[largest(counts["documents"][kept], most)])
    numbers = np.full(len(starts), MISSING, np.int32)
    numbers[kept] = np.arange(len(kept))
    rows = np.empty(len(order), np.int32)
    rows[order] = np.repeat(numbers, np.diff(starts, append=len(order)))

    spellings, bounds = _gathered(shards, "spellings", edges[:, 1])
    shifts = np.repeat(firsts[:-1] - edges[:, 0, 0], np.diff(bounds))
    spelled = rows[spellings["row"].to_numpy() + shifts]
    ranked = summed_spellings(spellings.set_column(0, "row", [spelled]).filter(spelled != MISSING))
    commonest = np.flatnonzero(np.diff(ranked["row"].to_numpy(), prepend=MISSING))

    columns = keys.select(["hash", "key"]).take(order[starts[kept]])
    columns = columns.append_column("text", ranked["text"].take(commonest))
    for name, column in counts.items():
        columns = columns.append_column(name, [column[kept]])
    return columns, [rows[a:b] for a, b in pairwise(firsts)]


def _gathered(shards: Sequence[Shard], name: str, edges: np.ndarray) -> tuple[pa.Table, np.ndarray]:
    """Return a slice of each shard's table, and the bounds. Copies, to map one shard at a time."""
    slices = [
        shard.mapped(name).take(np.arange(start, end))
        for shard, (start, end) in zip(shards, edges, strict=True)
    ]
    return pa.concat_tables(slices).combine_chunks(), bounds_of(map(len, slices))
