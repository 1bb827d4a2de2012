"""Any tool's predictions, from a file or from Python."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.core.keyphrase import (
    Keyphrase,
    LabelledDocument,
    PredictedPhrase,
    Prediction,
)
from keyphrase_toolkit.corpus.cells import cell_text, split_cell
from keyphrase_toolkit.corpus.columns import Columns, PredictionColumns, record_id
from keyphrase_toolkit.corpus.files import find_files
from keyphrase_toolkit.corpus.formats import TABLE
from keyphrase_toolkit.corpus.output.layout import ID_COLUMNS
from keyphrase_toolkit.corpus.output.text import without_formula_guard
from keyphrase_toolkit.corpus.reading import codec

PredictionSource = str | PathLike[str] | Mapping[Any, Any] | Iterable[Any]
_Entries = list[tuple[PredictedPhrase, str | None]]
"""Phrases with their term ids."""

_COLUMNS = PredictionColumns()
_LIST_REMEDY = 'Give a list of strings, or of objects with a "text"'


@dataclass(frozen=True, slots=True)
class TermPrediction(Prediction):
    """A prediction that was made with a vocabulary."""

    term_ids: tuple[str | None, ...]
    """One for each phrase."""


def read_predictions(source: PredictionSource, encoding: str = "utf-8") -> list[Prediction]:
    """Read the keyphrases that kptk or another tool predicted.

    Args:
        source: A path, a dictionary from ids to lists of phrases, or a list with a result, a
            record or a list of phrases for each document.
        encoding: The encoding of a text file.

    >>> [(p.id, p.phrases[0].text) for p in read_predictions({"7": ["tidal power"]})]
    [('7', 'tidal power')]
    """
    return [prediction for prediction, _ in with_their_items(source, encoding)]


def with_their_items(source: PredictionSource, encoding: str) -> Iterator[tuple[Prediction, Any]]:
    """Yield each prediction with the record, the result or the list that it was read from."""
    if isinstance(source, str | PathLike):
        yield from _from_files(Path(source), codec(encoding))
        return
    if isinstance(source, Mapping):
        source = [{"id": name, "keyphrases": phrases} for name, phrases in source.items()]
    if not isinstance(source, Iterable) or hasattr(source, "columns"):
        raise CorpusError(
            f"cannot read predictions from a {type(source).__name__}",
            "Pass a path, a dictionary from ids to lists of phrases, or a list of such lists",
        )
    for position, item in enumerate(source, start=1):
        try:
            yield _from_item(item), item
        except CorpusError as error:
            raise CorpusError(f"prediction {position}: {error.cause}", error.remedy) from error


def _from_files(path: Path, encoding: str) -> Iterator[tuple[Prediction, Any]]:
    for file in find_files(path, alone=True):
        form = file.format(_COLUMNS, encoding)
        if form.one_document:
            raise CorpusError(
                f"{file.shown_as}: {form.name} cannot hold predictions",
                'Use JSON Lines or a table, with "id" and "keyphrases"',
            )
        for place, cells in file.entries(form, _COLUMNS, encoding):
            try:
                if isinstance(cells, CorpusError):
                    raise cells
                yield _from_record(_unguarded(cells) if form is TABLE else cells), cells
            except CorpusError as error:
                raise file.located(error, place) from error


def _unguarded(cells: Mapping[str, str]) -> dict[str, str]:
    return {name: without_formula_guard(cell) for name, cell in cells.items()}


def _from_item(item: Any) -> Prediction:
    if isinstance(item, Prediction):
        return item
    if isinstance(item, LabelledDocument | Document):
        return _prediction(item.id, _phrases(item.keyphrases))
    if isinstance(item, Mapping):
        return _from_record(item)
    if isinstance(item, str):
        raise CorpusError("it is one string", "Give a list of phrases for each document")
    return _prediction(None, _phrases(item))


def _from_record(record: Mapping[str, Any]) -> Prediction:
    id_column, list_columns = _COLUMNS.find(tuple(record))
    # kptk's own tables have a column for each kind, and a comma there is part of a phrase.
    separator = ",，、" if len(list_columns) == 1 else ";"
    phrases = []
    for column in list_columns:
        entries = _phrases(_as_list(record[column], separator))
        ids = ID_COLUMNS.get(column)
        phrases += _with_ids(entries, cell_text(record, ids)) if ids in record else entries
    return _prediction(record_id(record, _COLUMNS, Columns(id=id_column)), phrases)


def _prediction(name: str | None, entries: _Entries) -> Prediction:
    phrases, ids = tuple(phrase for phrase, _ in entries), tuple(term for _, term in entries)
    name = name or None
    return TermPrediction(name, phrases, ids) if any(ids) else Prediction(name, phrases)


def _with_ids(entries: _Entries, cell: str) -> _Entries:
    """Pair phrases with a cell's term ids, split at the separator that gives one for each."""
    for mark in ("||", ";", "|", "\n"):
        if cell and len(ids := cell.split(mark)) == len(entries):
            return [(p, term.strip() or None) for (p, _), term in zip(entries, ids, strict=True)]
    return entries


def _as_list(cell: Any, separator: str) -> Any:
    if type(cell) is int:  # a spreadsheet takes the lone phrase "1984" for a number
        return [cell]
    return split_cell(cell, separator) if isinstance(cell, str) else cell


def _phrases(items: Any) -> _Entries:
    if items is None or (isinstance(items, float) and items != items):
        return []
    if isinstance(items, Mapping | bytes) or not isinstance(items, Iterable):
        raise CorpusError(f"the keyphrases are a {type(items).__name__}, not a list", _LIST_REMEDY)
    return [(_phrase(item), _term_id(item)) for item in items]


def _term_id(item: Any) -> str | None:
    if isinstance(item, Mapping):
        given = item.get("term_id", item.get("uri"))
    else:
        given = getattr(item, "term_id", None)
    return str(given) if isinstance(given, str | int) else None


def _phrase(item: Any) -> PredictedPhrase:
    match item:
        case str():
            return PredictedPhrase(item)
        case {"text": str(text)} | {"label": str(text), "uri": _} | {"term_id": str(text)}:
            return PredictedPhrase(text, _number(item.get("score")))
        case int() | float() if not isinstance(item, bool):
            return PredictedPhrase(str(item))
        case Keyphrase():
            return PredictedPhrase(item.text, item.score)
        case [str(text), score] if _number(score) is not None:
            return PredictedPhrase(text)  # as KeyBERT and YAKE give; YAKE's best score is lowest
    raise CorpusError(f"{repr(item)[:60]} is not a phrase", _LIST_REMEDY)


def _number(value: Any) -> float | None:
    try:
        return float(value) if isinstance(value, str | Real) else None
    except (ValueError, OverflowError):
        return None
