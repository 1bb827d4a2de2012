"""A corpus: documents that can be streamed as often as needed."""

import codecs
import warnings
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import repeat, tee
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from keyphrase_toolkit.core.document import USED_UP, Document, InventedId
from keyphrase_toolkit.core.errors import CorpusError, KptkWarning, SettingError, spelled
from keyphrase_toolkit.core.settings import check_choice
from keyphrase_toolkit.corpus.columns import Columns, Record, as_record, to_record
from keyphrase_toolkit.corpus.files import CorpusFile, Exclusion, find_files, is_empty
from keyphrase_toolkit.corpus.frames import Frame, is_frame

T = TypeVar("T")
Item = str | Document | Mapping[str, Any]
Source = str | PathLike[str] | Iterable[Item]
Part = CorpusFile | Frame | Iterable[Item]

ON_ERROR = ("stop", "skip")
# A source that starts with so many records and no column of ids is not searched further for ids.
_RECORDS_WITHOUT_IDS = 1000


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
        self._files = [part for part in parts if isinstance(part, CorpusFile)]
        self._iterators = {n for n, part in enumerate(parts) if isinstance(part, Iterator)}
        self._was_read = False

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
        return [file.path for file in self._files]

    def reads(self, path: Path) -> bool:
        """Return whether a path is one of the files, or the one on standard input."""
        return path.exists() and any(file.is_at(path) for file in self._files)

    @property
    def parts(self) -> int:
        """The number of sources: files, tables and iterables."""
        return len(self._parts)

    def reread(self, part: int, readers: Mapping[str, Callable[[Any], Iterator[T]]]) -> Iterator[T]:
        """Yield what the reader for its format's name makes of a file; nothing if it has none."""
        if isinstance(file := self._parts[part], CorpusFile):
            yield from file.reread(readers, self._named, self._encoding)

    def __iter__(self) -> Iterator[Document]:
        return (record.document for record in self.records())

    def records(self) -> Iterator[Record]:
        """Yield each document with all the columns of its row."""
        id_hashes, has_words = array("q"), False
        for record in self._identified():
            if not self._was_read:
                id_hashes.append(hash(record.document.id))
                has_words = has_words or not is_empty(record.document)
            yield record
        if not self._was_read:
            self._was_read = True
            if self._files:
                self._warn_of_repeated_ids(id_hashes)
            if id_hashes and not has_words and not any(file.has_warned for file in self._files):
                _warn("every document is empty.")

    def _identified(self) -> Iterator[Record]:
        """Yield the good records. One with no id gets its position, made unlike the given ids."""
        several, position = len(self._parts) > 1, 0
        for index, part in enumerate(self._parts):
            file = part.name if several and isinstance(part, CorpusFile) else ""
            for number, record in enumerate(self._good_and_bad(index), start=1):
                position += 1
                if isinstance(record, CorpusError):
                    self._pass_over(record, position)
                    continue
                if not record.document.id:
                    name = f"{file}:{number}" if file else str(position)
                    while name in self._given_ids:
                        name += "_"
                    document = replace(record.document, id=InventedId(name))
                    record = record._replace(document=document)
                record.file, record.part, record.number = file, index, number
                yield record

    @cached_property
    def _given_ids(self) -> set[str]:
        """The ids in all sources but iterators, which may be endless."""
        ids = set()
        for index in set(range(len(self._parts))) - self._iterators:
            has_ids = False
            with suppress(CorpusError):  # it is raised when the reading gets there
                for number, record in enumerate(self._good_and_bad(index)):
                    if isinstance(record, Record) and (record.document.id or record.columns.id):
                        has_ids = True
                        ids.add(record.document.id)
                    elif not has_ids and number >= _RECORDS_WITHOUT_IDS:
                        break
        return ids

    def _warn_of_repeated_ids(self, hashes: "array[int]") -> None:
        """Compare hashes first, so that a large corpus's ids need not be held in memory."""
        import numpy as np

        values, counts = np.unique(hashes, return_counts=True)
        if suspects := set(values[counts > 1].tolist()):
            ids = Counter(d.id for d in self if hash(d.id) in suspects)
            if repeated := [name for name, count in ids.items() if count > 1]:
                _warn(
                    f"{len(repeated):,} id(s) are repeated, such as {repeated[0][:60]!r}. Every "
                    f"document is kept; {spelled('id_field')} can name another column of ids."
                )

    def _pass_over(self, error: CorpusError, position: int) -> None:
        if not self._skip:
            raise error
        if position not in self._skipped:
            self._skipped.add(position)
            _warn(f"skipped {error}")

    def _good_and_bad(self, index: int) -> Iterator[Record | CorpusError]:
        part = self._parts[index]
        if isinstance(part, CorpusFile):
            yield from self._from_file(part)
            return
        if isinstance(part, Iterator):  # a generator runs once, so keep what it gives
            self._parts[index], part = tee(part)
        rows = part.rows() if isinstance(part, Frame) else zip(part, repeat(""))
        position = 0
        for position, (item, default_id) in enumerate(rows, start=1):
            if position == 1 and isinstance(item, Mapping):
                self._named.check_named_are_among(item)
            try:
                yield self._from_item(item, default_id)
            except CorpusError as error:
                yield CorpusError(f"record {position}: {error.cause}", error.remedy)
        if not position and index in self._iterators and not self._was_read:
            _warn(USED_UP)

    def _from_file(self, file: CorpusFile) -> Iterator[Record | CorpusError]:
        """Yield a file's records. Among several, one that cannot be begun is one bad record."""
        begun = False
        try:
            for record in file.records(self._named, self._encoding):
                begun = True
                yield record
        except CorpusError as error:
            if begun or len(self._files) == 1:
                raise
            others = f"{spelled('exclude')} or {spelled('on_error', 'skip')}"
            remedy = f"{error.remedy}; or leave the file out with {others}"
            yield error if self._skip else CorpusError(error.cause, remedy)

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
    language_field: str | None = None,
    encoding: str = "utf-8",
    on_error: str = "stop",
    exclude: str | Iterable[str] | None = None,
) -> Corpus:
    """Return the documents of files, folders, iterables or tables, to be streamed repeatedly.

    Args:
        sources: Paths ("-" is standard input), pandas or `datasets` tables, or iterables of
            texts, `Document`s or dictionaries.
        text_field, title_field, id_field, keyphrases_field: Columns that lack the usual names.
        language_field: The column that names each record's language.
        encoding: The encoding of text files that have no UTF-16 byte-order mark.
        on_error: "stop" at a bad record, or "skip" it with a warning.
        exclude: Glob patterns for the names or paths of files and subfolders to leave out.

    >>> list(read_corpus([{"no": 7, "abstract": "Tides turn."}], id_field="no"))
    [Document(text='Tides turn.', title='', id='7', keyphrases=())]
    """
    parts: list[Part] = []
    patterns = [exclude] if isinstance(exclude, str | PathLike) else exclude or ()
    exclusion = Exclusion(list(map(str, patterns)))
    for source in _with_paths_unpacked(sources):
        if isinstance(source, str | PathLike):
            alone = len(sources) == 1 and source is sources[0]
            parts += find_files(Path(source), alone=alone, exclusion=exclusion)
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
    for pattern in exclusion.unmatched:
        _warn(f"{spelled('exclude', pattern)} matches no file.")
    if patterns and not parts:
        raise CorpusError("every file is excluded", f"Narrow {spelled('exclude')}")
    _name_apart([part for part in parts if isinstance(part, CorpusFile)])
    named = Columns(text_field, title_field, id_field, keyphrases_field, language_field)
    return Corpus(parts, named, codec(encoding), on_error)


def sample_corpus() -> Corpus:
    """Return 72 short documents on eight subjects, with model-labelled keyphrases.

    >>> sample_corpus().check()
    72
    """
    return read_corpus(Path(__file__).with_name("sample.jsonl"))


def _name_apart(files: list[CorpusFile]) -> None:
    """Rename a file that is given twice, since ids are made from its name."""
    taken = set()
    for file in files:
        while file.name in taken:
            file.name += "_"
        taken.add(file.name)


def _warn(message: str) -> None:
    warnings.warn(message, KptkWarning, stacklevel=1)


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
