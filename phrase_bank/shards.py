"""What a bank keeps of its documents, unpruned. Everything else is derived from these.

Workers count the terms and phrases of a chunk of documents, and a shard condenses the counts.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from keyphrase_toolkit.core.document import Document, fingerprint
from keyphrase_toolkit.index.lookup import number_by_hash
from keyphrase_toolkit.runtime.garbage import collector_paused
from keyphrase_toolkit.runtime.progress import document_batches, grouped_batches
from keyphrase_toolkit.runtime.workers import Workers
from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder, mapped_table
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.grammar.base import WordClass
from keyphrase_toolkit.text.kept import KeptAnalyses
from keyphrase_toolkit.text.languages import Language
from phrase_bank.mining.definitions import definitions_table
from phrase_bank.mining.mentions import Mentions
from phrase_bank.mining.tagger import NoTagger
from phrase_bank.settings import BankSettings

SHARD_DOCUMENTS = 5000
SHARD_MENTIONS = 750_000
_CHUNK = 250

FLAGS = ("alone", "plain", "in_title", "has_name")
COUNTS = ("documents", "occurrences", *FLAGS)
# Bits of a mention's `value`.
OCCURS, ALONE, IN_TITLE = 1, 2, 4

_TABLES = ("documents", "vocabulary", "terms", "keys", "mentions", "spellings", "definitions")
_FIRST_CONDENSED_VERSION = 3
_UNCONDENSED_TABLES = ("documents", "terms", "mentions", "spellings")


class ChunkCounts(NamedTuple):
    """`document` counts from the chunk's first. Format versions 1 and 2 stored the first four."""

    documents: pa.Table
    terms: pa.Table
    mentions: pa.Table
    spellings: pa.Table
    definitions: pa.Table | None = None

    @classmethod
    def of(cls, mentions: Mentions) -> Self:
        return cls(
            _documents(mentions),
            _term_counts(mentions),
            _mentions(mentions),
            _spellings(mentions),
            definitions_table(mentions.analyses),
        )

    @classmethod
    def unpack(cls, packed: Sequence[bytes]) -> Self:
        return cls(*(pa.ipc.open_stream(table).read_all() for table in packed))

    def pack(self) -> list[bytes]:
        return list(map(_as_bytes, self))


def start_counting(kept: KeptAnalyses | None = None) -> Callable[[list[Any]], list[bytes]]:
    """Return the work of one worker: from settings with ids, titles and texts to packed counts."""

    @collector_paused()
    def count(chunk: list[Any]) -> list[bytes]:
        settings, rows = chunk
        tagger = BankSettings(**settings).tagger()
        documents = [Document(text, title=title, id=id) for id, title, text in rows]
        analyses = [Analysis.of(document, tagger.language) for document in documents]
        if kept:
            kept.add(analyses)
        return ChunkCounts.of(Mentions(analyses, tagger)).pack()

    return count


def _documents(mentions: Mentions) -> pa.Table:
    documents = [analysis.document for analysis in mentions.analyses]
    columns = {
        name: pa.array([getattr(document, name) for document in documents], pa.large_string())
        for name in ("id", "title", "text")
    }
    return pa.table(columns | {"fingerprint": pa.array(map(fingerprint, documents), pa.uint64())})


def _term_counts(mentions: Mentions) -> pa.Table:
    terms = [analysis.terms for analysis in mentions.analyses]
    columns = {
        "document": np.repeat(np.arange(len(terms), dtype=np.int32), list(map(len, terms))),
        "term": pa.array(list(chain.from_iterable(terms)), pa.string()).dictionary_encode(),
        "count": np.fromiter(chain.from_iterable(counts.values() for counts in terms), np.int32),
    }
    return pa.table(columns)


def _mentions(mentions: Mentions) -> pa.Table:
    names = mentions.letters == ord(WordClass.NAME)
    # A title's capitals prove little, so it counts only if the text lacks the phrase.
    in_text = np.repeat(mentions.total(~mentions.titled) > 0, mentions.count)
    nameless = (mentions.inside(names) == 0) & ~(mentions.titled & in_text)
    columns = {
        "document": mentions.owner.astype(np.int32),
        "key": pa.DictionaryArray.from_arrays(mentions.key, mentions.distinct_keys),
        "count": mentions.count.astype(np.int32),
        "alone": mentions.alone > 0,
        "plain": mentions.plain > 0,
        "in_title": mentions.titled[mentions.firsts],
        "has_name": mentions.total(nameless) == 0,
    }
    return pa.table(columns)


def _spellings(mentions: Mentions) -> pa.Table:
    columns = {
        "key": mentions.distinct_keys.take(np.repeat(mentions.key, mentions.count)),
        "text": mentions.spellings(),
        "in_texts": (~mentions.titled).astype(np.int32),
        "in_titles": mentions.titled.astype(np.int32),
    }
    return pa.table(columns)


def _as_bytes(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue().to_pybytes()


@dataclass(frozen=True)
class Shard:
    """`vocabulary` and `keys` are sorted by hash, so shards merge without reading a string."""

    tables: Mapping[str, pa.Table]
    files: Mapping[str, Path] = field(default_factory=dict)

    @classmethod
    def of(cls, parts: Sequence[ChunkCounts]) -> Self:
        """Condense the counts of some chunks, or of none."""
        parts = parts or [ChunkCounts.of(Mentions([], NoTagger(None)))]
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
        if parts[0].definitions is not None:
            definitions, owners = joined("definitions")
            tables["definitions"] = definitions.set_column(0, "document", [owners])
        return cls({name: table.combine_chunks() for name, table in tables.items()})

    @classmethod
    def mined(cls, documents: Iterable[Document], settings: BankSettings) -> Self:
        """Make one of some documents, in this process."""
        count, chunks = start_counting(), document_batches(documents, _CHUNK)
        return cls.of([ChunkCounts.unpack(count(_as_work(settings, chunk))) for chunk in chunks])

    @classmethod
    def read(cls, folder: SavedFolder, number: int) -> Self:
        if folder.manifest["format_version"] < _FIRST_CONDENSED_VERSION:
            return cls({name: folder.table(_name(number, name)) for name in _UNCONDENSED_TABLES})
        # A shard of an earlier release has no definitions.
        names = (
            _TABLES if _name(number, "definitions") in folder.manifest["files"] else _TABLES[:-1]
        )
        return cls._in_files({name: folder.file(_name(number, name)).resolve() for name in names})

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

    def with_definitions(self, language: Language) -> Self:
        """Find the definitions in the stored texts, if the shard was written without them."""
        if "definitions" in self.tables:
            return self
        rows = self.mapped("documents").select(["id", "title", "text"]).to_pylist()
        found = definitions_table(Analysis.of(Document(**row), language) for row in rows)
        return type(self)({**self.tables, "definitions": found}, self.files)

    def mapped(self, name: str) -> pa.Table:
        """Map a table anew, so that its pages leave this process when the table is dropped."""
        try:
            return mapped_table(self.files[name])
        except (KeyError, OSError):
            return self.tables[name]

    def write(self, folder: FolderWriter, number: int) -> None:
        for name in filter(self.tables.__contains__, _TABLES):
            if name in self.files and self.files[name].exists():
                folder.adopt(_name(number, name), self.files[name])
            else:
                folder.table(_name(number, name), self.tables[name])

    def spilled(self, writer: FolderWriter, number: int) -> Self:
        self.write(writer, number)
        return self._in_files({name: writer.path_of(_name(number, name)) for name in self.tables})


def summed_spellings(spellings: pa.Table) -> pa.Table:
    """Sum each `row`'s spellings, commonest first. Titles, with their capitals, only break ties."""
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


def mined_shards(
    documents: Iterable[tuple[BankSettings, Document]],
    workers: Workers,
    done: Callable[[int], None],
    kept: KeptAnalyses | None = None,
) -> Iterator[tuple[str, Shard, bool]]:
    """Yield each shard after its language, and whether it is full. `done` hears of each chunk."""
    codes: deque[str] = deque()

    def chunks() -> Iterator[list[Any]]:
        for settings, chunk in grouped_batches(documents, min(_CHUNK, SHARD_DOCUMENTS)):
            codes.append(settings.language)
            yield _as_work(settings, chunk)

    parts: dict[str, list[ChunkCounts]] = defaultdict(list)
    start = partial(start_counting, kept if workers.in_this_process else None)
    for packed in workers.map(start, chunks()):
        code = codes.popleft()
        parts[code].append(ChunkCounts.unpack(packed))
        done(len(parts[code][-1].documents))
        if _fill_a_shard(parts[code]):
            yield code, Shard.of(parts.pop(code)), True
    for code, rest in parts.items():
        yield code, Shard.of(rest), False


def _as_work(settings: BankSettings, chunk: list[Document]) -> list[Any]:
    return [asdict(settings), [[str(d.id), d.title, d.text] for d in chunk]]


def _fill_a_shard(parts: list[ChunkCounts]) -> bool:
    return (
        sum(len(part.documents) for part in parts) >= SHARD_DOCUMENTS
        or sum(len(part.mentions) for part in parts) >= SHARD_MENTIONS
    )
