"""A bank's shards merged into the tables that extraction reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from keyphrase_toolkit.engine.lookup import (
    MISSING,
    find_rows,
    hashes_of,
    number_by_hash,
    read_matrix,
    write_matrix,
)
from keyphrase_toolkit.engine.neighbours import NeighbourIndex
from keyphrase_toolkit.engine.storage import FolderWriter, SavedFolder
from phrase_bank.shards import Shard, ShardBuilder

_FLAGS = ("alone", "plain", "in_title", "has_name")

# Bits of a cell of `document_phrases`.
_OCCURS, _ALONE, _IN_TITLE = 1, 2, 4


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
    def derive(cls, shards: Sequence[Shard]) -> Self:
        """The result depends on the documents and their order, not on where the shards are cut."""
        shards = shards or [ShardBuilder().finish()]
        total = sum(len(shard.documents) for shard in shards)

        terms, documents = _merge(shards, "terms")
        term_hashes, _, columns = number_by_hash(terms["term"])
        counts = _matrix(terms["count"].to_numpy(), documents, columns, total, len(term_hashes))
        neighbours = NeighbourIndex.build(term_hashes, counts)

        phrases, document_phrases = _count_phrases(shards, total)
        term_phrases = _term_phrases(phrases, term_hashes)
        sizes = np.bincount(term_phrases.indices, minlength=len(phrases))
        fingerprints = np.concatenate([s.documents["fingerprint"].to_numpy() for s in shards])
        return cls(
            phrases.append_column("terms", pa.array(sizes, pa.int32())),
            document_phrases,
            document_phrases.T.tocsr(),
            term_phrases,
            np.sort(fingerprints),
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
        """Rows of a document's whole noun phrases that are in its title."""
        cells = slice(*self.document_phrases.indptr[document : document + 2])
        wanted = _ALONE | _IN_TITLE
        rows, bits = self.document_phrases.indices[cells], self.document_phrases.data[cells]
        return rows[bits & wanted == wanted]

    def holds(self, fingerprint: int) -> bool:
        return find_rows(self.fingerprints, np.array([fingerprint], np.uint64))[0] != MISSING


def repeated(phrases: pa.Table) -> np.ndarray:
    """Whether each phrase is a whole noun phrase in two documents or more."""
    return np.maximum(phrases["alone"].to_numpy(), phrases["plain"].to_numpy()) >= 2


def _count_phrases(shards: Sequence[Shard], total: int) -> tuple[pa.Table, csr_array]:
    mentions, documents = _merge(shards, "mentions")
    hashes, keys, rows = number_by_hash(mentions["key"])
    flags = {name: mentions[name].to_numpy() for name in _FLAGS}

    def tally(weights: np.ndarray | None) -> np.ndarray:
        return np.bincount(rows, weights, minlength=len(hashes)).astype(np.int64)

    counts = {"documents": tally(None), "occurrences": tally(mentions["count"].to_numpy())}
    counts |= {name: tally(flag) for name, flag in flags.items()}
    kept = counts["alone"] + counts["plain"] > 0
    keys = keys.filter(kept)
    phrases = pa.table(
        {"hash": hashes[kept], "key": keys, "text": _commonest_spellings(shards, keys)}
        | {name: column[kept] for name, column in counts.items()}
    )

    cells = (_OCCURS + _ALONE * flags["alone"] + _IN_TITLE * flags["in_title"]).astype(np.int8)
    used = kept[rows]
    columns = (np.cumsum(kept) - 1)[rows[used]]
    return phrases, _matrix(cells[used], documents[used], columns, total, len(phrases))


def _commonest_spellings(shards: Sequence[Shard], keys: pa.Array) -> pa.Array:
    """Titles only break ties, since their capitals are not the phrase's own."""
    spellings = pa.concat_tables(shard.spellings for shard in shards)
    rows = pc.index_in(spellings["key"], keys)
    ranked = (
        spellings.append_column("row", rows)
        .filter(pc.is_valid(rows))
        .group_by(["row", "text"])
        .aggregate([("in_texts", "sum"), ("in_titles", "sum")])
        .sort_by(
            [("row", "ascending")]
            + [(name, "descending") for name in ("in_texts_sum", "in_titles_sum", "text")]
        )
    )
    _, firsts = np.unique(ranked["row"].to_numpy(), return_index=True)
    return ranked["text"].take(firsts).combine_chunks()


def _term_phrases(phrases: pa.Table, term_hashes: np.ndarray) -> csr_array:
    chosen = np.flatnonzero(repeated(phrases))
    stems = [dict.fromkeys(key.split()) for key in phrases["key"].take(chosen).to_pylist()]
    rows = np.repeat(chosen, np.fromiter(map(len, stems), np.int64))
    columns = find_rows(term_hashes, hashes_of(stem for own in stems for stem in own))
    known = columns != MISSING
    ones = np.ones(int(known.sum()), np.int8)
    return _matrix(ones, columns[known], rows[known], len(term_hashes), len(phrases))


def _merge(shards: Sequence[Shard], name: str) -> tuple[pa.Table, np.ndarray]:
    """One table of all the shards, and each row's document counted from the bank's first."""
    tables = [getattr(shard, name) for shard in shards]
    firsts = np.cumsum([0, *(len(shard.documents) for shard in shards[:-1])], dtype=np.int32)
    documents = [t["document"].to_numpy() + first for t, first in zip(tables, firsts, strict=True)]
    return pa.concat_tables(tables), np.concatenate(documents)


def _matrix(
    cells: np.ndarray, rows: np.ndarray, columns: np.ndarray, height: int, width: int
) -> csr_array:
    where = (rows.astype(np.int32), columns.astype(np.int32))
    return csr_array((cells, where), shape=(height, width))
