"""CSV and TSV, with any of the usual separators."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice, repeat
from typing import TextIO

from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import ROWS_ABOVE_HEADER, Entries, PlacedError, lines
from keyphrase_toolkit.corpus.limits import LONGEST_RECORD
from keyphrase_toolkit.corpus.names import distinct

_SEPARATORS = ",;\t|"
_LINES_READ_TWICE = 1_000_000


def read_table(stream: TextIO, named: Columns) -> Entries:
    """Yield each row. The header is the row with the most known columns."""
    return _table(stream, named, ROWS_ABOVE_HEADER)


def follow_table(stream: TextIO, named: Columns) -> Entries:
    """Read a table that `opens_with_header`, and no line before its row is asked for."""
    return _table(stream, named, 1)


def opens_with_header(start: TextIO, named: Columns) -> bool:
    """Tabs do not count, since only a whole TSV file shows what its quotes mean."""
    line, separator, header = find_header(list(islice(lines(start), ROWS_ABOVE_HEADER)), named)
    return line == 1 and separator != "\t" and named.roles_among(header) > 0


def _table(stream: TextIO, named: Columns, searched: int) -> Entries:
    unread = lines(stream)
    top = list(islice(unread, searched))
    if not "".join(top).strip():
        return
    header_line, separator, header = find_header(top, named)
    named.check_header(header)
    names = distinct(header)
    text: Iterator[str] = chain(top, unread)
    quoted = True
    if separator == "\t":
        quoted = _quotes_are_sound(text, header_line)
        stream.seek(0)
        text = lines(stream)
    after_broken_quote = False
    for line, row in _rows(text, header_line, separator, quoted):
        place = f"line {line}"
        if isinstance(row, CorpusError):
            after_broken_quote = True
            yield place, row
        # A table copied from Markdown may still end in its fence.
        elif "".join(row).strip() in ("", "```") or _repeats(header, row):
            continue
        # After a broken quote, a short row is more likely the rest of that cell than a record.
        elif "".join(row[len(header) :]).strip() or (after_broken_quote and len(row) < len(header)):
            cause = f"the row has {len(row)} cells but the header has {len(header)}"
            remedy = f"Put double quotes around each cell that holds {separator!r} or a line break"
            yield place, CorpusError(cause, remedy)
        else:
            after_broken_quote = False
            yield place, dict(zip(names, chain(row, repeat("")), strict=False))


def find_header(top: list[str], named: Columns) -> tuple[int, str, list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_RECORD))
    rows = [
        (number, separator, [cell.strip() for cell in cells])
        for number, line in enumerate(top, start=1)
        for separator in _SEPARATORS
        for cells in csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True)
        if line.strip() and not (number == 1 and line.lstrip('"').startswith("sep=") and top[1:])
    ] or [(1, ",", [])]
    best = max(rows, key=lambda row: (named.roles_among(row[2]), len(row[2]) > 1, -row[0]))
    if named.roles_among(best[2]):
        return best
    # No known column: the error will list the cells of the first row that has several.
    return max(rows, key=lambda row: (len(row[2]) > 1, -row[0], len(row[2])))


def is_table(top: list[str], named: Columns) -> bool:
    line, _, header = find_header(top, named)
    # Prose may have a line "Abstract", or "text" between commas, so one known name is not enough.
    if named != Columns() or named.roles_among(header) > 1:
        return True
    looks_like_header = line == 1 and len(top) > 1 and all(len(cell) < 30 for cell in header)
    return looks_like_header and bool(
        named.roles_among(header) and (header[1:] or header == ["text"])
    )


def has_tab_header(top: list[str], named: Columns) -> bool:
    """Return whether a text file is a spreadsheet's or a database's export, with tabs."""
    for number, line in enumerate(top[:-1][:4]):
        header = [cell.strip(' "\n') for cell in line.split("\t")]
        is_grid = all(row.count("\t") == len(header) - 1 > 0 for row in top[number:])
        is_short = all(len(cell) < 60 for cell in header)
        if named.roles_among(header) > 1 or (is_grid and is_short and named.text_among(header)):
            return True
        if len(line) > 100 or line.endswith(".\n"):  # prose, and no title above a header
            break
    return False


def _repeats(header: list[str], row: list[str]) -> bool:
    """Return whether a row repeats the header, as in exports that were joined end to end."""
    return row[1:] == header[1:] and row[0].lstrip("\ufeff").strip('"') == header[0]


def _rows(
    unread: Iterator[str], header_line: int, separator: str, quoted: bool
) -> Iterator[tuple[int, list[str] | CorpusError]]:
    # Unless the file was typed as `id, text`, a cell's leading space is part of it.
    padded = f"{separator} " in next(islice(unread, header_line - 1, None))
    line, read_twice = header_line + 1, 0
    taken: list[str] = []
    given_back: deque[str] = deque()

    def take() -> str:
        taken.append(given_back.popleft() if given_back else next(unread, ""))
        return taken[-1]

    while True:
        try:
            for row in csv.reader(
                iter(take, ""),
                delimiter=separator,
                quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
                skipinitialspace=padded,
                strict=True,
            ):
                yield line, row
                line += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            cause = f"the row's quotes do not match ({error})"
        remedy = 'Close the quoted cell, and write a quote inside it as ""'
        # An open quote swallows the rows after it, and those must not be lost with it.
        read_twice += len(taken)
        if read_twice > _LINES_READ_TWICE + 10 * line + 2 * len(taken):
            raise PlacedError(f"line {line}", cause, remedy)
        yield line, CorpusError(cause, remedy)
        given_back.extendleft(filter(None, reversed(taken[1:])))
        line += 1
        taken.clear()


def _quotes_are_sound(text: Iterator[str], header_line: int) -> bool:
    """Return whether a TSV file parses with quoting. Most programs leave its quotes as text."""
    rows = _rows(text, header_line, "\t", quoted=True)
    return not any(isinstance(row, CorpusError) for _, row in rows)
