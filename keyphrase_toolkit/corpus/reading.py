"""A corpus: documents that can be streamed as often as needed."""

import codecs
from collections.abc import Iterable, Iterator, Mapping
from itertools import tee
from os import PathLike
from pathlib import Path
from typing import Any

from keyphrase_toolkit.core.document import Document, as_documents
from keyphrase_toolkit.core.errors import CorpusError, SettingError
from keyphrase_toolkit.corpus.columns import Columns, find_columns, to_document
from keyphrase_toolkit.corpus.files import CorpusFile, find_files

Item = str | Document | Mapping[str, Any]
Source = str | PathLike[str] | Iterable[Item]


class Corpus:
    """Each iteration reads the sources afresh, one document at a time."""

    def __init__(
        self, parts: list[CorpusFile | Iterable[Item]], named: Columns, encoding: str
    ) -> None:
        self._parts = parts
        self._named = named
        self._encoding = encoding
        self._count: int | None = None

    def __length_hint__(self) -> int:
        """Known after `check`, and then the total of a progress bar."""
        return self._count or 0

    def check(self) -> int:
        """Read to the end, so that a broken line shows before any slow work. Returns the count."""
        self._count = sum(1 for _ in self)
        return self._count

    def reads(self, path: Path) -> bool:
        files = (part.path for part in self._parts if isinstance(part, CorpusFile))
        return path.exists() and any(map(path.samefile, files))

    def __iter__(self) -> Iterator[Document]:
        return as_documents(self._items())

    def _items(self) -> Iterator[str | Document]:
        for index, part in enumerate(self._parts):
            if isinstance(part, CorpusFile):
                yield from part.documents(self._named, self._encoding, alone=len(self._parts) == 1)
                continue
            if isinstance(part, Iterator):  # a generator runs once, so keep what it gives
                self._parts[index], part = tee(part)
            for position, item in enumerate(part, start=1):
                yield self._from_mapping(item, position) if isinstance(item, Mapping) else item

    def _from_mapping(self, record: Mapping[str, Any], position: int) -> Document:
        try:
            if position == 1:
                self._named.check_named_are_among(record)
            return to_document(record, find_columns(self._named, tuple(record)), "")
        except CorpusError as error:
            raise CorpusError(f"record {position}: {error.cause}", error.remedy) from error


def read_corpus(
    *sources: Source,
    text_field: str | None = None,
    title_field: str | None = None,
    id_field: str | None = None,
    keyphrases_field: str | None = None,
    encoding: str = "utf-8",
) -> Corpus:
    """Documents from files, folders, standard input ("-"), or iterables.

    A string given directly is a path. Inside an iterable a string is a text, and a dictionary is
    a record with columns. The `_field` arguments name columns that lack the usual names.
    """
    parts: list[CorpusFile | Iterable[Item]] = []
    for source in _with_paths_unpacked(sources):
        if isinstance(source, str | PathLike):
            parts += find_files(Path(source), alone=len(sources) == 1 and source is sources[0])
        elif isinstance(source, Iterable) and not (
            isinstance(source, Mapping) or hasattr(source, "columns")
        ):
            parts.append(source)
        else:
            raise CorpusError(
                f"cannot read a corpus from a {type(source).__name__}",
                "Pass a path, or a list of strings, Documents or dictionaries "
                '(from a data frame: to_dict("records"))',
            )
    return Corpus(
        parts, Columns(text_field, title_field, id_field, keyphrases_field), codec(encoding)
    )


def sample_corpus() -> Corpus:
    """72 short documents on eight subjects, with model-labelled keyphrases."""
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
