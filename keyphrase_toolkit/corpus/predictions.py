"""Any tool's predictions, from a file or from Python."""

from collections.abc import Iterable, Iterator, Mapping
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.core.keyphrase import Keyphrase, LabelledDocument
from keyphrase_toolkit.core.prediction import PredictedPhrase, Prediction
from keyphrase_toolkit.corpus.cells import cell_text, split_cell
from keyphrase_toolkit.corpus.columns import PredictionColumns
from keyphrase_toolkit.corpus.files import find_files
from keyphrase_toolkit.corpus.formats import TABLE
from keyphrase_toolkit.corpus.output.text import without_formula_guard
from keyphrase_toolkit.corpus.reading import codec

PredictionSource = str | PathLike[str] | Mapping[Any, Any] | Iterable[Any]

_COLUMNS = PredictionColumns()
_LIST_REMEDY = 'Give a list of strings, or of objects with a "text"'


def read_predictions(source: PredictionSource, encoding: str = "utf-8") -> list[Prediction]:
    if isinstance(source, str | PathLike):
        return list(_from_files(Path(source), codec(encoding)))
    if isinstance(source, Mapping):
        source = [{"id": name, "keyphrases": phrases} for name, phrases in source.items()]
    if not isinstance(source, Iterable) or hasattr(source, "columns"):
        raise CorpusError(
            f"cannot read predictions from a {type(source).__name__}",
            "Pass a path, a dictionary from ids to lists of phrases, or a list of such lists",
        )
    predictions = []
    for position, item in enumerate(source, start=1):
        try:
            predictions.append(_from_item(item))
        except CorpusError as error:
            raise CorpusError(f"prediction {position}: {error.cause}", error.remedy) from error
    return predictions


def _from_files(path: Path, encoding: str) -> Iterator[Prediction]:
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
                yield _from_record(_unguarded(cells) if form is TABLE else cells)
            except CorpusError as error:
                raise file.located(error, place) from error


def _unguarded(cells: Mapping[str, str]) -> dict[str, str]:
    return {name: without_formula_guard(cell) for name, cell in cells.items()}


def _from_item(item: Any) -> Prediction:
    if isinstance(item, Prediction):
        return item
    if isinstance(item, LabelledDocument | Document):
        return Prediction(item.id or None, _phrases(item.keyphrases))
    if isinstance(item, Mapping):
        return _from_record(item)
    if isinstance(item, str):
        raise CorpusError("it is one string", "Give a list of phrases for each document")
    return Prediction(None, _phrases(item))


def _from_record(record: Mapping[str, Any]) -> Prediction:
    id_column, list_columns = _COLUMNS.find(tuple(record))
    # kptk's own tables have a column for each kind, and a comma there is part of a phrase.
    lone_mark = "," if len(list_columns) == 1 else ";"
    lists = (record[column] for column in list_columns)
    phrases = (_phrases(_as_list(cell, lone_mark)) for cell in lists)
    return Prediction(cell_text(record, id_column) or None, sum(phrases, ()))


def _as_list(cell: Any, lone_mark: str) -> Any:
    if type(cell) is int:  # a spreadsheet takes the lone phrase "1984" for a number
        return [cell]
    return split_cell(cell, lone_mark) if isinstance(cell, str) else cell


def _phrases(items: Any) -> tuple[PredictedPhrase, ...]:
    if items is None or (isinstance(items, float) and items != items):
        return ()
    if isinstance(items, Mapping | bytes) or not isinstance(items, Iterable):
        raise CorpusError(f"the keyphrases are a {type(items).__name__}, not a list", _LIST_REMEDY)
    return tuple(map(_phrase, items))


def _phrase(item: Any) -> PredictedPhrase:
    match item:
        case str():
            return PredictedPhrase(item)
        case {"text": str(text)}:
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
