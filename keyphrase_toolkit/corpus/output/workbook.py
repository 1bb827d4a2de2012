"""Excel workbooks."""

import math
import tempfile
from collections.abc import Iterable
from datetime import date, datetime
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import IO, Any

from keyphrase_toolkit.core.errors import StorageError, first_line, spelled
from keyphrase_toolkit.corpus.output.layout import Labelled, Table, as_text
from keyphrase_toolkit.corpus.output.text import looks_like_a_formula

_MAX_ROWS, _MAX_COLUMNS, _LONGEST_CELL = 1_048_576, 16_384, 32_767
# Excel keeps 15 digits of a number, and has no dates before 1900.
_LARGEST_NUMBER, _FIRST_YEAR = 10**15, 1900
_OTHER_FORMATS = "Write .csv, .jsonl or .parquet"


def check_fits(table: Table) -> None:
    """Raise if the table is too large for Excel, which would cut it. This needs no labelling."""
    if len(table.header) > _MAX_COLUMNS:
        raise StorageError(f"an Excel sheet holds {_MAX_COLUMNS:,} columns", _OTHER_FORMATS)
    for number, row in enumerate(table.rows_with_no_phrases(), start=1):
        _check_row(table.header, number, row)


def write_workbook(table: Table, results: Iterable[Labelled], out: IO[bytes]) -> None:
    write_sheet(table.header, table.rows(results), out)


def write_sheet(header: list[str], rows: Iterable[list[Any]], out: IO[bytes]) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    packed = _OpenBuffer()
    with tempfile.TemporaryDirectory(prefix="kptk-") as folder:
        book = Workbook(packed, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same bytes at any time
        sheet = _Sheet(book, len(header))
        try:
            for number, row in enumerate(chain([header], rows)):
                _check_row(header, number, row)
                for column, value in enumerate(row):
                    sheet.put(number, column, value)
        finally:
            try:
                book.close()
            except FileCreateError as error:
                reason = first_line(error.args[0])
                raise StorageError(
                    f"{Path(folder).parent}: the workbook's parts cannot be written: {reason}",
                    "Make room there, or set TMPDIR to a folder on a disk with room",
                ) from None
    out.write(packed.getbuffer())


class _OpenBuffer(BytesIO):
    """Stays open: after a fault, XlsxWriter's zip file writes its end whenever it is collected."""

    def close(self) -> None:
        pass


class _Sheet:
    def __init__(self, book: Any, columns: int) -> None:
        self._sheet = book.add_worksheet("keyphrases")
        self._sheet.freeze_panes(1, 0)
        self._sheet.set_column(0, max(columns - 1, 0), 30)
        self._heading = book.add_format({"bold": True, "quote_prefix": True})
        self._guarded = book.add_format({"quote_prefix": True})  # stays text when it is edited
        self._day = book.add_format({"num_format": "yyyy-mm-dd"})
        self._moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})

    def put(self, row: int, column: int, value: Any) -> None:
        if isinstance(value, bool):
            self._sheet.write_boolean(row, column, value)
        elif isinstance(value, int | float) and math.isfinite(value % 1) and _is_exact(value):
            self._sheet.write_number(row, column, value)
        elif isinstance(value, date) and value.year > _FIRST_YEAR and not _has_zone(value):
            is_day = not isinstance(value, datetime) or value.time() == datetime.min.time()
            self._sheet.write_datetime(row, column, value, self._day if is_day else self._moment)
        elif text := as_text(value).encode(errors="replace").decode():
            guard = self._guarded if looks_like_a_formula(text) else None
            # The library would write such a text as its own markup.
            text += " " * (text.startswith("<r>") and text.endswith("</r>"))
            self._sheet.write_string(row, column, text, guard if row else self._heading)


def _is_exact(number: float) -> bool:
    return abs(number) < _LARGEST_NUMBER or isinstance(number, float)


def _has_zone(moment: date) -> bool:
    return getattr(moment, "tzinfo", None) is not None


def _check_row(header: list[str], number: int, row: list[Any]) -> None:
    if number >= _MAX_ROWS:
        raise StorageError(f"an Excel sheet holds {_MAX_ROWS - 1:,} records", _OTHER_FORMATS)
    for name, value in zip(header, row, strict=True):
        if len(as_text(value)) >= _LONGEST_CELL:
            raise StorageError(
                f"record {number:,} has {len(as_text(value)):,} characters under {name[:40]!r}, "
                "which is more than an Excel cell holds",
                f"{_OTHER_FORMATS}, or leave out {spelled('keep_columns')}",
            )
