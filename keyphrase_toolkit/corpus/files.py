"""Files, folders and pipes as sources of documents."""

import gzip
import io
import json
import os
import shutil
import sys
import tempfile
import warnings
import weakref
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import astuple, dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from keyphrase_toolkit.core.document import Document, InventedId
from keyphrase_toolkit.core.errors import CorpusError, KptkWarning, first_line, spelled
from keyphrase_toolkit.corpus.columns import Columns, Record, as_record, to_record
from keyphrase_toolkit.corpus.formats import (
    BY_SUFFIX,
    OTHER_XML,
    Format,
    binary_format,
    text_format,
)
from keyphrase_toolkit.corpus.formats.annif import read_subjects, subject_file
from keyphrase_toolkit.corpus.formats.entries import Cells, PlacedError
from keyphrase_toolkit.corpus.limits import check_gzip

T = TypeVar("T")

STANDARD_INPUT = "-"
PIPED_NAMES = ("standard input", "stdin")
"""Its name in messages, and in ids."""
NO_DOCUMENT = "there is no document in it."
_FORMATS = f"{', '.join(BY_SUFFIX)} (each also with .gz)"
_INSTEAD = {
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), "Save it as .xlsx or .csv"),
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages"), "Save it as .docx"),
    **dict.fromkeys((".zip", ".tar", ".tgz", ".7z"), "Unpack it, and give the folder"),
}
# Office leaves a "~$" file beside each one that it has open.
_HIDDEN = (".", "__MACOSX", "~$")


@dataclass(eq=False)
class CorpusFile:
    path: Path
    shown_as: str
    """Its name in messages."""
    name: str
    """Its name in ids."""
    suffix: str
    """Empty if the content has to decide the format."""
    subjects: "CorpusFile | None" = None
    """The file beside it that lists its subjects."""
    is_piped: bool = False
    piped_from: os.stat_result | None = None
    """What standard input was, if this is its copy."""
    _warned: set[str] = field(default_factory=set)
    _kept: list[Record | CorpusError] = field(default_factory=list)

    def records(self, named: Columns, encoding: str) -> Iterator[Record | CorpusError]:
        """Yield each record, or a bad one's error. A fault of the whole file is raised."""
        try:
            form = self.format(named, encoding)
        except CorpusError as error:
            if self.suffix != ".txt":
                raise
            return iter([error])  # a text file that cannot be read is one bad record
        if form.slow and not self._kept:
            self._kept = list(self._read(form, named, encoding))
        return iter(self._kept) if form.slow else self._read(form, named, encoding)

    def format(self, named: Columns, encoding: str) -> Format:
        if len(forms := BY_SUFFIX.get(self.suffix, [])) == 1:
            return forms[0]
        if not self.suffix:
            with self._open(None) as stream:
                if form := binary_format(stream):
                    return form
        # XML and mail state their encodings, and other readers report a wrong one themselves.
        with self._open(encoding, errors="replace") as stream:
            return text_format(stream, self.suffix, named)

    @property
    def has_warned(self) -> bool:
        return bool(self._warned)

    def is_at(self, path: Path) -> bool:
        """Return whether writing to `path` would replace this input."""
        if self.piped_from and os.path.samestat(self.piped_from, path.stat()):
            return path.is_file()
        return path.samefile(self.path) or bool(self.subjects and self.subjects.is_at(path))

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

    def reread(
        self, readers: Mapping[str, Callable[[Any], Iterator[T]]], named: Columns, encoding: str
    ) -> Iterator[T]:
        if (form := self.format(named, encoding)).name in readers:
            with self._open(None if form.binary else encoding) as stream:
                yield from readers[form.name](stream)

    def located(self, error: CorpusError, place: str = "") -> CorpusError:
        where = f"{self.shown_as}, {place}" if place else self.shown_as
        return CorpusError(f"{where}: {error.cause}", error.remedy)

    def _read(self, form: Format, named: Columns, encoding: str) -> Iterator[Record | CorpusError]:
        if form.one_document:
            yield self._one_document(form, encoding)
            return
        first, count, has_text_column, has_words = None, 0, False, False
        for place, cells in self.entries(form, named, encoding):
            count += 1
            try:
                if isinstance(cells, CorpusError):
                    raise cells
                record = to_record(cells, named)
            except CorpusError as error:
                yield self.located(error, place)
                continue
            first = first or record
            has_text_column = has_text_column or record.columns.text is not None
            has_words = has_words or not is_empty(record.document)
            yield record
        if not count:
            self._warn(NO_DOCUMENT)
        elif first and not has_words:
            self._warn("every document in it is empty.")
        elif first and not has_text_column:
            self._warn_of_titles_only(first.columns, first.cells)

    def _one_document(self, form: Format, encoding: str) -> Record | CorpusError:
        try:
            [(_, cells)] = self.entries(form, Columns(), encoding)
            subjects = self.subjects._listed_subjects(encoding) if self.subjects else ()
        except CorpusError as error:
            return error
        try:
            if isinstance(cells, CorpusError):
                raise cells
            name = InventedId(self.name) if self.is_piped else self.name
            document = to_record(cells, Columns(), name).document
            return as_record(replace(document, keyphrases=subjects) if subjects else document)
        except CorpusError as error:
            return self.located(error)

    def _listed_subjects(self, encoding: str) -> tuple[str, ...]:
        with self._open(encoding) as stream:
            return read_subjects(stream)

    @contextmanager
    def _open(self, encoding: str | None, errors: str = "strict") -> Iterator[Any]:
        """Open as text, or as bytes with no `encoding`. Errors meanwhile name this file."""
        try:
            with ExitStack() as stack:
                stream: Any = stack.enter_context(self._bytes())
                if self._gzipped:
                    stream = stack.enter_context(gzip.open(stream))
                if self._gzipped and not encoding:  # binary formats are read out of order
                    packed, stream = stream, stack.enter_context(tempfile.TemporaryFile())
                    shutil.copyfileobj(packed, stream)
                    stream.seek(0)
                if encoding:  # line ends are kept as they are, since offsets count them
                    marked = json.detect_encoding(stream.peek(4)[:4])  # by the byte-order mark
                    encoding = marked if marked in ("utf-16", "utf-32") else encoding
                    text = io.TextIOWrapper(stream, encoding, errors, newline="")
                    stream = stack.enter_context(text)
                yield stream
        except CorpusError as error:
            place = error.place if isinstance(error, PlacedError) else ""
            raise self.located(error, place) from error
        except UnicodeError as error:
            raise CorpusError(
                f"{self.shown_as}: this is not {str(encoding).removesuffix('-sig').upper()} text",
                f"Name its encoding with {spelled('encoding', 'cp1252')} or the like, "
                "or save it as UTF-8",
            ) from error
        except (OSError, EOFError, zlib.error) as error:
            raise CorpusError(
                f"{self.shown_as}: cannot be read: {first_line(error)}",
                "Check that the file is whole and that you may read it",
            ) from error

    def _bytes(self) -> BinaryIO:
        return self.path.open("rb")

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


class Exclusion:
    """Glob patterns for the files to leave out."""

    def __init__(self, patterns: Sequence[str] = ()) -> None:
        self._patterns = {pattern: Path(pattern).as_posix() for pattern in patterns}
        self.unmatched = list(patterns)

    def covers(self, path: Path, inside: Path) -> bool:
        """Return whether a pattern fits the file, or a folder between it and the given path."""
        if not self._patterns:
            return False
        steps = zip([inside, *inside.parents[:-1]], [path, *path.parents], strict=False)
        names = [n for part, whole in steps for n in (part.name, part.as_posix(), whole.as_posix())]
        fitting = [
            typed
            for typed, pattern in self._patterns.items()
            for glob in (pattern, pattern.removeprefix("**/"))
            if any(name == glob or fnmatchcase(name, glob) for name in names)
        ]
        self.unmatched = [pattern for pattern in self.unmatched if pattern not in fitting]
        return bool(fitting)


def is_empty(document: Document) -> bool:
    return not (document.title.strip() or document.text.strip())


def find_files(path: Path, *, alone: bool, exclusion: Exclusion | None = None) -> list[CorpusFile]:
    """Return the files of a path. Unless it is `alone`, their ids keep the whole path."""
    exclusion = exclusion or Exclusion()
    if str(path) == STANDARD_INPUT:
        return [spool(sys.stdin.buffer, *PIPED_NAMES)]
    try:
        if path.is_dir():
            return _files_in_folder(path, exclusion, alone=alone)
        if not path.is_file():
            with path.open("rb") as pipe:
                return [spool(pipe, str(path), path.name)]
    except (OSError, ValueError) as error:
        raise CorpusError(
            f"{str(path)[:200]}: {first_line(error)}",
            "Give the path of a file or a folder, or - for standard input",
        ) from error
    if exclusion.covers(path, Path(path.name)):
        return []
    if _suffix(path) not in ("", *BY_SUFFIX):
        remedy = _INSTEAD.get(_suffix(path), f"Save it as one of {_FORMATS}")
        raise CorpusError(f"{path}: kptk does not read {_suffix(path)} files", remedy)
    return [CorpusFile(path, str(path), path.name if alone else path.as_posix(), _suffix(path))]


def _files_in_folder(folder: Path, exclusion: Exclusion, *, alone: bool) -> list[CorpusFile]:
    found: dict[Path, CorpusFile] = {}
    for path in sorted(folder.rglob("*")):
        inside = path.relative_to(folder)
        hidden = any(part.startswith(_HIDDEN) for part in inside.parts)
        if not (path.is_dir() or exclusion.covers(path, inside) or hidden):
            name = (inside if alone else path).as_posix()
            found[path] = CorpusFile(path, str(path), name, _suffix(path))
    for file in list(found.values()):
        if file.path.suffix == ".txt" and (subjects := subject_file(file.path, found)):
            file.subjects = found.pop(subjects)
    files = [file for file in found.values() if _is_of_known_kind(file)]
    if not files:
        raise CorpusError(f"{folder}: the folder has no file that kptk reads", f"Use {_FORMATS}")
    if skipped := sorted(found.keys() - {file.path for file in files}):
        example = skipped[0].relative_to(folder)
        message = f"{folder}: skipped {len(skipped):,} file(s) of other kinds, such as {example}."
        warnings.warn(message, KptkWarning, stacklevel=1)
    return files


def _is_of_known_kind(file: CorpusFile) -> bool:
    with suppress(CorpusError):  # reading the file reports it
        if file.suffix == ".xml":
            return file.format(Columns(), "utf-8-sig") is not OTHER_XML
    return file.suffix in BY_SUFFIX


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def spool(pipe: BinaryIO, shown_as: str, name: str) -> CorpusFile:
    """Copy a pipe, which can be read only once, to a file that lives as long as the corpus."""
    with tempfile.NamedTemporaryFile(prefix="kptk-", delete=False) as copy:
        file = CorpusFile(Path(copy.name), shown_as, name, "", is_piped=True)
        weakref.finalize(file, Path(copy.name).unlink, missing_ok=True)
        shutil.copyfileobj(pipe, copy)
    with suppress(OSError):  # a stream in memory has no descriptor
        file.piped_from = os.fstat(pipe.fileno())
    return file
