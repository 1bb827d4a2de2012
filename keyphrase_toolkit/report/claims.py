"""Predictions with what evaluation has no use for: their spans, sources and term ids."""

import math
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from keyphrase_toolkit.core.document import FIELDS, Document
from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.core.keyphrase import (
    Keyphrase,
    LabelledDocument,
    PredictedPhrase,
    Prediction,
    Span,
)
from keyphrase_toolkit.corpus.columns import PredictionColumns
from keyphrase_toolkit.corpus.files import CorpusFile, find_files
from keyphrase_toolkit.corpus.predictions import PredictionSource, read_predictions
from keyphrase_toolkit.corpus.reading import codec

_COLUMNS = PredictionColumns()


class Claim(NamedTuple):
    """What a tool says of one phrase. A plain list gives only the text."""

    text: str
    score: float | None = None
    key: str = ""
    source: str = ""
    term_id: str = ""
    spans: tuple[Span, ...] = ()
    is_absent: bool = False


class Claimed(NamedTuple):
    prediction: Prediction
    claims: list[Claim]


def read_claims(source: PredictionSource, encoding: str) -> list[Claimed]:
    """From whatever `read_predictions` takes, which also finds the faults."""
    if isinstance(source, str | PathLike):
        files = find_files(Path(source), alone=True)
        return [claimed for file in files for claimed in _from_file(file, encoding)]
    items = list(source) if isinstance(source, Iterator) else source
    predictions = read_predictions(items)
    return list(map(_claimed, predictions, items.values() if isinstance(items, Mapping) else items))


def _from_file(file: CorpusFile, encoding: str) -> Iterator[Claimed]:
    try:
        predictions = read_predictions(file.path, encoding)
    except CorpusError as error:  # a pipe is read from a copy, whose name would mean nothing
        cause = error.cause.replace(str(file.path), file.shown_as)
        raise CorpusError(cause, error.remedy) from error
    entries = file.entries(file.format(_COLUMNS, codec(encoding)), _COLUMNS, codec(encoding))
    return map(_claimed, predictions, (cells for _, cells in entries))


def _claimed(prediction: Prediction, item: Any) -> Claimed:
    details = {own.get("text"): own for own in _described_phrases(item)}
    phrases = (phrase for phrase in prediction.phrases if phrase.text.strip())
    return Claimed(prediction, [_claim(own, details.get(own.text, {})) for own in phrases])


def _described_phrases(item: Any) -> Iterator[Mapping[str, Any]]:
    lists: Iterable[Any] = [item]
    if isinstance(item, LabelledDocument | Document):
        lists = [item.keyphrases]
    elif isinstance(item, Mapping):
        lists = (item[column] for column in _COLUMNS.find(tuple(item))[1])
    for phrases in lists:
        for phrase in phrases if isinstance(phrases, list | tuple) else ():
            if isinstance(phrase, Keyphrase | Mapping):
                yield phrase.to_dict() if isinstance(phrase, Keyphrase) else phrase


def _claim(phrase: PredictedPhrase, details: Mapping[str, Any]) -> Claim:
    score = phrase.score if math.isfinite(phrase.score or 0) else None
    key, source, term_id = (str(details.get(name) or "") for name in ("key", "source", "term_id"))
    spans = tuple(_spans(details.get("spans")))
    return Claim(phrase.text, score, key, source, term_id, spans, details.get("present") is False)


def _spans(given: Any) -> Iterator[Span]:
    """Another tool may mean something else by "spans", and then the phrase is looked for."""
    for span in given if isinstance(given, list) else ():
        match span:
            case {"field": field, "start": int(start), "end": int(end)} if field in FIELDS:
                yield Span(field, int(start), int(end))
