"""Annif's corpora: a text and its subjects' URIs on each line, or subjects beside text files."""

import re
from collections.abc import Container
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import (
    Entries,
    Objects,
    lines,
    with_columns_checked,
)

_URIS = re.compile(r"\s*(?:<[^\s<>]+>\s*)*")
_SUBJECT = re.compile(r"<([^\s<>]+)>(?:\s+([^\t]+))?")


def read_corpus_file(stream: TextIO, named: Columns) -> Entries:
    return with_columns_checked(_records(stream), named)


def _records(stream: TextIO) -> Objects:
    for number, line in enumerate(lines(stream), start=1):
        text, *others = map(_unquoted, line.lstrip("\ufeff").rstrip("\r\n").split("\t"))
        if line.strip() and others and _URIS.fullmatch(others[0]):
            yield f"line {number}", {"text": text, "subject_uris": others[0]}
        elif line.strip():
            cause = "the line is not a text, a tab and URIs in angle brackets"
            yield f"line {number}", CorpusError(cause, "Mend it, or give the table a header")


def _unquoted(cell: str) -> str:
    """Undo a spreadsheet's quoting. Annif has none, so any other quote is text."""
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*+"', cell) else cell


def subject_file(text_file: Path, present: Container[Path]) -> Path | None:
    """Return the .tsv or .key file that lists a text file's subjects, if there is one."""
    # A .tsv file may be a table of documents, and a .key file a presentation or a secret.
    for suffix, opening in ((".tsv", rb"\s*(?:<[^\s<>]+>|\Z)"), (".key", rb"(?!PK|-----)[^\0]*\Z")):
        if (path := text_file.with_suffix(suffix)) in present:
            with suppress(OSError), path.open("rb") as stream:
                if re.match(opening, stream.read(1000).removeprefix(b"\xef\xbb\xbf")):
                    return path
    return None


def read_subjects(stream: TextIO) -> tuple[str, ...]:
    """Return the label on each line of a subject file, or the URI where there is no label."""
    listed = filter(None, map(str.strip, lines(stream)))
    return tuple((s[2] or s[1]) if (s := _SUBJECT.match(line)) else line for line in listed)
