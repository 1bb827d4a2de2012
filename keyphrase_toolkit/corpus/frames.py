"""The rows of pandas and Hugging Face tables. Neither library is a dependency."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import repeat
from typing import Any

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.corpus.names import distinct


def is_a(value: object, library: str, *kinds: str) -> bool:
    """Return whether a value is of one of a library's classes, without importing it."""
    return isinstance(value, tuple(getattr(sys.modules.get(library), kind, ()) for kind in kinds))


def is_frame(value: object) -> bool:
    return is_a(value, "pandas", "DataFrame", "Series") or is_a(value, "datasets", "Dataset")


@dataclass(frozen=True)
class Frame:
    table: Any

    def rows(self) -> Iterator[tuple[Any, str]]:
        """Return each row with the id that the index gives it, or else ""."""
        if is_a(self.table, "datasets", "Dataset"):
            return zip(_dataset_rows(self.table), repeat(""))
        series = is_a(self.table, "pandas", "Series")
        rows = _series_rows(self.table) if series else _data_frame_rows(self.table)
        return zip(rows, _index_labels(self.table.index), strict=False)


def _data_frame_rows(frame: Any) -> Iterator[dict[str, Any]]:
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(levels) if levels else frame
    names = distinct([str(name) for name in frame.columns])
    for row in frame.itertuples(index=False, name=None):
        yield dict(zip(names, map(_plain, row), strict=True))


def _series_rows(series: Any) -> Iterator[Any]:
    for value in series:
        yield value if isinstance(value, Document | Mapping) else {"text": _plain(value)}


def _index_labels(index: Any) -> Iterator[str]:
    """Return the index as ids, unless it only numbers the rows or has repeats."""
    numbered = index.name is None and index.inferred_type == "integer"
    return repeat("") if numbered or not index.is_unique else map(str, index)


def _plain(value: Any) -> Any:
    """Convert to Python's types, with None for each of pandas' missing values."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list):
        return [part for part in map(_plain, value) if part is not None]
    return None if sys.modules["pandas"].isna(value) is True else value


def _dataset_rows(dataset: Any) -> Iterator[dict[str, Any]]:
    """Yield each row, with lists of `ClassLabel`s as their names."""
    inner: dict[str, Any] = {
        name: getattr(kind, "feature", None) for name, kind in dataset.features.items()
    }
    classes = {name: kind for name, kind in inner.items() if is_a(kind, "datasets", "ClassLabel")}
    for row in dataset.with_format(None):
        yield row | {
            name: [kind.names[number] for number in row[name] or () if number >= 0]
            for name, kind in classes.items()
        }
