"""Labelled documents as JSON Lines, as a spreadsheet's rows, or as tables for a terminal."""

import csv
import json
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TextIO

from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.core.keyphrase import LabelledDocument
from keyphrase_toolkit.core.printable import CONTROL, printable
from keyphrase_toolkit.core.settings import check_choice

Writer = Callable[[Iterable[LabelledDocument], TextIO], None]


def write_json_lines(results: Iterable[LabelledDocument], out: TextIO) -> None:
    for result in results:
        line = json.dumps(result.to_dict(), ensure_ascii=False)
        out.write(CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", line) + "\n")


def write_rows(results: Iterable[LabelledDocument], out: TextIO, *, separator: str) -> None:
    writer = csv.writer(out, delimiter=separator, lineterminator="\n")
    writer.writerow(["id", "present_keyphrases", "absent_keyphrases"])
    for result in results:
        lists = ("; ".join(p.text for p in kind) for kind in (result.present, result.absent))
        writer.writerow(_never_a_formula(printable(cell)) for cell in (result.id, *lists))


def write_tables(results: Iterable[LabelledDocument], out: TextIO) -> None:
    for result in results:
        document = result.document
        heading = " ".join(printable(document.title or document.text[:200]).split())
        heading = heading if len(heading) <= 80 else heading[:79] + "…"
        out.write(f"{printable(result.id)}  {heading}".rstrip() + "\n")
        width = max((len(phrase.text) for phrase in result.keyphrases), default=0)
        for phrase in result.keyphrases:
            kind = "present" if phrase.present else f"absent ({phrase.source})"
            out.write(f"  {phrase.score:.2f}  {printable(phrase.text):{width}}  {kind}\n")
        out.write("\n" if result.keyphrases else "  (no keyphrases)\n\n")


WRITERS: dict[str, Writer] = {
    "table": write_tables,
    "jsonl": write_json_lines,
    "csv": partial(write_rows, separator=","),
    "tsv": partial(write_rows, separator="\t"),
}
_FORMAT_BY_SUFFIX = {"": "jsonl", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"} | {
    ".csv": "csv",
    ".tsv": "tsv",
    ".txt": "table",
}


def choose_writer(format_name: str | None, path: Path | None, *, terminal: bool) -> Writer:
    """The format named; else that of the file's extension; else what suits a terminal or a pipe."""
    if format_name is not None:
        return WRITERS[check_choice("format", format_name, list(WRITERS))]
    if path is None:
        return WRITERS["table" if terminal else "jsonl"]
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in _FORMAT_BY_SUFFIX:
        raise SettingError(
            f"{path}: kptk does not write {suffix} files",
            "End the name with .jsonl, .csv, .tsv or .txt, or choose a format with --format",
        )
    return WRITERS[_FORMAT_BY_SUFFIX[suffix]]


def _never_a_formula(cell: str) -> str:
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def without_formula_guard(cell: str) -> str:
    """A cell as it was before `write_rows` made it safe for a spreadsheet."""
    return cell[1:] if _never_a_formula(cell[1:]) == cell else cell
