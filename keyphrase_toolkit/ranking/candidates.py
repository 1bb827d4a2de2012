"""The table of a batch's candidate phrases, with a column for each feature."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from itertools import pairwise
from typing import Any, Self

import numpy as np

from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.ranking.registry import Registry

feature: Registry[Callable[["Candidates"], np.ndarray]] = Registry()
"""A feature computes one column of a table."""

_FIELDS = ("text", "key", "score", "present", "source", "spans", "term_id", "concept", "acronym")


class Candidates:
    """A row for each candidate, in the order of `owners`, which are the documents' numbers.

    `candidates[name]` is a column that a source gave, or else the feature of that name, which is
    computed when first asked for. So a costly feature is only paid for on the rows that are left.
    """

    def __init__(self, batch: Batch, owners: Sequence[int] | np.ndarray, **columns: Any) -> None:
        """A column is an array, a list of objects, or one value for all rows."""
        self.batch, self.owners = batch, np.asarray(owners, int)
        self.columns = {name: _column(cells, len(owners)) for name, cells in columns.items()}

    @classmethod
    def of_phrases(cls, batch: Batch, lists: Sequence[Sequence[Keyphrase]]) -> Self:
        phrases = [phrase for phrases in lists for phrase in phrases]
        columns: dict[str, Any] = {f: [getattr(p, f) for p in phrases] for f in _FIELDS}
        columns["score"] = np.array(columns["score"], float)
        columns["present"] = np.array(columns["present"], bool)
        return cls(batch, owners_of(lists), **columns)

    @classmethod
    def joined(cls, batch: Batch, tables: Iterable[Self]) -> Self:
        """Return all their rows. A column that only some have, and no feature computes, has 0."""
        tables = [table for table in tables if len(table)]
        if len(tables) < 2:
            return tables[0] if tables else cls(batch, [])
        owners = np.concatenate([table.owners for table in tables])
        names = dict.fromkeys(name for table in tables for name in table.columns)
        columns = {name: np.concatenate([t.get(name) for t in tables]) for name in names}
        return cls(batch, owners, **columns).take(np.argsort(owners, kind="stable"))

    def __len__(self) -> int:
        return len(self.owners)

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self.columns:
            variant = self.batch.variants.get(name, name)
            if variant in self.columns or (variant != name and variant in self.batch.variants):
                return self[variant]
            self.columns[name] = feature[variant](self)
        return self.columns[name]

    def get(self, name: str) -> np.ndarray:
        """Return a column, or zeros if only a source that is not there would have given it."""
        known = name in self.columns or name in feature or name in self.batch.variants
        return self[name] if known else np.zeros(len(self))

    def take(self, rows: np.ndarray | slice) -> Self:
        taken = type(self)(self.batch, self.owners[rows])
        taken.columns = {name: column[rows] for name, column in self.columns.items()}
        return taken

    def as_proposed(self) -> Self:
        """Return the table without its features, for a step that changes what they depend on."""
        computed = feature.keys() | self.batch.variants.keys()
        given = {name: cells for name, cells in self.columns.items() if name not in computed}
        return type(self)(self.batch, self.owners, **given)

    def with_columns(self, **columns: Any) -> Self:
        changed = type(self)(self.batch, self.owners, **columns)
        changed.columns = self.columns | changed.columns
        return changed

    def each(self, *names: str) -> Iterator[tuple[Any, ...]]:
        """Yield each row's analysed document, and its cells in these columns."""
        analyses = map(self.batch.analyses.__getitem__, self.owners.tolist())
        return zip(analyses, *(self[name].tolist() for name in names), strict=True)

    def by_document(self) -> list[slice]:
        """Return the rows of each document of the batch."""
        bounds = np.searchsorted(self.owners, np.arange(len(self.batch) + 1)).tolist()
        return [slice(*pair) for pair in pairwise(bounds)]

    def phrases(self) -> list[list[Keyphrase]]:
        phrases = [Keyphrase(*cells) for _, *cells in self.each(*_FIELDS)] if len(self) else []
        return [phrases[rows] for rows in self.by_document()]


def objects(cells: Iterable[Any]) -> np.ndarray:
    """Return a column of strings, lists or tuples."""
    return np.fromiter(cells, object)


def owners_of(lists: Sequence[Sized]) -> np.ndarray:
    """Return the number of the list that each item is in."""
    return np.repeat(np.arange(len(lists)), list(map(len, lists)))


def _column(cells: Any, size: int) -> np.ndarray:
    if isinstance(cells, np.ndarray):
        return cells
    if isinstance(cells, list):
        return objects(cells)
    return np.repeat(objects([cells]) if isinstance(cells, str | tuple) else cells, size)
