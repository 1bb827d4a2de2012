"""JSON Lines, and JSON laid out in any other way, a record at a time."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, Self, TextIO

from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import (
    Cells,
    Entries,
    Objects,
    PlacedError,
    lines,
    with_columns_checked,
    with_columns_checked_later,
)
from keyphrase_toolkit.corpus.limits import LONGEST_RECORD

_CHUNK = 1 << 16
_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_REMEDY = 'Write one JSON object a line, such as {"id": "1", "text": "..."}, or an array of them'


class TypedNumber(float):
    """Prints as it was typed, so that the id 1.10 does not become 1.1."""

    typed: str

    def __new__(cls, typed: str) -> Self:
        number = super().__new__(cls, typed)
        number.typed = typed
        return number

    def __str__(self) -> str:
        return self.typed


# Not strict: a raw tab or line break in a string is plain to read.
_DECODER = json.JSONDecoder(parse_float=TypedNumber, strict=False)


def read_json_lines(stream: TextIO, named: Columns) -> Entries:
    return with_columns_checked(_opened(_object_lines(stream)), named)


def follow_json_lines(stream: TextIO, named: Columns) -> Entries:
    """Read no line before its record is asked for."""
    return with_columns_checked_later(_opened(_object_lines(stream)), named)


def opens_json_lines(start: TextIO, named: Columns) -> bool:
    """Return whether JSON that starts with these lines has a record a line."""
    if _has_a_record_a_line(start):
        return True
    _, first = next(_object_lines(start))
    return isinstance(first, dict) and not _wrapped_records(first, named)


def read_json(stream: TextIO, named: Columns) -> Entries:
    """Read an array of records, an object that wraps one, a lone record, or a record a line."""
    if _has_a_record_a_line(stream):
        yield from read_json_lines(stream, named)
        return
    values = _values(stream)
    first = list(islice(values, 2))
    if len(first) == 1 and (wrapped := _wrapped_records(first[0][1], named)):
        first = [(f"record {number}", item) for number, item in enumerate(wrapped, start=1)]
    objects = ((place, _as_object(value, "record")) for place, value in chain(first, values))
    yield from with_columns_checked(_opened(objects), named)


def _object_lines(stream: TextIO) -> Objects:
    for number, line in enumerate(lines(stream), start=1):
        if not line.strip():
            continue
        try:
            value = _DECODER.decode(line.lstrip("\ufeff").rstrip("\r\n"))
        except (ValueError, RecursionError) as error:
            yield f"line {number}", CorpusError(_cause(error), _REMEDY)
        else:
            yield f"line {number}", _as_object(value, "line")


def _opened(objects: Objects) -> Objects:
    """Yield the records, with each page of Crossref's or OpenAlex's answers opened."""
    for place, cells in objects:
        if isinstance(cells, CorpusError):
            yield place, cells
        elif (works := _works_in_page(cells)) is None:
            yield place, _without_crossref_markup(cells)
        else:
            numbered = enumerate(works, start=1)
            yield from _opened((f"{place}, work {n}", _as_object(w, "work")) for n, w in numbered)


def _works_in_page(page: Cells) -> list[Any] | None:
    works = None
    if "message-type" in page and isinstance(message := page.get("message"), dict):
        works = message.get("items", [message])
    elif "meta" in page and page.keys() <= {"meta", "results", "group_by"}:
        works = page.get("results")
    return works if isinstance(works, list) else None


def _without_crossref_markup(work: Cells) -> Cells:
    """Return a Crossref work with its lists of titles and its JATS abstract as plain text."""
    if "DOI" not in work:
        return work
    title, abstract = work.get("title", []), work.get("abstract") or ""
    is_crossref = isinstance(title, list) and ("title" in work or "member" in work)
    if not isinstance(abstract, str) or not (is_crossref or "<jats:" in abstract):
        return work
    from keyphrase_toolkit.corpus.formats.markup import fragment_text  # loads its libraries

    title = next(iter(title), "") if isinstance(title, list) else title
    text = re.sub(r"(?i)\A(?:abstract|summary)[.:]?\n\n", "", fragment_text(abstract))
    return {**work, "title": fragment_text(str(title or "")), "abstract": text}


def _as_object(value: Any, unit: str) -> Cells | CorpusError:
    if isinstance(value, dict):
        return value
    return CorpusError(f"the {unit} is not a JSON object", _REMEDY)


def _cause(error: Exception, *, column: bool = True) -> str:
    if isinstance(error, json.JSONDecodeError):
        where = f" at column {error.pos + 1}" if column else ""
        return f"not valid JSON ({error.msg.removesuffix(' at')}{where})"
    return "the JSON is nested too deeply, or has a number too long to read"


def _has_a_record_a_line(stream: TextIO) -> bool:
    """Return whether the file looks like JSON Lines, even if its first line is broken."""
    array = stream.read(_CHUNK).lstrip().startswith("[")
    stream.seek(0)
    top = [] if array else list(islice(filter(None, map(str.strip, lines(stream))), 2))
    stream.seek(0)
    return len(top) == 2 and top[0].startswith("{") and not top[0].endswith(tuple("[{,:"))


def _wrapped_records(value: Any, named: Columns, depth: int = 2) -> list[Any]:
    """Return the records inside an answer such as {"tickets": [...], "count": 2}, if any."""
    if not isinstance(value, dict) or _works_in_page(value) is not None:
        return []
    lists = {
        key: roles
        for key, items in value.items()
        if isinstance(items, list) and items and isinstance(items[0], dict)
        if (roles := named.roles_among(items[0])) and not named.has_role_for(key)
    }
    best = [key for key, roles in lists.items() if roles == max(lists.values())]
    if not best and depth and not named.roles_among(value):
        inner = (_wrapped_records(part, named, depth - 1) for part in value.values())
        return next(filter(None, inner), [])
    if not best or named.roles_among(value) >= lists[best[0]]:
        return []
    if len(best) > 1:
        raise CorpusError(
            f"the lists {', '.join(map(repr, best))} could each be the records",
            "Save one of them as a file of its own",
        )
    return value[best[0]]


def _values(stream: TextIO) -> Iterator[tuple[str, Any]]:
    """Yield the values at the top of the file, with arrays opened."""
    scanner = _Scanner(stream)
    while mark := scanner.peek():
        if mark != "[":
            yield f"line {scanner.line}", scanner.value()
            continue
        scanner.step()
        number = 0
        while scanner.peek() != "]":
            number += 1
            yield f"line {scanner.line}, record {number}", scanner.value()
            if scanner.peek() == ",":
                scanner.step()
            elif scanner.peek() != "]":
                cause = "not valid JSON (a comma or the array's closing bracket is missing)"
                raise PlacedError(f"line {scanner.line}", cause, _REMEDY)
        scanner.step()


class _Scanner:
    """Feeds the decoder a window of the file, so that an array need not fit in memory."""

    def __init__(self, stream: TextIO) -> None:
        self.line = 1
        self._stream = stream
        self._text = ""
        self._at = 0

    def peek(self) -> str:
        """Move to the next character that is not a space, and return it; "" at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            self._move(len(self._text))
            if not self._widen():
                return ""
        self._move(found.start())
        return found[0]

    def step(self) -> None:
        self._at += 1

    def value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except (ValueError, RecursionError) as error:
                at = getattr(error, "pos", self._at)
                # An error at the window's edge, or in an open string, may only mean a cut.
                cut = at > len(self._text) - 20 or "Unterminated" in str(error)
                if cut and self._widen():
                    continue
                self._move(at)
                cause = _cause(error, column=False)
                raise PlacedError(f"line {self.line}", cause, _REMEDY) from error
            self._move(end)
            return value

    def _move(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self._at = to

    def _widen(self) -> bool:
        held = len(self._text) - self._at
        if held >= LONGEST_RECORD:
            raise PlacedError(
                f"line {self.line}",
                f"a JSON object is longer than the limit of {LONGEST_RECORD:,} characters",
                _REMEDY,
            )
        if more := self._stream.read(min(max(_CHUNK, held), LONGEST_RECORD - held)):
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)
