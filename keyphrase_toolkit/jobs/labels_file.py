"""The labelled file that `teach` and `review` write, and that `train` reads: JSON Lines."""

import json
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from keyphrase_toolkit.core.errors import SettingError, spelled
from keyphrase_toolkit.corpus.columns import Record
from keyphrase_toolkit.corpus.reading import Corpus, Source, read_corpus
from keyphrase_toolkit.storage.atomic import is_device, replacing_bytes
from keyphrase_toolkit.storage.folder import check_not_stored

LABELLED_BY = "labelled_by"
"""The field that marks a record as model-labelled, as "model: NAME"."""

_SUFFIXES = (".jsonl", ".ndjson", ".jsonl.gz", ".ndjson.gz")


def as_corpus(source: Source) -> Corpus:
    return source if isinstance(source, Corpus) else read_corpus(source)


def labels_path(given: str | PathLike[str], option: str, corpus: Corpus) -> Path:
    """Return the path, if a labelled file may be written there."""
    remedy = f"Give {spelled(option)} a name such as labels.jsonl, outside the input"
    if not isinstance(given, str | PathLike):
        raise SettingError(f"{spelled(option)} is {type(given).__name__}", remedy)
    path = Path(given)
    if corpus.reads(path):
        raise SettingError(f"{path} is both input and output", remedy)
    if is_device(path) or not path.name.lower().endswith(_SUFFIXES):
        raise SettingError(f"the labels are JSON Lines, and {path} is no .jsonl file", remedy)
    check_not_stored(path)
    return path


def read_labels(path: Path) -> Iterable[Record]:
    return read_corpus(path).records() if path.exists() and path.stat().st_size else ()


def write_labels(path: Path, records: Iterable[Mapping[str, Any]]) -> None:
    with replacing_bytes(path) as file:
        lines = (f"{json.dumps(record, ensure_ascii=False)}\n" for record in records)
        # Half of a UTF-16 pair is escaped again, as JSON had it.
        file.writelines(line.encode(errors="backslashreplace") for line in lines)
