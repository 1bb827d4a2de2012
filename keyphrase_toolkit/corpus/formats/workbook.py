"""Excel workbooks: every sheet that holds records."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, closing
from datetime import datetime, time
from itertools import chain, islice, repeat
from typing import IO, Any, NamedTuple

import openpyxl

from keyphrase_toolkit.core.errors import CorpusError, KptkWarning
from keyphrase_toolkit.corpus.cells import SPREADSHEET_ERRORS
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import (
    ROWS_ABOVE_HEADER,
    Entries,
    PlacedError,
    parsing,
)
from keyphrase_toolkit.corpus.formats.office import transitional
from keyphrase_toolkit.corpus.limits import check_zip
from keyphrase_toolkit.corpus.names import distinct

# A format such as 000 or "T-"0000, which shows a number as an id.
_ID_FORMAT = re.compile(r'(?:"([A-Za-z#_-]*)")?(0+)')
# A formula with no value. One whose value is the empty text is marked t="str".
_UNCALCULATED = re.compile(
    rb'<c r="([A-Z]+\d+)"(?:(?![^>]* t="str")[^>]*><f\b[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?'
    rb"|[^>]*><f\b[^<]*(?:</f>)?)</c>"
)
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")

# It warns of each style and extension that it would lose on saving, and kptk only reads.
warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.")


class _Table(NamedTuple):
    sheet: Any
    header_row: int
    header: list[str]
    roles: int


def read_workbook(stream: IO[bytes], named: Columns) -> Entries:
    with parsing("an Excel workbook"), ExitStack() as stack:
        check_zip(stream)
        stream = stack.enter_context(transitional(stream))
        if cell := _uncalculated_cell(stream):
            message = f"formulas such as the one in {cell} have no stored value, and give no text"
            yield "", KptkWarning(f"{message}. Open the workbook in Excel and save it again.")
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            tables = [table for sheet in book.worksheets if (table := _table_in(sheet, named))]
            chosen = _with_records(tables, named)
            if left := [table.sheet.title for table in tables if table not in chosen]:
                yield "", KptkWarning(f"left out the sheet(s) {left}: hidden, or other columns.")
            for table in chosen:
                yield from _records(table, named)


def _uncalculated_cell(stream: IO[bytes]) -> str:
    """Return the address of a formula that a program wrote and no spreadsheet has calculated."""
    with zipfile.ZipFile(stream) as archive:
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                with archive.open(name) as sheet:
                    window = b""
                    while chunk := sheet.read(1 << 20):
                        window = window[-10_000:] + chunk
                        if b"<f" in window and (cell := _UNCALCULATED.search(window)):
                            return cell[1].decode()
    return ""


def _table_in(sheet: Any, named: Columns) -> _Table | None:
    """Find a sheet's header: the row with the most known columns."""
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut the sheet short
    top = [(number, _as_header(row)) for number, row in islice(_rows(sheet), ROWS_ABOVE_HEADER)]
    if not top:
        return None
    number, header = max(
        top, key=lambda row: (named.roles_among(row[1]), sum(map(bool, row[1])) > 1, -row[0])
    )
    return _Table(sheet, number, header, named.roles_among(header))


def _with_records(tables: list[_Table], named: Columns) -> list[_Table]:
    """Return the sheet with the best header and those like it, but no cover sheet."""
    shown = [table for table in tables if table.sheet.sheet_state == "visible"]
    if not shown:
        return []
    best = max(shown, key=lambda table: (bool(named.text_among(table.header)), table.roles))
    text = named.text_among(best.header)
    alike = [
        table
        for table in shown
        if table is best
        or table.header == best.header
        or (text and named.text_among(table.header) == text)
        or (table.roles > 1 and named.text_among(table.header))
    ]
    for table in alike:
        try:
            named.check_header(table.header)
        except CorpusError as error:
            raise PlacedError(f"sheet {table.sheet.title!r}", error.cause, error.remedy) from error
    return alike


def _records(table: _Table, named: Columns) -> Entries:
    names = distinct(table.header)
    read = [name for name in names if named.has_role_for(name)]
    errors = []
    for number, row in _rows(table.sheet):
        if number <= table.header_row or _as_header(row) == table.header:
            continue
        if len(row) > len(names):  # a column with no header
            names = distinct(table.header + [""] * (len(row) - len(table.header)))
        cells = dict(zip(names, chain(row, repeat(None)), strict=False))
        yield f"sheet {table.sheet.title!r}, row {number}", cells
        errors += [(number, name) for name in read if cells.get(name) in SPREADSHEET_ERRORS]
    if errors:
        first = f"sheet {table.sheet.title!r}, row {errors[0][0]}, column {errors[0][1]!r}"
        message = f"{len(errors):,} cell(s) with an error such as #N/A are read as empty: {first}."
        yield "", KptkWarning(message)


def _rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    """Yield the rows that hold something, each up to its last filled cell."""
    for number, cells in enumerate(sheet.iter_rows(), start=1):
        row = [_value(cell) for cell in cells]
        while row and (row[-1] is None or (isinstance(row[-1], str) and not row[-1].strip())):
            row.pop()
        if row:
            yield number, row


def _as_header(row: list[Any]) -> list[str]:
    return ["" if value is None else str(value).strip() for value in row]


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        return _ESCAPED_CONTROL.sub(lambda code: chr(int(code[1], 16)), value)
    if (
        isinstance(value, datetime)
        and value.time() == time()
        and "h" not in cell.number_format.lower()
    ):
        return value.date()
    if type(value) is float and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    if type(value) is int and value >= 0:
        shown = _ID_FORMAT.fullmatch(cell.number_format)
        if shown and shown[0] != "0":
            return (shown[1] or "") + str(value).zfill(len(shown[2]))
    return value
