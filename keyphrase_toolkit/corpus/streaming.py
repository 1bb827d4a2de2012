"""Standard input as a corpus whose records are read as they come, and only once."""

import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from queue import Empty
from typing import Any, BinaryIO

from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.corpus.columns import Columns, Record
from keyphrase_toolkit.corpus.files import PIPED_NAMES, STANDARD_INPUT, CorpusFile, spool
from keyphrase_toolkit.corpus.formats import TABLE, Format, text_format
from keyphrase_toolkit.corpus.formats.delimited import opens_with_header
from keyphrase_toolkit.corpus.formats.json_records import opens_json_lines
from keyphrase_toolkit.corpus.pipes import Pipe, ReadAhead
from keyphrase_toolkit.corpus.reading import Corpus, codec

# Input that ends within so many bytes, and never pauses for so long, is read as a file is.
_OPENING_BYTES, _OPENING_PAUSE = 1 << 20, 0.1
_PAUSE = 0.005
_RECORDS_AHEAD = 64


@dataclass(eq=False)
class _PipedFile(CorpusFile):
    _: KW_ONLY
    pipe: Pipe
    form: Format
    _gzipped = False

    def format(self, named: Columns, encoding: str) -> Format:
        return self.form

    def _bytes(self) -> BinaryIO:
        return io.BufferedReader(self.pipe)


class Stream(Corpus):
    """It may be endless, so it keeps nothing of a record, and does not compare ids."""

    def __init__(self, file: _PipedFile, named: Columns, encoding: str, on_error: str) -> None:
        super().__init__([file], named, encoding, on_error)
        self._pipe, self._given_ids = file.pipe, set()

    def arrivals(self) -> Iterator[Record | None]:
        """Yield each record, and None when the input pauses or before its fault is raised."""
        records, seconds = ReadAhead(self._identified(), _RECORDS_AHEAD), None
        try:
            while True:
                try:
                    record = records.take(seconds)
                except Empty:
                    if self._pipe.is_dry:  # or else the record is only slow to parse
                        seconds = None
                        yield None
                    continue
                if record is None:
                    return
                seconds = _PAUSE
                yield record
        except CorpusError:
            yield None
            raise


def is_open_ended(inputs: list[Path]) -> bool:
    """Whether the only input is standard input, and that is a pipe, a terminal or the like."""
    if list(map(str, inputs)) == [STANDARD_INPUT]:
        with suppress(OSError):  # a stream in memory has no descriptor
            return not stat.S_ISREG(os.fstat(sys.stdin.fileno()).st_mode)
    return False


def read_stream(
    *, same_columns: bool, encoding: str, on_error: str, exclude: object, **fields: Any
) -> Corpus:
    """Return standard input as a `Stream` if it can be one, and else once it has ended.

    With `same_columns`, it can be only if its first record shows the columns of all. The other
    arguments are those of `read_corpus`.
    """
    named = Columns(**{name.removesuffix("_field"): column for name, column in fields.items()})
    encoding, pipe = codec(encoding), Pipe(sys.stdin.fileno())
    for opening in _openings(pipe):
        form = _streamed_format(opening.decode(encoding, "replace"), named, same_columns)
        if form:
            file = _PipedFile(Path(STANDARD_INPUT), *PIPED_NAMES, "", pipe=pipe, form=form)
            return Stream(file, named, encoding, on_error)
    return Corpus([spool(io.BufferedReader(pipe), *PIPED_NAMES)], named, encoding, on_error)


def _openings(pipe: Pipe) -> Iterator[bytearray]:
    """Yield what has come, at each pause and once it is long."""
    seconds = None
    while len(pipe.unread) < _OPENING_BYTES:
        try:
            if not pipe.look_further(seconds):
                return
            seconds = _OPENING_PAUSE
        except Empty:
            seconds = None
            yield pipe.unread
    yield pipe.unread


def _streamed_format(opening: str, named: Columns, same_columns: bool) -> Format | None:
    def whole_lines() -> io.StringIO:
        return io.StringIO(opening[: opening.rfind("\n") + 1], newline="")

    with suppress(CorpusError, UnicodeError):  # reading the whole input reports it
        form = text_format(whole_lines(), "", named)
        if form is TABLE and opens_with_header(whole_lines(), named):
            return replace(form, function="delimited.follow_table")
        if form.name == "JSON" and not same_columns and opens_json_lines(whole_lines(), named):
            return replace(form, function="json_records.follow_json_lines")
    return None
