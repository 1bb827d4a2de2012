"""The format of input whose name does not tell it."""

from itertools import islice
from typing import IO, TextIO

from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats import JSON, JSON_LINES, PLAIN_TEXT, TABLE, Format
from keyphrase_toolkit.corpus.formats.delimited import ROWS_ABOVE_HEADER, find_header


def by_signature(stream: IO[bytes]) -> Format | None:
    return None


def by_content(stream: TextIO, named: Columns, *, called_text: bool) -> Format:
    """A file that is `called_text` is prose unless it clearly is a database's export."""
    starts = iter(lambda: stream.readline(100_000), "")
    top = [line for line in islice(starts, ROWS_ABOVE_HEADER) if line.strip()]
    if called_text:
        return PLAIN_TEXT
    if not top:
        return JSON_LINES
    if top[0].lstrip().startswith(("{", "[{")):
        return JSON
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
