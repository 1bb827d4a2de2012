"""JSON Lines, CSV and TSV."""

import csv
import io
import json
import re
import warnings
from collections.abc import Iterable
from itertools import chain
from typing import IO, Any

from keyphrase_toolkit.core.errors import KptkWarning, spelled
from keyphrase_toolkit.core.keyphrase import LabelledDocument
from keyphrase_toolkit.core.printable import CONTROL, printable
from keyphrase_toolkit.corpus.output.layout import (
    FILE_COLUMN,
    Labelled,
    Table,
    as_text,
    beside,
    language_column,
)

_NEGATIVE_NUMBER = re.compile(r"-\d+([.,]\d+)?")


def write_json_lines(table: Table, results: Iterable[Labelled], out: IO[bytes]) -> None:
    lines = (
        (dict(zip(table.header, row, strict=True)) for row in table.rows(results))
        if table.targets
        else (_output_line(result, table.layout.keeps) for result in results)
    )
    for line in lines:
        text = json.dumps(line, ensure_ascii=False, default=str)
        write_text(CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", text) + "\n", out)


def write_rows(table: Table, results: Iterable[Labelled], out: IO[bytes], *, mark: str) -> None:
    clean = printable if not table.layout.keeps else str if is_file(out) else printable_lines
    rows = ((table.row(record, phrases), table.input_cells(record)) for record, phrases in results)
    has_warned = False
    for row, inputs in chain([(table.header, table.input_cells(None))], rows):
        cells = [clean(as_text(cell)) for cell in row]
        for column, (cell, original) in enumerate(zip(cells, inputs, strict=True)):
            if not looks_like_a_formula(cell) or _NEGATIVE_NUMBER.fullmatch(cell):
                continue
            # With phrases added, a cell is still the input's if the input gave its first sign.
            start = clean(as_text(original)).strip()
            is_inputs = bool(start) and cell.lstrip().startswith(start)
            if is_inputs and table.layout.verbatim:
                continue
            cells[column] = f"'{cell}"
            if is_inputs and not has_warned:
                has_warned = True
                _warn_of_guard(cell, table.header[column])
        write_text(_line_of(cells, mark), out)


def _warn_of_guard(cell: str, column: str) -> None:
    warnings.warn(
        f"cells of the input such as {cell[:40]!r} under {column[:40]!r} get an apostrophe in "
        "front, so that a spreadsheet does not run them as formulas. If the file is to be "
        f"imported again, {spelled('verbatim', True)} leaves them as they are.",
        KptkWarning,
        stacklevel=1,
    )


def is_file(out: IO[bytes]) -> bool:
    """Whether `out` may keep the input's control characters. A pipe may end at a terminal."""
    return out.seekable() and not out.isatty()


def looks_like_a_formula(cell: str) -> bool:
    return cell.lstrip().startswith(("=", "+", "-", "@"))


def without_formula_guard(cell: str) -> str:
    """Return a cell as it was before `write_rows` made it safe for a spreadsheet."""
    return cell[1:] if cell.startswith("'") and looks_like_a_formula(cell[1:]) else cell


def _output_line(result: Labelled, keep_columns: bool) -> dict[str, Any]:
    record, phrases = result
    line = LabelledDocument(record.document, tuple(phrases), record.language).to_dict()
    if record.file:
        line[FILE_COLUMN] = record.file
    if not keep_columns:
        return line
    if "language" in record.cells:
        line = {language_column(record.cells) if n == "language" else n: line[n] for n in line}
    cells = {n: v for n, v in record.cells.items() if (n, as_text(v)) != ("id", line["id"])}
    return line | dict(zip(beside(list(cells), list(line)), cells.values(), strict=False))


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.replace("\r\n", "\n").split("\n")))


def _line_of(cells: Iterable[str], mark: str) -> str:
    line = io.StringIO()
    # With CRLF as its line end, the library quotes a cell that holds either character.
    csv.writer(line, delimiter=mark).writerow(cells)
    return line.getvalue().removesuffix("\r\n") + "\n"


def write_text(text: str, out: IO[bytes]) -> None:
    out.write(text.encode(errors="replace"))
