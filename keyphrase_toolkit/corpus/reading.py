"""A corpus: documents that can be streamed as often as needed."""

import codecs
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import repeat, tee
from os import PathLike
from pathlib import Path
from typing import Any

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError, KptkWarning, SettingError
from keyphrase_toolkit.core.settings import check_choice
from keyphrase_toolkit.corpus.columns import Columns, Record, as_record, to_record
from keyphrase_toolkit.corpus.files import CorpusFile, find_files
from keyphrase_toolkit.corpus.frames import Frame, is_frame

Item = str | Document | Mapping[str, Any]
Source = str | PathLike[str] | Iterable[Item]
Part = CorpusFile | Frame | Iterable[Item]

ON_ERROR = ("stop", "skip")


class Corpus:
    """Each iteration reads the sources afresh, one document at a time."""

    def __init__(
        self, parts: list[Part], named: Columns, encoding: str, on_error: str = "stop"
    ) -> None:
        self._parts = parts
        self._named = named
        self._encoding = encoding
        self._skip = check_choice("on_error", on_error, list(ON_ERROR)) == "skip"
        self._skipped: set[int] = set()
        self._count: int | None = None

    def __length_hint__(self) -> int:
        """Return the count from `check`, or else 0."""
        return self._count or 0

    def check(self) -> int:
        """Read to the end, so that a broken line shows before any slow work. Returns the count."""
        self._count = sum(1 for _ in self)
        return self._count

    @property
    def skipped(self) -> int:
        """How many bad records have been passed over so far, each counted once."""
        return len(self._skipped)

    def files(self) -> list[Path]:
        """Return the files that are read; for standard input, its temporary copy."""
        return [part.path for part in self._parts if isinstance(part, CorpusFile)]

    def reads(self, path: Path) -> bool:
        return path.exists() and any(map(path.samefile, self.files()))

    def __iter__(self) -> Iterator[Document]:
        return (record.document for record in self.records())

    def records(self) -> Iterator[Record]:
        """Yield each document with all the columns of its row."""
        for position, record in enumerate(self._good_and_bad(), start=1):
            if isinstance(record, CorpusError):
                self._pass_over(record, position)
            elif record.document.id:
                yield record
            else:
                yield record._replace(document=replace(record.document, id=str(position)))

    def _pass_over(self, error: CorpusError, position: int) -> None:
        if not self._skip:
            raise error
        if position not in self._skipped:
            self._skipped.add(position)
            warnings.warn(f"skipped {error}", KptkWarning, stacklevel=1)

    def _good_and_bad(self) -> Iterator[Record | CorpusError]:
        for index, part in enumerate(self._parts):
            if isinstance(part, CorpusFile):
                yield from part.records(self._named, self._encoding, alone=len(self._parts) == 1)
                continue
            if isinstance(part, Iterator):  # a generator runs once, so keep what it gives
                self._parts[index], part = tee(part)
            rows = part.rows() if isinstance(part, Frame) else zip(part, repeat(""))
            for position, (item, default_id) in enumerate(rows, start=1):
                if position == 1 and isinstance(item, Mapping):
                    self._named.check_named_are_among(item)
                try:
                    yield self._from_item(item, default_id)
                except CorpusError as error:
                    yield CorpusError(f"record {position}: {error.cause}", error.remedy)

    def _from_item(self, item: Item, default_id: str) -> Record:
        if isinstance(item, Mapping):
            return to_record(item, self._named, default_id)
        if isinstance(item, str | Document):
            return as_record(Document(item) if isinstance(item, str) else item)
        raise CorpusError(
            f"it is {type(item).__name__}, not a string or a Document",
            "Pass strings, Documents or dictionaries",
        )


def read_corpus(
    *sources: Source,
    text_field: str | None = None,
    title_field: str | None = None,
    id_field: str | None = None,
    keyphrases_field: str | None = None,
    encoding: str = "utf-8",
    on_error: str = "stop",
) -> Corpus:
    """Return the documents of files, folders, iterables or tables, to be streamed repeatedly.

    Args:
        sources: Paths ("-" is standard input), pandas or `datasets` tables, or iterables of
            texts, `Document`s or dictionaries.
        text_field, title_field, id_field, keyphrases_field: Columns that lack the usual names.
        encoding: The encoding of text files.
        on_error: "stop" at a bad record, or "skip" it with a warning.

    >>> list(read_corpus([{"no": 7, "abstract": "Tides turn."}], id_field="no"))
    [Document(text='Tides turn.', title='', id='7', keyphrases=())]
    """
    parts: list[Part] = []
    for source in _with_paths_unpacked(sources):
        if isinstance(source, str | PathLike):
            parts += find_files(Path(source), alone=len(sources) == 1 and source is sources[0])
        elif is_frame(source):
            parts.append(Frame(source))
        elif isinstance(source, Iterable) and not (
            isinstance(source, Mapping) or hasattr(source, "columns")
        ):
            parts.append(source)
        else:
            raise CorpusError(
                f"cannot read a corpus from a {type(source).__name__}",
                "Pass a path, a pandas table, one split of a data set, "
                "or a list of strings, Documents or dictionaries",
            )
    named = Columns(text_field, title_field, id_field, keyphrases_field)
    return Corpus(parts, named, codec(encoding), on_error)


def sample_corpus() -> Corpus:
    """Return 72 short documents on eight subjects, with model-labelled keyphrases.

    >>> sample_corpus().check()
    72
    """
    return read_corpus(Path(__file__).with_name("sample.jsonl"))


def _with_paths_unpacked(sources: tuple[Any, ...]) -> Iterator[Any]:
    for source in sources:
        if isinstance(source, list | tuple) and all(isinstance(s, PathLike) for s in source):
            yield from source
        else:
            yield source


def codec(encoding: str) -> str:
    try:
        "".encode(encoding)
    except (LookupError, ValueError) as error:
        raise SettingError(
            f"the encoding {encoding!r} is unknown", "Use a name such as utf-8, cp1252 or utf-16"
        ) from error
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
