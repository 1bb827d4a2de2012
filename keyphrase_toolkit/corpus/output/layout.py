"""Which columns a table of results has, and what goes in them."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from keyphrase_toolkit.core.errors import SettingError, spelled
from keyphrase_toolkit.core.keyphrase import Keyphrase, LabelledDocument
from keyphrase_toolkit.corpus.cells import cell_phrases
from keyphrase_toolkit.corpus.columns import Record, as_record
from keyphrase_toolkit.corpus.names import is_dublin_core

Labelled = tuple[Record, Sequence[Keyphrase]]

ID_COLUMNS = {"present_keyphrases": "present_term_ids", "absent_keyphrases": "absent_term_ids"}
"""Each new column of phrases, with that of their ids in a vocabulary."""


@dataclass(frozen=True)
class Layout:
    """The options that say which records get phrases, and where these go."""

    separator: str | None = None
    keep_columns: bool = False
    into: str | None = None
    """The input's column that takes the phrases, in place of two new ones."""
    only_unlabelled: bool = False

    def __post_init__(self) -> None:
        for option, value in ((spelled("separator"), self.separator), (spelled("into"), self.into)):
            if value == "":
                raise SettingError(
                    f"{option} is empty", f"Give it some text, or leave out {option}"
                )

    @property
    def keeps(self) -> bool:
        return self.keep_columns or self.into is not None

    def wants(self, record: Record) -> bool:
        """Whether the record is to be labelled."""
        if not self.only_unlabelled:
            return True
        cells = (value for name, value in record.cells.items() if _same_name(name, self.into))
        return not (record.document.keyphrases or any(map(cell_phrases, cells)))


class Table:
    """One row for each record. `records` is read again whenever a format needs to look ahead."""

    def __init__(
        self, layout: Layout, records: Iterable[Record] = (), *, term_ids: bool = False
    ) -> None:
        self.layout, self._records, self._term_ids = layout, records, term_ids
        names = (name for record in records for name in record.cells) if layout.keeps else ["id"]
        self._kept = list(dict.fromkeys(names))
        self.into = self._column_named(layout.into) if layout.into else None
        self._separator = layout.separator or ("||" if is_dublin_core(self.into or "") else "; ")
        cells = (record.cells.get(self.into) for record in records) if self.into else ()
        self._holds_lists = any(isinstance(cell, list) for cell in cells)
        # An earlier run's ids get the prefix in any case, or they would pass for these phrases'.
        every = beside(self._kept, [*ID_COLUMNS, *ID_COLUMNS.values()])
        self.header = self._kept if self.into else every if term_ids else every[: -len(ID_COLUMNS)]

    def rows(self, results: Iterable[Labelled]) -> Iterator[list[Any]]:
        for record, phrases in results:
            cells = record.cells if self.layout.keeps else {"id": record.document.id}
            if self.into:
                cells = {**cells, self.into: self._added(cells.get(self.into), phrases)}
            lists = () if self.into else self._lists(phrases)
            yield [*map(cells.get, self._kept), *map(self._separator.join, lists)]

    def rows_with_no_phrases(self) -> Iterator[list[Any]]:
        return self.rows((record, ()) for record in self._records)

    def _lists(self, phrases: Sequence[Keyphrase]) -> Iterator[list[str]]:
        """Yield the new columns' items. Among the ids, a phrase that is no term leaves a gap."""
        kinds = [[p for p in phrases if p.present == kind] for kind in (True, False)]
        yield from ([phrase.text for phrase in kind] for kind in kinds)
        for kind in kinds if self._term_ids else ():
            ids = [phrase.term_id or "" for phrase in kind]
            yield ids if any(ids) else []

    def _column_named(self, wanted: str) -> str:
        found = [name for name in self._kept if _same_name(name, wanted)]
        if wanted in found or not self._kept:
            return wanted
        if len(found) == 1:
            return found[0]
        raise SettingError(
            f"the input has no column {wanted!r}; found {str(self._kept[:30])[1:-1]}",
            f"Give one of those to {spelled('into')}, "
            f"or use {spelled('keep_columns')} to get new ones",
        )

    def _added(self, cell: Any, phrases: Sequence[Keyphrase]) -> Any:
        """Return the cell with the phrases that it lacks added at its end."""
        held = {phrase.casefold() for phrase in cell_phrases(cell)}
        new = [phrase.text for phrase in phrases if phrase.text.casefold() not in held]
        if self._holds_lists:
            return [*(cell if isinstance(cell, list) else cell_phrases(cell)), *new]
        return self._separator.join([as_text(cell), *new] if held else new) if new else cell


def beside(inputs: Sequence[str], new: Sequence[str]) -> list[str]:
    """Join two lists of column names. An input's name that a new one would hide gets a prefix."""
    names: list[str] = []
    for name in inputs:
        renamed = name
        while renamed in new or (renamed != name and renamed in (*inputs, *names)):
            renamed = f"input_{renamed}"
        names.append(renamed)
    return [*names, *new]


def as_text(value: Any) -> str:
    """Return a cell of any type as text."""
    if isinstance(value, list | tuple | Mapping):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)


def with_no_columns(results: Iterable[LabelledDocument]) -> Iterator[Labelled]:
    """Pair each result's phrases with a record made from its document."""
    return ((as_record(result.document), result.keyphrases) for result in results)


def _same_name(name: str, wanted: str | None) -> bool:
    return wanted is not None and name.strip().casefold() == wanted.strip().casefold()
