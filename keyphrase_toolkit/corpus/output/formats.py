"""The output formats by name, and the choice among them."""

from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO

from keyphrase_toolkit.core.errors import SettingError, spelled
from keyphrase_toolkit.core.settings import check_choice
from keyphrase_toolkit.corpus.output.layout import Labelled, Layout, Table
from keyphrase_toolkit.corpus.output.terminal import write_highlighted, write_tables
from keyphrase_toolkit.corpus.output.text import write_json_lines, write_rows
from keyphrase_toolkit.corpus.output.workbook import write_workbook

Writer = Callable[[Table, Iterable[Labelled], IO[bytes]], None]


def _lazy(module: str, function: str) -> Writer:
    """Return a writer whose module, and so its library, is imported when it is used."""
    return lambda *args: getattr(import_module(f"{__package__}.{module}"), function)(*args)


WRITERS: dict[str, Writer] = {
    "table": write_tables,
    "highlight": write_highlighted,
    "jsonl": write_json_lines,
    "csv": partial(write_rows, mark=","),
    "tsv": partial(write_rows, mark="\t"),
    "xlsx": write_workbook,
    "parquet": _lazy("parquet", "write_parquet"),
    "ris": _lazy("ris", "write_ris"),
    "bib": _lazy("bibtex", "write_bibtex"),
    "marcxml": _lazy("marc", "write_marcxml"),
}
_BINARY = ("xlsx", "parquet")
_FOR_READING = ("table", "highlight")
STREAMED = (*_FOR_READING, "jsonl", "csv", "tsv")
"""These write each record as it comes, and read the input no second time."""
_OF_RECORDS = ("ris", "bib", "marcxml")
_BY_SUFFIX = {f".{name}": name for name in WRITERS if name not in _FOR_READING}
_BY_SUFFIX |= {".txt": "table", ".xml": "marcxml"}
_SUFFIXES = ", ".join(_BY_SUFFIX)
_BY_SUFFIX |= {"": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".bibtex": "bib"}


def choose_format(name: str | None, path: Path | None, layout: Layout, *, terminal: bool) -> str:
    """Return the format named, or else the extension's, or else one for a terminal or a pipe."""
    if name is not None:
        name = "bib" if name.lower() == "bibtex" else check_choice("format", name, list(WRITERS))
    elif path is None:
        name = "table" if terminal and not layout.keeps else "jsonl"
    elif (suffix := Path(path.name.lower().removesuffix(".gz")).suffix) in _BY_SUFFIX:
        name = _BY_SUFFIX[suffix]
    else:
        raise SettingError(
            f"{path}: kptk does not write {suffix} files",
            f"End the name with one of {_SUFFIXES}, or give {spelled('format')}",
        )
    if name in _BINARY and path is None:
        raise SettingError(
            f"{name} is not text", f"Give {spelled('out')} a name that ends with .{name}"
        )
    if name in _FOR_READING and layout.keeps:
        raise SettingError(f"the {name} format has no columns to keep", "Write .csv or .xlsx")
    if name in _OF_RECORDS and layout.targets:
        raise SettingError(
            f"the {name} format has its own fields for phrases, and keeps all the others",
            f"Leave out {spelled('into' if layout.into else 'into_ids')}, or write .csv",
        )
    if layout.verbatim and not (layout.keeps or name in _OF_RECORDS):
        raise SettingError(
            f"{spelled('verbatim')} is for the input's cells, and none is kept",
            f"Give {spelled('keep_columns')} or {spelled('into')} too",
        )
    has_lists = name in (*_FOR_READING, "ris", "marcxml") or (
        name == "jsonl" and not layout.targets
    )
    if layout.separator and has_lists:
        raise SettingError(
            f"the {name} format does not join phrases",
            f"Leave out {spelled('separator')}, or write .csv",
        )
    return name
