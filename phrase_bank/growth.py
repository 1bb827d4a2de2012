"""From new documents to new shards, in as many workers as are asked for."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.engine.progress import document_batches
from keyphrase_toolkit.engine.workers import Workers
from phrase_bank import shards
from phrase_bank.settings import BankSettings
from phrase_bank.shards import Shard
from phrase_bank.tally import Tally, start_tallying

_CHUNK = 250


def mined_shards(
    documents: Iterable[Document],
    settings: BankSettings,
    workers: Workers,
    done: Callable[[int], None],
) -> Iterator[tuple[Shard, bool]]:
    """Each with whether it is full. `done` hears of each chunk's size."""
    chunks = document_batches(documents, min(_CHUNK, shards.SHARD_DOCUMENTS))
    sent = ([[d.id, d.title, d.text] for d in chunk] for chunk in chunks)
    parts: list[Tally] = []
    for packed in workers.map(partial(start_tallying, settings), sent):
        parts.append(Tally.unpack(packed))
        done(len(parts[-1].documents))
        if _fill_a_shard(parts):
            yield Shard.of(parts), True
            parts = []
    if parts:
        yield Shard.of(parts), False


def _fill_a_shard(parts: list[Tally]) -> bool:
    return (
        sum(len(part.documents) for part in parts) >= shards.SHARD_DOCUMENTS
        or sum(len(part.mentions) for part in parts) >= shards.SHARD_MENTIONS
    )
