"""A table as a file."""

import csv
import io
import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import IO, Any

from keyphrase_toolkit.analysis.tables import Table
from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.core.printable import printable
from keyphrase_toolkit.corpus.output.text import looks_like_a_formula, write_text
from keyphrase_toolkit.corpus.output.workbook import write_sheet
from keyphrase_toolkit.corpus.predictions import PredictionSource
from keyphrase_toolkit.corpus.reading import Corpus
from keyphrase_toolkit.storage.folder import check_not_stored

Writer = Callable[[Table, IO[bytes]], None]


def table_writer(path: Path) -> Writer:
    """Return the writer for a name's extension. Standard output, "-", gets CSV."""
    suffix = ".csv" if str(path) == "-" else Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in _WRITERS:
        raise SettingError(
            f"{path}: the name does not say which kind of table to write",
            f"End it with one of {', '.join(_WRITERS)}",
        )
    return _WRITERS[suffix]


def check_outputs(outputs: Sequence[Path], predictions: PredictionSource, corpus: Corpus) -> None:
    """Raise if writing one of the files would lose an input or another of them."""
    given = Path(predictions) if isinstance(predictions, str | Path) else None
    for number, path in enumerate(outputs):
        is_given = given and path.exists() and given.exists() and given.samefile(path)
        is_inside = given and given.resolve() in path.resolve().parents and path.exists()
        if corpus.reads(path) or is_given or is_inside:
            raise SettingError(f"{path} is both input and output", "Write to another name")
        if any(path.resolve() == other.resolve() for other in outputs[:number]):
            raise SettingError(f"{path} is named for two outputs", "Give each its own name")
        check_not_stored(path)


def _write_delimited(table: Table, out: IO[bytes], *, mark: str) -> None:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=mark, lineterminator="\n")
    writer.writerow(table.columns)
    writer.writerows(map(_guarded, row.values()) for row in table)
    write_text(text.getvalue(), out)


def _guarded(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    return "'" * looks_like_a_formula(printable(cell)) + printable(cell)


def _write_workbook(table: Table, out: IO[bytes]) -> None:
    write_sheet(table.columns, (list(row.values()) for row in table), out)


def _write_parquet(table: Table, out: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def column(name: str) -> Any:
        cells = [row[name] for row in table]
        if cells and not isinstance(cells[0], str):
            return cells
        return pa.array([cell.encode(errors="replace") for cell in cells], pa.string())

    pq.write_table(pa.table({name: column(name) for name in table.columns}), out)


def _write_json_lines(table: Table, out: IO[bytes]) -> None:
    for row in table:
        write_text(json.dumps(row, ensure_ascii=False) + "\n", out)


_WRITERS: dict[str, Writer] = {
    ".csv": partial(_write_delimited, mark=","),
    ".tsv": partial(_write_delimited, mark="\t"),
    ".xlsx": _write_workbook,
    ".parquet": _write_parquet,
    ".jsonl": _write_json_lines,
}
