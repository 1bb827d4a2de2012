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
from keyphrase_toolkit.corpus.columns import PredictionColumns, cell_text, split_cell
from keyphrase_toolkit.corpus.files import find_files
from keyphrase_toolkit.corpus.formats import Records, read_plain_text, read_table
from keyphrase_toolkit.corpus.reading import codec
from keyphrase_toolkit.corpus.writing import without_formula_guard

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
        with file.records(_COLUMNS, encoding) as (reader, records):
            if reader is read_plain_text:
                raise CorpusError(
                    "plain text cannot hold predictions",
                    'Use JSON Lines, CSV or TSV, with "id" and "keyphrases"',
                )
            yield from _from_table(records) if reader is read_table else _from_json(records)


def _from_table(records: Records) -> Iterator[Prediction]:
    for _, record in records:
        yield _from_record({name: without_formula_guard(cell) for name, cell in record.items()})


def _from_json(records: Records) -> Iterator[Prediction]:
    return (_from_record(record) for _, record in records)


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
    cells = [split_cell(cell, lone_mark) if isinstance(cell, str) else cell for cell in lists]
    return Prediction(cell_text(record, id_column) or None, sum(map(_phrases, cells), ()))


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
