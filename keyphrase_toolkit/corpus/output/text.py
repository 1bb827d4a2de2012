"""JSON Lines, CSV and TSV."""

import csv
import io
import json
import re
from collections.abc import Iterable
from itertools import chain
from typing import IO, Any

from keyphrase_toolkit.core.keyphrase import LabelledDocument
from keyphrase_toolkit.core.printable import CONTROL, printable
from keyphrase_toolkit.corpus.output.layout import Labelled, Table, as_text, beside

_NEGATIVE_NUMBER = re.compile(r"-\d+([.,]\d+)?")


def write_json_lines(table: Table, results: Iterable[Labelled], out: IO[bytes]) -> None:
    lines = (
        (dict(zip(table.header, row, strict=True)) for row in table.rows(results))
        if table.layout.into
        else (_output_line(result, table.layout.keeps) for result in results)
    )
    for line in lines:
        text = json.dumps(line, ensure_ascii=False, default=str)
        write_text(CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", text) + "\n", out)


def write_rows(table: Table, results: Iterable[Labelled], out: IO[bytes], *, mark: str) -> None:
    # A file keeps the input's cells exactly, but a pipe may end at a terminal.
    is_file = out.seekable() and not out.isatty()
    clean = printable if not table.layout.keeps else str if is_file else printable_lines
    for row in chain([table.header], table.rows(results)):
        write_text(_line_of((never_a_formula(clean(as_text(cell))) for cell in row), mark), out)


def looks_like_a_formula(cell: str) -> bool:
    return cell.lstrip().startswith(("=", "+", "-", "@"))


def never_a_formula(cell: str) -> str:
    is_risky = looks_like_a_formula(cell) and not _NEGATIVE_NUMBER.fullmatch(cell)
    return f"'{cell}" if is_risky else cell


def without_formula_guard(cell: str) -> str:
    """Return a cell as it was before `write_rows` made it safe for a spreadsheet."""
    return cell[1:] if cell.startswith("'") and looks_like_a_formula(cell[1:]) else cell


def _output_line(result: Labelled, keep_columns: bool) -> dict[str, Any]:
    record, phrases = result
    line = LabelledDocument(record.document, tuple(phrases)).to_dict()
    if not keep_columns:
        return line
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
