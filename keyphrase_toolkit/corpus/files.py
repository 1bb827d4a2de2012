"""Files, folders and pipes as sources of documents."""

import gzip
import shutil
import sys
import tempfile
import warnings
import weakref
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import BinaryIO, TextIO

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError, KptkWarning, first_line
from keyphrase_toolkit.corpus.columns import Columns, find_columns, to_document
from keyphrase_toolkit.corpus.formats import (
    READERS,
    LineError,
    Reader,
    Records,
    read_plain_text,
    reader_by_content,
)

STANDARD_INPUT = "-"
_FORMATS = f"{', '.join(READERS)} (each also with .gz)"


@dataclass(frozen=True)
class CorpusFile:
    path: Path
    shown_as: str
    """Its name in messages."""
    name: str
    """Its name in ids."""
    reader: Reader | None
    """None if the content has to decide."""

    def documents(self, named: Columns, encoding: str, *, alone: bool) -> Iterator[Document]:
        """`alone` says that the corpus has no other file, so a position is enough for an id."""
        with self.records(named, encoding) as (reader, records):
            plain = reader is read_plain_text
            for position, (_, record) in enumerate(records, start=1):
                columns = find_columns(Columns() if plain else named, tuple(record))
                if position == 1 and columns.text is None:
                    self._warn_of_titles_only(columns, list(record))
                numbered = str(position) if alone else f"{self.name}:{position}"
                yield to_document(record, columns, self.name if plain else numbered)

    @contextmanager
    def records(self, named: Columns, encoding: str) -> Iterator[tuple[Reader, Records]]:
        """An error raised while they are in use gets this file's name and the record's line."""
        line = None

        def noting_lines(records: Records) -> Records:
            nonlocal line
            for start, record in records:
                line = None if reader is read_plain_text else start
                yield start, record

        try:
            with self._open(encoding) as stream:
                reader = self.reader or reader_by_content(stream, named)
                yield reader, noting_lines(reader(stream, named))
        except CorpusError as error:
            line = error.line if isinstance(error, LineError) else line
            where = f"{self.shown_as}, line {line}" if line else self.shown_as
            raise CorpusError(f"{where}: {error.cause}", error.remedy) from error
        except UnicodeError as error:
            raise CorpusError(
                f"{self.shown_as}: this is not {encoding.removesuffix('-sig').upper()} text",
                "Name its encoding with --encoding (such as cp1252 or utf-16), or save it as UTF-8",
            ) from error
        except (OSError, EOFError, zlib.error) as error:
            raise CorpusError(
                f"{self.shown_as}: cannot be read: {first_line(error)}",
                "Check that the file is whole and that you may read it",
            ) from error

    def _open(self, encoding: str) -> TextIO:
        # Line ends are kept as they are, since offsets count them.
        if self.path.suffix.lower() == ".gz":
            return gzip.open(self.path, "rt", encoding=encoding, newline="")
        return self.path.open(encoding=encoding, newline="")

    def _warn_of_titles_only(self, columns: Columns, names: list[str]) -> None:
        if unused := [name for name in names if name and name not in astuple(columns)]:
            message = (
                f"{self.shown_as}: no text column, so only titles are read. "
                f"If one of {unused} is the text, name it with --text-field."
            )
            warnings.warn(message, KptkWarning, stacklevel=1)


def find_files(path: Path, *, alone: bool) -> list[CorpusFile]:
    """The files that a path stands for. With other paths beside it, ids keep the whole path."""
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
    if _suffix(path) not in ("", ".json", *READERS):
        raise CorpusError(
            f"{path}: kptk does not read {_suffix(path)} files", f"Save it as one of {_FORMATS}"
        )
    reader = READERS.get(".jsonl" if _suffix(path) == ".json" else _suffix(path))
    return [CorpusFile(path, str(path), path.name if alone else path.as_posix(), reader)]


def _files_in_folder(folder: Path, *, alone: bool) -> list[CorpusFile]:
    files, skipped = [], []
    for path in sorted(folder.rglob("*")):
        inside = path.relative_to(folder)
        if path.is_dir() or any(part.startswith((".", "__MACOSX")) for part in inside.parts):
            continue
        if _suffix(path) in READERS:
            name = (inside if alone else path).as_posix()
            files.append(CorpusFile(path, str(path), name, READERS[_suffix(path)]))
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
    """A pipe can be read only once, so it is copied to a file that lives as long as the corpus."""
    with tempfile.NamedTemporaryFile(prefix="kptk-", delete=False) as copy:
        file = CorpusFile(Path(copy.name), shown_as, name, None)
        weakref.finalize(file, Path(copy.name).unlink, missing_ok=True)
        shutil.copyfileobj(pipe, copy)
    return file
