"""What every reader yields, and the steps that several of them share."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TextIO

from keyphrase_toolkit.core.errors import CorpusError, KptkError, KptkWarning, first_line
from keyphrase_toolkit.corpus.limits import LONGEST_RECORD, check_text_length

Cells = Mapping[str, Any]
Entries = Iterator[tuple[str, Cells | CorpusError | KptkWarning]]
"""A place such as "line 3", with a record, a bad record's fault, or a remark on the file.

A reader raises only where it cannot go on.
"""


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


def whole_text(stream: TextIO, limit: int) -> str:
    text = stream.read(limit + 1)
    check_text_length(len(text), limit)
    if "\0" in text:
        raise UnicodeError
    return text


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """On a damaged file, a library may raise nearly anything."""
    try:
        yield
    except KptkError:
        raise
    except Exception as error:
        raise CorpusError(
            f"cannot be read as {kind}: {first_line(error)[:200]}",
            "Check that it is whole and has no password, or save it again",
        ) from error
