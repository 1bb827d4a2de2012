"""The output formats by name, and the choice among them."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import IO

from keyphrase_toolkit.core.errors import SettingError, spelled
from keyphrase_toolkit.core.settings import check_choice
from keyphrase_toolkit.corpus.output.layout import Labelled, Layout, Table
from keyphrase_toolkit.corpus.output.terminal import write_highlighted, write_tables
from keyphrase_toolkit.corpus.output.text import write_json_lines, write_rows
from keyphrase_toolkit.corpus.output.workbook import write_workbook

Writer = Callable[[Table, Iterable[Labelled], IO[bytes]], None]


def _write_parquet(table: Table, results: Iterable[Labelled], out: IO[bytes]) -> None:
    from keyphrase_toolkit.corpus.output.parquet import write_parquet  # pyarrow is slow to import

    write_parquet(table, results, out)


WRITERS: dict[str, Writer] = {
    "table": write_tables,
    "highlight": write_highlighted,
    "jsonl": write_json_lines,
    "csv": partial(write_rows, mark=","),
    "tsv": partial(write_rows, mark="\t"),
    "xlsx": write_workbook,
    "parquet": _write_parquet,
}
_BINARY = ("xlsx", "parquet")
_FOR_READING = ("table", "highlight")
_BY_SUFFIX = {"": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".txt": "table"} | {
    f".{name}": name for name in WRITERS if name not in _FOR_READING
}


def choose_format(name: str | None, path: Path | None, layout: Layout, *, terminal: bool) -> str:
    """Return the format named, or else the extension's, or else one for a terminal or a pipe."""
    if name is not None:
        name = check_choice("format", name, list(WRITERS))
    elif path is None:
        name = "table" if terminal and not layout.keeps else "jsonl"
    elif (suffix := Path(path.name.lower().removesuffix(".gz")).suffix) in _BY_SUFFIX:
        name = _BY_SUFFIX[suffix]
    else:
        raise SettingError(
            f"{path}: kptk does not write {suffix} files",
            "End the name with .jsonl, .csv, .tsv, .xlsx, .parquet or .txt, "
            f"or give {spelled('format')}",
        )
    if name in _BINARY and path is None:
        raise SettingError(
            f"{name} is not text", f"Give {spelled('out')} a name that ends with .{name}"
        )
    if name in _FOR_READING and layout.keeps:
        raise SettingError(f"the {name} format has no columns to keep", "Write .csv or .xlsx")
    if layout.separator and (name in _FOR_READING or (name == "jsonl" and not layout.into)):
        raise SettingError(
            f"the {name} format does not join phrases",
            f"Leave out {spelled('separator')}, or write .csv",
        )
    return name
