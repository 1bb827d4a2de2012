"""Files, folders and pipes as sources of documents."""

import gzip
import io
import shutil
import sys
import tempfile
import warnings
import weakref
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import astuple, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

from keyphrase_toolkit.core.errors import CorpusError, KptkWarning, first_line, spelled
from keyphrase_toolkit.corpus.columns import Columns, Record, as_record, to_record
from keyphrase_toolkit.corpus.formats import BY_SUFFIX, Format, binary_format, text_format
from keyphrase_toolkit.corpus.formats.entries import Cells, PlacedError
from keyphrase_toolkit.corpus.limits import check_gzip

STANDARD_INPUT = "-"
_FORMATS = f"{', '.join(BY_SUFFIX)} (each also with .gz)"
_INSTEAD = {
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), "Save it as .xlsx or .csv"),
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages"), "Save it as .docx"),
    **dict.fromkeys((".zip", ".tar", ".tgz", ".7z"), "Unpack it, and give the folder"),
}
# Office leaves a "~$" file beside each one that it has open.
_HIDDEN = (".", "__MACOSX", "~$")
# Databases give their exports these endings too.
_AMBIGUOUS_SUFFIXES = ("", ".txt")


@dataclass(eq=False)
class CorpusFile:
    path: Path
    shown_as: str
    """Its name in messages."""
    name: str
    """Its name in ids."""
    suffix: str
    """Empty if the content has to decide the format."""
    _warned: set[str] = field(default_factory=set)
    _kept: list[Record | CorpusError] = field(default_factory=list)

    def records(
        self, named: Columns, encoding: str, *, alone: bool
    ) -> Iterator[Record | CorpusError]:
        """Yield each record, or a bad one's error. A fault of the whole file is raised.

        `alone` says that the corpus has no other file, so a position is enough for an id.
        """
        try:
            form = self.format(named, encoding)
        except CorpusError as error:
            if not self.suffix:
                raise
            return iter([error])  # a text file that cannot be read is one bad record
        if form.slow and not self._kept:
            self._kept = list(self._read(form, named, encoding, alone))
        return iter(self._kept) if form.slow else self._read(form, named, encoding, alone)

    def format(self, named: Columns, encoding: str) -> Format:
        if self.suffix not in _AMBIGUOUS_SUFFIXES:
            return BY_SUFFIX[self.suffix]
        with self._open(None) as stream:
            if not self.suffix and (form := binary_format(stream)):
                return form
        with self._open(encoding) as stream:
            return text_format(stream, named, called_text=bool(self.suffix))

    def entries(
        self, form: Format, named: Columns, encoding: str
    ) -> Iterator[tuple[str, Cells | CorpusError]]:
        read = form.reader(self.shown_as)
        with self._open(None if form.binary else encoding) as stream:
            for place, content in read(stream, named):
                if isinstance(content, KptkWarning):
                    self._warn(str(content))
                else:
                    yield place, content

    def located(self, error: CorpusError, place: str = "") -> CorpusError:
        where = f"{self.shown_as}, {place}" if place else self.shown_as
        return CorpusError(f"{where}: {error.cause}", error.remedy)

    def _read(
        self, form: Format, named: Columns, encoding: str, alone: bool
    ) -> Iterator[Record | CorpusError]:
        if form.one_document:
            yield self._one_document(form, encoding)
            return
        for position, (place, cells) in enumerate(self.entries(form, named, encoding), start=1):
            numbered = str(position) if alone else f"{self.name}:{position}"
            try:
                if isinstance(cells, CorpusError):
                    raise cells
                record = to_record(cells, named, numbered)
            except CorpusError as error:
                yield self.located(error, place)
                continue
            if position == 1 and record.columns.text is None:
                self._warn_of_titles_only(record.columns, cells)
            yield record

    def _one_document(self, form: Format, encoding: str) -> Record | CorpusError:
        try:
            [(_, cells)] = self.entries(form, Columns(), encoding)
        except CorpusError as error:
            return error
        try:
            if isinstance(cells, CorpusError):
                raise cells
            return as_record(to_record(cells, Columns(), self.name).document)
        except CorpusError as error:
            return self.located(error)

    @contextmanager
    def _open(self, encoding: str | None) -> Iterator[Any]:
        """Open as text, or as bytes with no `encoding`. Errors meanwhile name this file."""
        try:
            with ExitStack() as stack:
                stream: Any = stack.enter_context(self.path.open("rb"))
                if self._gzipped:
                    stream = stack.enter_context(gzip.open(stream))
                if self._gzipped and not encoding:  # binary formats are read out of order
                    packed, stream = stream, stack.enter_context(tempfile.TemporaryFile())
                    shutil.copyfileobj(packed, stream)
                    stream.seek(0)
                if encoding:  # line ends are kept as they are, since offsets count them
                    stream = stack.enter_context(io.TextIOWrapper(stream, encoding, newline=""))
                yield stream
        except CorpusError as error:
            place = error.place if isinstance(error, PlacedError) else ""
            raise self.located(error, place) from error
        except UnicodeError as error:
            raise CorpusError(
                f"{self.shown_as}: this is not {str(encoding).removesuffix('-sig').upper()} text",
                f"Name its encoding with {spelled('encoding')} (such as cp1252 or utf-16), "
                "or save it as UTF-8",
            ) from error
        except (OSError, EOFError, zlib.error) as error:
            raise CorpusError(
                f"{self.shown_as}: cannot be read: {first_line(error)}",
                "Check that the file is whole and that you may read it",
            ) from error

    @cached_property
    def _gzipped(self) -> bool:
        """Whether the file is gzipped. If so, its size is checked, once."""
        with self.path.open("rb") as stream:
            if stream.read(2) != b"\x1f\x8b":
                return False
        check_gzip(self.path)
        return True

    def _warn_of_titles_only(self, columns: Columns, cells: Cells) -> None:
        if unused := [name for name in cells if name and name not in astuple(columns)]:
            self._warn(
                "no text column, so only titles are read. "
                f"If one of {unused} is the text, name it with {spelled('text_field')}."
            )

    def _warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            warnings.warn(f"{self.shown_as}: {message}", KptkWarning, stacklevel=1)


def find_files(path: Path, *, alone: bool) -> list[CorpusFile]:
    """Return the files of a path. Unless it is `alone`, their ids keep the whole path."""
    if str(path) == STANDARD_INPUT:
        return [_spool(sys.stdin.buffer, "standard input", "stdin")]
    try:
        if path.is_dir():
            return _files_in_folder(path, alone=alone)
        if not path.is_file():
            with path.open("rb") as pipe:
                return [_spool(pipe, str(path), path.name)]
    except (OSError, ValueError) as error:
        raise CorpusError(
            f"{str(path)[:200]}: {first_line(error)}",
            "Give the path of a file or a folder, or - for standard input",
        ) from error
    if _suffix(path) not in ("", *BY_SUFFIX):
        remedy = _INSTEAD.get(_suffix(path), f"Save it as one of {_FORMATS}")
        raise CorpusError(f"{path}: kptk does not read {_suffix(path)} files", remedy)
    return [CorpusFile(path, str(path), path.name if alone else path.as_posix(), _suffix(path))]


def _files_in_folder(folder: Path, *, alone: bool) -> list[CorpusFile]:
    files, skipped = [], []
    for path in sorted(folder.rglob("*")):
        inside = path.relative_to(folder)
        if path.is_dir() or any(part.startswith(_HIDDEN) for part in inside.parts):
            continue
        if _suffix(path) in BY_SUFFIX:
            name = (inside if alone else path).as_posix()
            files.append(CorpusFile(path, str(path), name, _suffix(path)))
        else:
            skipped.append(str(inside))
    if not files:
        raise CorpusError(f"{folder}: the folder has no file that kptk reads", f"Use {_FORMATS}")
    if skipped:
        message = (
            f"{folder}: skipped {len(skipped):,} file(s) of other kinds, such as {skipped[0]}."
        )
        warnings.warn(message, KptkWarning, stacklevel=1)
    return files


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _spool(pipe: BinaryIO, shown_as: str, name: str) -> CorpusFile:
    """Copy a pipe, which can be read only once, to a file that lives as long as the corpus."""
    with tempfile.NamedTemporaryFile(prefix="kptk-", delete=False) as copy:
        file = CorpusFile(Path(copy.name), shown_as, name, "")
        weakref.finalize(file, Path(copy.name).unlink, missing_ok=True)
        shutil.copyfileobj(pipe, copy)
    return file
