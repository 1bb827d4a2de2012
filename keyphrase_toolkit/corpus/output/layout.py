"""Which columns a table of results has, and what goes in them."""

import json
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from difflib import get_close_matches
from typing import Any

from keyphrase_toolkit.core.errors import KptkWarning, SettingError, spelled
from keyphrase_toolkit.core.keyphrase import Keyphrase, LabelledDocument
from keyphrase_toolkit.corpus.cells import cell_phrases
from keyphrase_toolkit.corpus.columns import Record, as_record
from keyphrase_toolkit.corpus.names import is_dublin_core
from keyphrase_toolkit.corpus.reading import Corpus
from keyphrase_toolkit.text.concepts import phrase_concept, with_capitals

Labelled = tuple[Record, Sequence[Keyphrase]]

ID_COLUMNS = {"present_keyphrases": "present_term_ids", "absent_keyphrases": "absent_term_ids"}
"""Each new column of phrases, with that of their ids in a vocabulary."""
FILE_COLUMN = "source_file"
_LANGUAGE_COLUMN = "language"


@dataclass(frozen=True)
class Layout:
    """The options that say which records get phrases, and where these go."""

    separator: str | None = None
    keep_columns: bool = False
    into: str | None = None
    """The column that takes the phrases, in place of the usual two."""
    only_unlabelled: bool = False
    into_ids: str | None = None
    """The column that takes the ids of a vocabulary's terms, in place of the usual ones."""
    verbatim: bool = False
    """Whether the input's cells go to CSV and TSV with no guard against formulas."""

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if value == "":
                option = spelled(name)
                raise SettingError(
                    f"{option} is empty", f"Give it some text, or leave out {option}"
                )
        if self.into and _same_name(self.into, self.into_ids):
            raise SettingError(
                f"{spelled('into')} and {spelled('into_ids')} name one column", "Give each its own"
            )

    @property
    def targets(self) -> list[str]:
        """The columns that the user has named for phrases and ids."""
        return [name for name in (self.into, self.into_ids) if name]

    @property
    def keeps(self) -> bool:
        return self.keep_columns or bool(self.targets)

    def wants(self, record: Record) -> bool:
        """Whether the record is to be labelled."""
        if not self.only_unlabelled:
            return True
        cells = (v for n, v in record.cells.items() for t in self.targets if _same_name(n, t))
        return not (record.document.keyphrases or any(map(cell_phrases, cells)))


class Table:
    """One row for each record. `records` is read again whenever a format needs to look ahead.

    `corpus` is where they come from, for the formats that copy its files.
    """

    def __init__(
        self,
        layout: Layout,
        records: Iterable[Record] = (),
        *,
        term_ids: bool = False,
        corpus: Corpus | None = None,
    ) -> None:
        if layout.into_ids and not term_ids:
            raise SettingError(
                f"{spelled('into_ids')} writes the ids of a vocabulary's terms",
                f"Give {spelled('vocabulary')} too",
            )
        self.layout, self.corpus, self._records, self._term_ids = layout, corpus, records, term_ids
        names = (name for record in records for name in record.cells) if layout.keeps else ["id"]
        self._kept = list(dict.fromkeys(names))
        self.targets: dict[str, Callable[[Keyphrase], str | None]] = {}
        """Each column that the user has named, with what it takes of a phrase."""
        if layout.into:
            self.targets[self._column_named(layout.into)] = lambda phrase: phrase.text
        if layout.into_ids:
            self.targets[self._column_named(layout.into_ids)] = lambda phrase: phrase.term_id
        self._of_lists = {
            name
            for name in self.targets
            if any(isinstance(record.cells.get(name), list) for record in records)
        }
        # An earlier run's ids get the prefix in any case, or they would pass for these phrases'.
        self._last = [FILE_COLUMN] if corpus and len(corpus.files()) > 1 else []
        self._last.append(language_column(self._kept))
        every = beside(self._kept, [*ID_COLUMNS, *ID_COLUMNS.values(), *self._last])
        self.header = [name for name in every if term_ids or name not in ID_COLUMNS.values()]
        if self.targets:
            self.header = list(dict.fromkeys([*self._kept, *self.targets]))

    def rows(self, results: Iterable[Labelled]) -> Iterator[list[Any]]:
        return (self.row(record, phrases) for record, phrases in results)

    def row(self, record: Record, phrases: Sequence[Keyphrase]) -> list[Any]:
        phrases = as_headings(record, phrases)
        if self.targets:
            added = {name: self._added(name, record, phrases) for name in self.targets}
            return list(map({**record.cells, **added}.get, self.header))
        cells = record.cells if self.layout.keeps else {"id": record.document.id}
        lists = map(self._separator("").join, self._lists(phrases))
        last = [record.file, record.language][-len(self._last) :]
        return [*map(cells.get, self._kept), *lists, *last]

    def rows_with_no_phrases(self) -> Iterator[list[Any]]:
        return self.rows((record, ()) for record in self._records)

    def input_cells(self, record: Record | None) -> list[Any]:
        """Return what the input has in each column of a row, or of the header; else None."""
        names = self._kept if self.layout.keeps else []
        cells = names if record is None else list(map(record.cells.get, names))
        return [*cells, *[None] * (len(self.header) - len(cells))]

    def _lists(self, phrases: Sequence[Keyphrase]) -> Iterator[list[str]]:
        """Yield the new columns' items. Among the ids, a phrase that is no term leaves a gap."""
        kinds = [[p for p in phrases if p.present == kind] for kind in (True, False)]
        yield from ([phrase.text for phrase in kind] for kind in kinds)
        for kind in kinds if self._term_ids else ():
            ids = [phrase.term_id or "" for phrase in kind]
            yield ids if any(ids) else []

    def _separator(self, column: str) -> str:
        return self.layout.separator or ("||" if is_dublin_core(column) else "; ")

    def _column_named(self, wanted: str) -> str:
        """Return the input's column of this name in any case, or else the name for a new one."""
        found = [name for name in self._kept if _same_name(name, wanted)]
        if wanted in found or len(found) == 1:
            return wanted if wanted in found else found[0]
        if found:
            raise SettingError(
                f"the columns {str(found)[1:-1]} could each be {wanted!r}", "Give the exact name"
            )
        for similar in get_close_matches(wanted, self._kept, n=1, cutoff=0.75):
            message = f"{wanted!r} is a new column. The input has one called {similar!r}."
            warnings.warn(message, KptkWarning, stacklevel=1)
        return wanted

    def _added(self, column: str, record: Record, phrases: Sequence[Keyphrase]) -> Any:
        """Return the record's cell, with the phrases or ids that it lacks added at its end."""
        cell = record.cells.get(column)
        held = {item.casefold() for item in cell_phrases(cell)}
        items = dict.fromkeys(map(self.targets[column], phrases))
        if record.language not in ("", "en"):  # it may hold a phrase in another form
            held |= {phrase_concept(item, record.language).casefold() for item in held}
        new = [item for item in items if item and item.casefold() not in held]
        if column in self._of_lists:
            return [*(cell if isinstance(cell, list) else cell_phrases(cell)), *new]
        return self._separator(column).join([as_text(cell), *new] if held else new) if new else cell


def heading(phrase: Keyphrase, language: str) -> str:
    """Return a phrase as a table shows it: outside English, in its dictionary form."""
    if language == "en" or phrase.term_id or not phrase.concept:
        return phrase.text
    # A concept with no capitals of its own takes those of names and acronyms from the text.
    return (
        with_capitals(phrase.concept, phrase.text) if phrase.concept.islower() else phrase.concept
    )


def as_headings(record: Record, phrases: Sequence[Keyphrase]) -> Sequence[Keyphrase]:
    """Return the phrases with the `text` that a table shows."""
    if record.language in ("", "en"):
        return phrases
    return [replace(phrase, text=heading(phrase, record.language)) for phrase in phrases]


def language_column(inputs: Iterable[object]) -> str:
    """Return the name for the language used. An input's own column of languages keeps its name."""
    is_taken = any(_same_name(str(name), _LANGUAGE_COLUMN) for name in inputs)
    return f"keyphrase_{_LANGUAGE_COLUMN}" if is_taken else _LANGUAGE_COLUMN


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
    for result in results:
        record = as_record(result.document)
        record.language = result.language
        yield record, result.keyphrases


def _same_name(name: str, wanted: str | None) -> bool:
    return wanted is not None and name.strip().casefold() == wanted.strip().casefold()
