"""The shards' counts of phrases merged, a range of hashes at a time, so that memory is bounded."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa

from keyphrase_toolkit.index.lookup import MISSING
from keyphrase_toolkit.index.sparse import bounds_of, largest
from keyphrase_toolkit.storage.scratch import Scratch
from phrase_bank.shards import COUNTS, Shard, summed_spellings

MOST_PHRASES = 4_000_000
"""Past this, each range of hashes keeps its share: the phrases that most documents have."""

_RANGES = 32


def count_phrases(shards: Sequence[Shard], scratch: Scratch) -> tuple[pa.Table, list[np.ndarray]]:
    """The phrase table, and for each shard its keys' rows in it, or `MISSING`."""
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
    """Where the ranges begin and end, in `keys` and in `spellings`."""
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
    """A slice of each shard's table, and their bounds. Copied, so one shard is mapped at a time."""
    slices = [
        shard.mapped(name).take(np.arange(start, end))
        for shard, (start, end) in zip(shards, edges, strict=True)
    ]
    return pa.concat_tables(slices).combine_chunks(), bounds_of(map(len, slices))
