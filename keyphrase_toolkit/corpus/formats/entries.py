"""What every reader yields, and the steps that several of them share."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice, tee
from typing import Any, TextIO

from keyphrase_toolkit.core.errors import CorpusError, KptkError, KptkWarning, first_line
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.limits import LONGEST_RECORD, SPLIT_IT, check_text_length

Cells = Mapping[str, Any]
Entries = Iterator[tuple[str, Cells | CorpusError | KptkWarning]]
"""A place such as "line 3", with a record, a bad record's fault, or a remark on the file.

A reader raises only where it cannot go on.
"""
Objects = Iterator[tuple[str, Cells | CorpusError]]
"""Records that each bring their own columns."""

ROWS_ABOVE_HEADER = 30
_FIRST_RECORDS = 100


class PlacedError(CorpusError):
    """A fault at one place, of a file whose name only the caller knows."""

    def __init__(self, place: str, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.place = place


def lines(stream: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: stream.readline(LONGEST_RECORD), ""), start=1):
        if len(line) == LONGEST_RECORD:
            raise PlacedError(
                f"line {number}",
                f"the line is longer than the limit of {LONGEST_RECORD:,} characters",
                "Put each document on a line of its own",
            )
        if number == 1 and "\0" in line:
            raise UnicodeError
        yield line


def whole_text(stream: TextIO, limit: int, remedy: str = SPLIT_IT) -> str:
    text = stream.read(limit + 1)
    check_text_length(len(text), limit, remedy)
    if "\0" in text:
        raise UnicodeError
    return text


def with_columns_checked(objects: Objects, named: Columns) -> Objects:
    """Yield the records, or raise if all the first ones lack a needed column."""
    first = list(islice(objects, _FIRST_RECORDS))
    sound = [(place, cells) for place, cells in first if not isinstance(cells, CorpusError)]
    faults = [_fault_of_columns(cells, named) for _, cells in sound]
    if sound:
        named.check_named_are_among(dict.fromkeys(key for _, cells in sound for key in cells))
    if sound and faults[0] and all(faults):
        raise PlacedError(sound[0][0], faults[0].cause, faults[0].remedy)
    yield from chain(first, objects)


def with_columns_checked_later(objects: Objects, named: Columns) -> Objects:
    """Do as `with_columns_checked` does, but yield the first records before they are checked."""
    first, kept = tee(islice(objects, _FIRST_RECORDS))
    yield from first
    next(with_columns_checked(kept, named), None)
    yield from objects


def _fault_of_columns(cells: Cells, named: Columns) -> CorpusError | None:
    try:
        named.check_roles(cells)
    except CorpusError as error:
        return error
    return None


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Turn whatever a library raises on a damaged file into a CorpusError."""
    try:
        yield
    except KptkError:
        raise
    except Exception as error:
        raise CorpusError(
            f"cannot be read as {kind}: {first_line(error)[:200]}",
            "Check that it is whole and has no password, or save it again",
        ) from error
