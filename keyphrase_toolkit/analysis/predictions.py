"""Predictions with what evaluation has no use for: their spans, concepts, sources and ids."""

import math
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from keyphrase_toolkit.core.document import FIELDS, Document
from keyphrase_toolkit.core.keyphrase import (
    Keyphrase,
    LabelledDocument,
    PredictedPhrase,
    Prediction,
    Span,
)
from keyphrase_toolkit.corpus.columns import PredictionColumns
from keyphrase_toolkit.corpus.predictions import PredictionSource, with_their_items

_COLUMNS = PredictionColumns()


class PhraseDetails(NamedTuple):
    """A predicted phrase with all that its tool wrote. A plain list gives only the text."""

    text: str
    score: float | None = None
    concept: str = ""
    source: str = ""
    term_id: str = ""
    spans: tuple[Span, ...] = ()
    is_absent: bool = False
    acronym: str = ""


class Details(NamedTuple):
    """One document's prediction, with the details of each phrase."""

    prediction: Prediction
    phrases: list[PhraseDetails]
    language: str = ""
    """The code of the language in which it was labelled, if the tool wrote one."""


def read_details(source: PredictionSource, encoding: str) -> list[Details]:
    """Read what `read_predictions` does, and keep each phrase's spans, source and term id."""
    return [_details(prediction, item) for prediction, item in with_their_items(source, encoding)]


def _details(prediction: Prediction, item: Any) -> Details:
    details = {fields.get("text"): fields for fields in _described_phrases(item)}
    phrases = (phrase for phrase in prediction.phrases if phrase.text.strip())
    described = [_phrase_details(p, details.get(p.text, {})) for p in phrases]
    return Details(prediction, described, _language(item))


def _language(item: Any) -> str:
    if isinstance(item, Mapping):  # beside the input's own column, kptk's has a longer name
        given = item.get("keyphrase_language", item.get("language"))
    else:
        given = getattr(item, "language", None)
    return given if isinstance(given, str) else ""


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


def _phrase_details(phrase: PredictedPhrase, details: Mapping[str, Any]) -> PhraseDetails:
    score = phrase.score if math.isfinite(phrase.score or 0) else None
    concept, source, term_id, acronym = (
        sys.intern(str(details.get(name) or ""))
        for name in ("concept", "source", "term_id", "acronym")
    )
    concept = concept if "key" in details else ""  # another tool may mean something else by it
    spans, is_absent = tuple(_spans(details.get("spans"))), details.get("present") is False
    return PhraseDetails(phrase.text, score, concept, source, term_id, spans, is_absent, acronym)


def _spans(given: Any) -> Iterator[Span]:
    """Yield the spans in kptk's form. Another tool may mean something else by "spans"."""
    for span in given if isinstance(given, list) else ():
        match span:
            case {"field": field, "start": int(start), "end": int(end)} if field in FIELDS:
                yield Span("title" if field == "title" else "text", int(start), int(end))
