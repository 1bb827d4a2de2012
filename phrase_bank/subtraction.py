"""A shard less some of its documents, equal to one that never had them.

A shard keeps only the sums of some counts, so the documents that leave are mined again, and their
counts are subtracted. If that gives other counts than were stored, those that stay are mined again.
"""

from contextlib import suppress

import numpy as np
import pyarrow as pa

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.index.lookup import MISSING, find_rows
from phrase_bank.settings import BankSettings
from phrase_bank.shards import Shard, summed_spellings

_USES = ("in_texts", "in_titles")


class _MinedOtherwiseError(Exception):
    """The shard was mined by another release, or with another tagger."""


def without(shard: Shard, leaving: np.ndarray, settings: BankSettings) -> Shard:
    """`leaving` has a flag for each of the shard's documents."""

    def mined(chosen: np.ndarray) -> Shard:
        rows = shard.mapped("documents").select(["id", "title", "text"]).filter(chosen)
        return Shard.mined((Document(**row) for row in rows.to_pylist()), settings)

    # One with no definitions is of an earlier release, which found other phrases.
    if "definitions" in shard.tables and 2 * leaving.sum() < len(leaving):
        with suppress(_MinedOtherwiseError):
            return _difference(shard, mined(leaving), leaving)
    return mined(~leaving)


def _difference(shard: Shard, part: Shard, leaving: np.ndarray) -> Shard:
    tables = {
        "documents": shard.mapped("documents").filter(~leaving),
        "definitions": _of_documents(shard.mapped("definitions"), ~leaving),
    }
    for sums, cells in (("vocabulary", "terms"), ("keys", "mentions")):
        whole, stored = shard.mapped(sums), shard.mapped(cells)
        places = find_rows(whole["hash"].to_numpy(), part.tables[sums]["hash"].to_numpy())
        found = _renumbered(part.tables[cells], "row", places)
        if MISSING in places or not found.equals(_of_documents(stored, leaving)):
            raise _MinedOtherwiseError
        rest = _less_counts(whole, part.tables[sums], places)
        in_use = rest["documents"].to_numpy() > 0
        numbers = np.cumsum(in_use) - 1
        tables[sums] = rest.filter(in_use)
        tables[cells] = _renumbered(_of_documents(stored, ~leaving), "row", numbers)
        if sums == "keys":
            spellings = _renumbered(part.tables["spellings"], "row", places)
            rest = _less_spellings(shard.mapped("spellings"), spellings)
            tables["spellings"] = _renumbered(rest, "row", numbers)
    return Shard({name: table.combine_chunks() for name, table in tables.items()})


def _less_counts(whole: pa.Table, part: pa.Table, places: np.ndarray) -> pa.Table:
    counts = {n: whole[n].to_numpy().copy() for n in whole.column_names if n not in ("hash", "key")}
    for name, column in counts.items():
        column[places] -= part[name].to_numpy()
        whole = _with_column(whole, name, column)
    if any((c < 0).any() or c[counts["documents"] == 0].any() for c in counts.values()):
        raise _MinedOtherwiseError
    return whole


def _less_spellings(whole: pa.Table, part: pa.Table) -> pa.Table:
    for name in _USES:
        part = _with_column(part, name, -part[name].to_numpy())
    rest = summed_spellings(pa.concat_tables([whole, part]))
    uses = np.array([rest[name].to_numpy() for name in _USES])
    if (uses < 0).any():
        raise _MinedOtherwiseError
    return rest.filter(uses.any(axis=0))


def _of_documents(table: pa.Table, chosen: np.ndarray) -> pa.Table:
    """Return the rows of some documents, which are numbered anew."""
    rows = table.filter(chosen[table["document"].to_numpy()])
    return _renumbered(rows, "document", np.cumsum(chosen) - 1)


def _renumbered(table: pa.Table, name: str, numbers: np.ndarray) -> pa.Table:
    return _with_column(table, name, numbers.astype(np.int32)[table[name].to_numpy()])


def _with_column(table: pa.Table, name: str, values: np.ndarray) -> pa.Table:
    return table.set_column(table.column_names.index(name), name, [values])
