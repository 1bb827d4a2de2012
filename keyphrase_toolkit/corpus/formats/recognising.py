"""The format of input whose name does not tell it."""

import re
from itertools import islice
from typing import IO, TextIO

from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats import FORMATS, JSON, JSON_LINES, PLAIN_TEXT, TABLE, Format
from keyphrase_toolkit.corpus.formats.delimited import find_header
from keyphrase_toolkit.corpus.formats.entries import ROWS_ABOVE_HEADER, parsing
from keyphrase_toolkit.corpus.limits import check_zip

# The opening lines of a database's export, with blank ones left out.
_EXPORTS = {
    ".ris": re.compile(r"TY  - \w+\s*\n\w\w  -|PMID- \d+\s*\n[A-Z]|FN .*\s*\nVR "),
    ".bib": re.compile(r"(?:%.*\n)*\s*@\w+\s*\{[^\n=]*,\s*[\w-]+\s*=|(?:%.*\n)*@(?i:string)\{"),
}
_HTML = re.compile(r"(?i)\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[\s>])")
_JSON = re.compile(r"\s*(?:\[\s*)?\{|\s*\[\s*\]\s*\Z")


def by_signature(stream: IO[bytes]) -> Format | None:
    start = stream.read(5)
    if start.startswith(b"PK\x03\x04"):
        with parsing("a zip archive"):
            word = any(member.filename.startswith("word/") for member in check_zip(stream))
        return FORMATS[".docx" if word else ".xlsx"]
    return {b"%PDF-": FORMATS[".pdf"], b"PAR1\x15": FORMATS[".parquet"]}.get(start)


def by_content(stream: TextIO, named: Columns, *, called_text: bool) -> Format:
    """A file that is `called_text` is prose unless it clearly is an export."""
    starts = iter(lambda: stream.readline(100_000), "")
    top = [line for line in islice(starts, ROWS_ABOVE_HEADER) if line.strip()]
    opening = "".join(top)
    for suffix, pattern in _EXPORTS.items():
        if pattern.match(opening):
            return FORMATS[suffix]
    if called_text:
        header = top[0].strip().replace('"', "").split("\t") if top[1:] else []
        return TABLE if named.roles_among(header) > 1 else PLAIN_TEXT
    if not top:
        return JSON_LINES
    if _JSON.match(opening):
        return JSON
    if _HTML.match(opening):
        return FORMATS[".html"]
    return TABLE if _is_table(top, named) else PLAIN_TEXT


def _is_table(top: list[str], named: Columns) -> bool:
    line, _, header = find_header(top, named)
    # Prose may have a line "Abstract", or "text" between commas, so one known name is not enough.
    if named != Columns() or named.roles_among(header) > 1:
        return True
    looks_like_header = line == 1 and len(top) > 1 and all(len(cell) < 30 for cell in header)
    return looks_like_header and bool(
        named.roles_among(header) and (header[1:] or header == ["text"])
    )
