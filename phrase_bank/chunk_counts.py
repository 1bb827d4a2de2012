"""A chunk of documents' terms and phrases. Workers count, and a shard condenses the counts."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa

from keyphrase_toolkit.core.document import Document, fingerprint
from keyphrase_toolkit.runtime.garbage import collector_paused
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.grammar.base import WordClass
from phrase_bank.mining.mentions import Mentions
from phrase_bank.mining.miner import word_classes
from phrase_bank.settings import BankSettings


class ChunkCounts(NamedTuple):
    """`document` counts from the chunk's first. Format versions 1 and 2 stored just these."""

    documents: pa.Table
    terms: pa.Table
    mentions: pa.Table
    spellings: pa.Table

    @classmethod
    def of(cls, mentions: Mentions) -> Self:
        return cls(
            _documents(mentions), _terms(mentions), _mentions(mentions), _spellings(mentions)
        )

    @classmethod
    def unpack(cls, packed: Sequence[bytes]) -> Self:
        return cls(*(pa.ipc.open_stream(table).read_all() for table in packed))

    def pack(self) -> list[bytes]:
        return list(map(_as_bytes, self))


def start_counting(settings: BankSettings) -> Callable[[list[list[str]]], list[bytes]]:
    """The work of one worker: from ids, titles and texts to packed counts."""
    tagger = settings.tagger()

    @collector_paused()
    def count(chunk: list[list[str]]) -> list[bytes]:
        documents = [Document(text, title=title, id=id) for id, title, text in chunk]
        analyses = [Analysis.of(document, tagger.language) for document in documents]
        return ChunkCounts.of(Mentions(analyses, word_classes(analyses, tagger))).pack()

    return count


def _documents(mentions: Mentions) -> pa.Table:
    documents = [analysis.document for analysis in mentions.analyses]
    columns = {
        name: pa.array([getattr(document, name) for document in documents], pa.large_string())
        for name in ("id", "title", "text")
    }
    return pa.table(columns | {"fingerprint": pa.array(map(fingerprint, documents), pa.uint64())})


def _terms(mentions: Mentions) -> pa.Table:
    terms = [analysis.terms for analysis in mentions.analyses]
    columns = {
        "document": np.repeat(np.arange(len(terms), dtype=np.int32), list(map(len, terms))),
        "term": pa.array(list(chain.from_iterable(terms)), pa.string()).dictionary_encode(),
        "count": np.fromiter(chain.from_iterable(counts.values() for counts in terms), np.int32),
    }
    return pa.table(columns)


def _mentions(mentions: Mentions) -> pa.Table:
    names = np.frombuffer("".join(mentions.classes).encode(), np.uint8) == ord(WordClass.NAME)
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
    forms, extents = (
        mentions.forms,
        zip(mentions.starts.tolist(), mentions.ends.tolist(), strict=True),
    )
    texts = [mentions.analyses[0].language.join(forms[start:end]) for start, end in extents]
    columns = {
        "key": mentions.distinct_keys.take(np.repeat(mentions.key, mentions.count)),
        "text": pa.array(texts, pa.string()),
        "in_texts": (~mentions.titled).astype(np.int32),
        "in_titles": mentions.titled.astype(np.int32),
    }
    return pa.table(columns)


def _as_bytes(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue().to_pybytes()
