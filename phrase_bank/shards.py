"""What a bank keeps of its documents, unpruned. Everything else is derived from these."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.index.lookup import number_by_hash
from keyphrase_toolkit.runtime.progress import document_batches
from keyphrase_toolkit.runtime.workers import Workers
from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder, mapped_table
from phrase_bank.chunk_counts import ChunkCounts, start_counting
from phrase_bank.mining.mentions import Mentions
from phrase_bank.settings import BankSettings

SHARD_DOCUMENTS = 5000
SHARD_MENTIONS = 750_000

FLAGS = ("alone", "plain", "in_title", "has_name")
COUNTS = ("documents", "occurrences", *FLAGS)
# Bits of a mention's `value`.
OCCURS, ALONE, IN_TITLE = 1, 2, 4

_TABLES = ("documents", "vocabulary", "terms", "keys", "mentions", "spellings")
_FIRST_CONDENSED_VERSION = 3


@dataclass(frozen=True)
class Shard:
    """`vocabulary` and `keys` are sorted by hash, so shards merge without reading a string."""

    tables: Mapping[str, pa.Table]
    files: Mapping[str, Path] = field(default_factory=dict)

    @classmethod
    def of(cls, parts: Sequence[ChunkCounts]) -> Self:
        """With no parts, an empty one."""
        parts = parts or [ChunkCounts.of(Mentions([], []))]
        firsts = np.cumsum([0, *(len(part.documents) for part in parts[:-1])], dtype=np.int32)

        def joined(name: str) -> tuple[pa.Table, np.ndarray]:
            tables = [getattr(part, name) for part in parts]
            owners = [t["document"].to_numpy() + n for t, n in zip(tables, firsts, strict=True)]
            return pa.concat_tables(tables), np.concatenate(owners)

        tables = {"documents": pa.concat_tables(part.documents for part in parts)}
        tables |= _terms(*joined("terms")) | _phrases(*joined("mentions"))
        spellings = pa.concat_tables(part.spellings for part in parts)
        rows = pc.index_in(spellings["key"], tables["keys"]["key"].combine_chunks())
        tables["spellings"] = summed_spellings(spellings.set_column(0, "row", rows))
        return cls({name: table.combine_chunks() for name, table in tables.items()})

    @classmethod
    def read(cls, folder: SavedFolder, number: int) -> Self:
        if folder.manifest["format_version"] < _FIRST_CONDENSED_VERSION:
            return cls({name: folder.table(_name(number, name)) for name in ChunkCounts._fields})
        return cls._in_files({name: folder.file(_name(number, name)).resolve() for name in _TABLES})

    @classmethod
    def _in_files(cls, files: Mapping[str, Path]) -> Self:
        return cls({name: mapped_table(path) for name, path in files.items()}, files)

    @property
    def documents(self) -> pa.Table:
        return self.tables["documents"]

    def in_todays_format(self) -> Self:
        if "keys" in self.tables:
            return self
        return self.of([ChunkCounts(**self.tables)])

    def mapped(self, name: str) -> pa.Table:
        """Mapped anew, so that its pages leave this process when the table is dropped."""
        try:
            return mapped_table(self.files[name])
        except (KeyError, OSError):
            return self.tables[name]

    def write(self, folder: FolderWriter, number: int) -> None:
        for name in _TABLES:
            if name in self.files and self.files[name].exists():
                folder.adopt(_name(number, name), self.files[name])
            else:
                folder.table(_name(number, name), self.tables[name])

    def spilled(self, folder: Path, number: int) -> Self:
        writer = FolderWriter(folder)
        self.write(writer, number)
        return self._in_files({name: writer.path_of(_name(number, name)) for name in _TABLES})


def summed_spellings(spellings: pa.Table) -> pa.Table:
    """By `row`, its commonest first. Titles, with capitals of their own, only break ties."""
    counts = ["in_texts", "in_titles"]
    summed = spellings.group_by(["row", "text"], use_threads=False).aggregate(
        [(name, "sum") for name in counts]
    )
    columns = {"row": summed["row"], "text": summed["text"]}
    columns |= {name: summed[f"{name}_sum"].cast(pa.int32()) for name in counts}
    order = [("row", "ascending"), *((name, "descending") for name in (*counts, "text"))]
    return pa.table(columns).sort_by(order)


def _terms(terms: pa.Table, owners: np.ndarray) -> dict[str, pa.Table]:
    hashes, _, rows = number_by_hash(terms["term"])
    documents = np.bincount(rows, minlength=len(hashes)).astype(np.int32)
    return {
        "vocabulary": pa.table({"hash": hashes, "documents": documents}),
        "terms": _cells(owners, rows, terms["count"].to_numpy()),
    }


def _phrases(mentions: pa.Table, owners: np.ndarray) -> dict[str, pa.Table]:
    hashes, keys, rows = number_by_hash(mentions["key"])
    flags = {name: mentions[name].to_numpy() for name in FLAGS}
    weights = {"documents": None, "occurrences": mentions["count"].to_numpy(), **flags}
    counts = {n: np.bincount(rows, weights[n], len(hashes)).astype(np.int32) for n in COUNTS}
    bits = (OCCURS + ALONE * flags["alone"] + IN_TITLE * flags["in_title"]).astype(np.int8)
    return {
        "keys": pa.table({"hash": hashes, "key": keys} | counts),
        "mentions": _cells(owners, rows, bits),
    }


def _cells(owners: np.ndarray, rows: np.ndarray, values: np.ndarray) -> pa.Table:
    order = np.argsort(owners.astype(np.int64) << 32 | rows)
    return pa.table({"document": owners[order], "row": rows[order], "value": values[order]})


def _name(number: int, table: str) -> str:
    return f"shard-{number:05}-{table}"


_CHUNK = 250


def mined_shards(
    documents: Iterable[Document],
    settings: BankSettings,
    workers: Workers,
    done: Callable[[int], None],
) -> Iterator[tuple[Shard, bool]]:
    """Each with whether it is full. `done` hears of each chunk's size."""
    chunks = document_batches(documents, min(_CHUNK, SHARD_DOCUMENTS))
    sent = ([[d.id, d.title, d.text] for d in chunk] for chunk in chunks)
    parts: list[ChunkCounts] = []
    for packed in workers.map(partial(start_counting, settings), sent):
        parts.append(ChunkCounts.unpack(packed))
        done(len(parts[-1].documents))
        if _fill_a_shard(parts):
            yield Shard.of(parts), True
            parts = []
    if parts:
        yield Shard.of(parts), False


def _fill_a_shard(parts: list[ChunkCounts]) -> bool:
    return (
        sum(len(part.documents) for part in parts) >= SHARD_DOCUMENTS
        or sum(len(part.mentions) for part in parts) >= SHARD_MENTIONS
    )
