"""Each file format as a stream of records, with the line on which each starts."""

import csv
import json
from collections.abc import Callable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, TextIO

from keyphrase_toolkit.core.document import MAX_CHARACTERS
from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.corpus.columns import Columns

Records = Iterator[tuple[int, Mapping[str, Any]]]
Reader = Callable[[TextIO, Columns], Records]

_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 30
# Room for a document at its limit with every character escaped.
_LONGEST_LINE = 12 * MAX_CHARACTERS


class LineError(CorpusError):
    """A fault on one line, of a file whose name only the caller knows."""

    def __init__(self, line: int, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.line = line


def read_json_lines(stream: TextIO, named: Columns) -> Records:
    records = _json_objects(stream)
    # A record may leave a field out, so a named one need only occur among the first.
    first = list(islice(records, 100))
    if first:
        named.check_named_are_among(dict.fromkeys(key for _, record in first for key in record))
    yield from chain(first, records)


def read_table(stream: TextIO, named: Columns) -> Records:
    """CSV or TSV. The header is the row with the most known columns; it decides the separator."""
    top = list(islice(_lines(stream), _LINES_ABOVE_HEADER))
    if not "".join(top).strip():
        return
    header_line, separator, header = _find_header(top, named)
    named.check_header(header)
    quoted = separator != "\t" or _quotes_are_sound(stream, header_line)
    for line, row in _rows(stream, header_line, separator, quoted):
        # A table copied from Markdown may still end in its fence.
        if "".join(row).strip() in ("", "```") or row == header:
            continue
        if "".join(row[len(header) :]).strip():
            raise LineError(
                line,
                f"the row has {len(row)} cells but the header has {len(header)}",
                f"Put double quotes around each cell that holds {separator!r}",
            )
        yield line, dict(zip(header, chain(row, [""] * len(header)), strict=False))


def read_plain_text(stream: TextIO, named: Columns) -> Records:
    text = stream.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise CorpusError(
            f"the text is longer than the limit of {MAX_CHARACTERS:,} characters",
            "Split it into chapters or sections",
        )
    if "\0" in text:
        raise UnicodeError
    yield 1, {"text": text}


READERS: dict[str, Reader] = {
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".csv": read_table,
    ".tsv": read_table,
    ".txt": read_plain_text,
    ".text": read_plain_text,
    ".md": read_plain_text,
}


def reader_by_content(stream: TextIO, named: Columns) -> Reader:
    """For input with no name to go by."""
    top = [line for line in islice(_lines(stream), _LINES_ABOVE_HEADER) if line.strip()]
    stream.seek(0)
    if not top or top[0].lstrip().startswith(("{", "[{")):
        return read_json_lines
    line, _, header = _find_header(top, named)
    # Prose may have a line "Abstract", or "text" between commas, so one known name is not enough.
    if named != Columns() or named.roles_among(header) > 1:
        return read_table
    looks_like_header = line == 1 and len(top) > 1 and all(len(cell) < 30 for cell in header)
    if looks_like_header and named.roles_among(header) and (header[1:] or header == ["text"]):
        return read_table
    return read_plain_text


def _lines(stream: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: stream.readline(_LONGEST_LINE), ""), start=1):
        if len(line) == _LONGEST_LINE:
            raise LineError(
                number,
                f"the line is longer than the limit of {_LONGEST_LINE:,} characters",
                "Put each document on a line of its own",
            )
        if number == 1 and "\0" in line:
            raise UnicodeError
        yield line


def _json_objects(stream: TextIO) -> Records:
    remedy = 'Write one JSON object a line, such as {"id": "1", "text": "..."}'
    for number, line in enumerate(_lines(stream), start=1):
        if not line.strip():
            continue
        try:
            # Numbers stay as typed, so that the id 1.10 does not become 1.1.
            record = json.loads(line.lstrip("\ufeff"), parse_float=str, parse_int=str)
        except json.JSONDecodeError as error:
            cause = f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.pos + 1})"
            raise LineError(number, cause, remedy) from error
        except RecursionError as error:
            raise LineError(number, "the JSON is nested too deeply", remedy) from error
        if not isinstance(record, dict):
            raise LineError(number, "the line is not a JSON object", remedy)
        yield number, record


def _find_header(top: list[str], named: Columns) -> tuple[int, str, list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_LINE))
    rows = [
        (number, separator, [cell.strip() for cell in cells])
        for number, line in enumerate(top, start=1)
        for separator in _SEPARATORS
        for cells in csv.reader([line[:20_000]], delimiter=separator, skipinitialspace=True)
        if line.strip()
    ]
    best = max(rows, key=lambda row: (named.roles_among(row[2]), len(row[2]) > 1, -row[0]))
    if named.roles_among(best[2]):
        return best
    # No known column: the error will list the cells of the first row that has several.
    return max(rows, key=lambda row: (len(row[2]) > 1, -row[0], len(row[2])))


def _rows(
    stream: TextIO, header_line: int, separator: str, quoted: bool
) -> Iterator[tuple[int, list[str]]]:
    stream.seek(0)
    reader = csv.reader(
        islice(_lines(stream), header_line, None),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=_pads_cells(stream, header_line, separator),
        strict=True,
    )
    line = header_line + 1
    try:
        for row in reader:
            yield line, row
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise LineError(
            line,
            f"the row's quotes do not match ({error})",
            'Close the quoted cell, and write a quote inside it as ""',
        ) from error


def _pads_cells(stream: TextIO, header_line: int, separator: str) -> bool:
    """Whether the file was typed as `id, text`. If not, a cell's leading space is its own."""
    header = next(islice(_lines(stream), header_line - 1, None))
    stream.seek(0)
    return f"{separator} " in header


def _quotes_are_sound(stream: TextIO, header_line: int) -> bool:
    """Spreadsheets quote the cells of a TSV file; most other programs leave quotes as text."""
    try:
        for _ in _rows(stream, header_line, "\t", quoted=True):
            pass
    except LineError:
        return False
    return True
