"""What a bank keeps of its documents, unpruned. Everything else is derived from these."""

from collections import Counter
from dataclasses import dataclass, fields
from typing import Any, Self

import pyarrow as pa

from keyphrase_toolkit.core.document import fingerprint
from keyphrase_toolkit.engine.storage import FolderWriter, SavedFolder
from phrase_bank.mining.miner import MinedDocument, MinedPhrase
from phrase_bank.mining.tagger import WordClass

SHARD_DOCUMENTS = 5000

_REPEATED_STRING = pa.dictionary(pa.int32(), pa.string())
_SCHEMAS = {
    "documents": pa.schema(
        {
            "id": pa.large_string(),
            "title": pa.large_string(),
            "text": pa.large_string(),
            "fingerprint": pa.uint64(),
        }
    ),
    "terms": pa.schema({"document": pa.int32(), "term": _REPEATED_STRING, "count": pa.int32()}),
    "mentions": pa.schema(
        {
            "document": pa.int32(),
            "key": _REPEATED_STRING,
            "count": pa.int32(),
            "alone": pa.bool_(),
            "plain": pa.bool_(),
            "in_title": pa.bool_(),
            "has_name": pa.bool_(),
        }
    ),
    "spellings": pa.schema(
        {"key": pa.string(), "text": pa.string(), "in_texts": pa.int32(), "in_titles": pa.int32()}
    ),
}


@dataclass(frozen=True)
class Shard:
    """`document` columns count from the shard's own first document."""

    documents: pa.Table
    terms: pa.Table
    mentions: pa.Table
    spellings: pa.Table

    @classmethod
    def read(cls, folder: SavedFolder, number: int) -> Self:
        return cls(**{name: folder.table(f"shard-{number:05}-{name}") for name in _SCHEMAS})

    def write(self, folder: FolderWriter, number: int) -> None:
        for table in fields(self):
            folder.table(f"shard-{number:05}-{table.name}", getattr(self, table.name))


class ShardBuilder:
    def __init__(self) -> None:
        self._rows: dict[str, list[tuple[Any, ...]]] = {name: [] for name in _SCHEMAS}
        self._in_texts: Counter[tuple[str, str]] = Counter()
        self._in_titles: Counter[tuple[str, str]] = Counter()

    def __len__(self) -> int:
        return len(self._rows["documents"])

    @property
    def is_full(self) -> bool:
        return len(self) >= SHARD_DOCUMENTS or len(self._rows["mentions"]) > 150 * SHARD_DOCUMENTS

    def add(self, mined: MinedDocument) -> None:
        number, document = len(self), mined.document
        self._rows["documents"].append(
            (document.id, document.title, document.text, fingerprint(document))
        )
        self._rows["terms"] += [(number, term, count) for term, count in mined.terms.items()]
        for key, phrase in mined.phrases.items():
            self._rows["mentions"].append(
                (
                    number,
                    key,
                    len(phrase.occurrences),
                    phrase.alone > 0,
                    phrase.plain > 0,
                    mined.in_title(phrase.occurrences[0]),
                    _has_name(mined, phrase),
                )
            )
            for occurrence in phrase.occurrences:
                counts = self._in_titles if mined.in_title(occurrence) else self._in_texts
                counts[key, mined.spelling(occurrence)] += 1

    def finish(self) -> Shard:
        self._rows["spellings"] = [
            (*spelling, self._in_texts[spelling], self._in_titles[spelling])
            for spelling in self._in_texts | self._in_titles
        ]
        return Shard(**{name: _table(self._rows[name], _SCHEMAS[name]) for name in _SCHEMAS})


def _has_name(mined: MinedDocument, phrase: MinedPhrase) -> bool:
    """Whether it holds a proper name or a code each time that it occurs in the text."""
    in_text = [o for o in phrase.occurrences if not mined.in_title(o)] or phrase.occurrences
    return all(WordClass.NAME in mined.classes[start:end] for start, end in in_text)


def _table(rows: list[tuple[Any, ...]], schema: pa.Schema) -> pa.Table:
    columns = [pa.array([row[i] for row in rows], type) for i, type in enumerate(schema.types)]
    return pa.table(columns, schema=schema)
