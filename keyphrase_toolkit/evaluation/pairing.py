"""Which prediction belongs to which gold document, and which ids do not fit."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.core.keyphrase import PredictedPhrase, Prediction

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class MappedPrediction(Prediction):
    terms: tuple[PredictedPhrase, ...]
    """Those of its phrases that are terms, each with its id for a text."""


@dataclass(frozen=True)
class IdProblems:
    missing: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
    repeated: tuple[str, ...] = ()
    repeated_in_gold: tuple[str, ...] = ()

    def describe(self) -> list[str]:
        kinds = (
            (self.missing, "of the gold with no prediction, scored 0"),
            (self.unknown, "of the predictions not in the gold, left out"),
            (self.repeated, "repeated in the predictions, where the last one counts"),
            (self.repeated_in_gold, "repeated in the gold, where each one counts, in order"),
        )
        return [
            f"{len(ids):,} id{'s' * (len(ids) > 1)} {fate}: "
            f"{', '.join(repr(name[:60]) for name in ids[:5])}{', …' * (len(ids) > 5)}"
            for ids, fate in kinds
            if ids
        ]


def pair(
    predictions: Sequence[Prediction], gold: Sequence[Document]
) -> tuple[list[tuple[PredictedPhrase, ...]], IdProblems]:
    """Return the predicted phrases for each gold document, and the ids that do not fit."""
    paired, problems = pair_predictions(predictions, gold)
    return [prediction.phrases for prediction in paired], problems


def pair_predictions(
    predictions: Sequence[Prediction], gold: Sequence[Document]
) -> tuple[list[Prediction], IdProblems]:
    ids = [prediction.id for prediction in predictions if prediction.id is not None]
    if len(ids) < len(predictions):
        _check_positions(predictions, gold)
        return list(predictions), IdProblems()
    predicted, known = Counter(ids), Counter(document.id for document in gold)
    problems = IdProblems(
        missing=tuple(dict.fromkeys(d.id for d in gold if d.keyphrases and d.id not in predicted)),
        unknown=tuple(name for name in predicted if name not in known),
        repeated=tuple(name for name, n in predicted.items() if 1 < n != known[name]),
        repeated_in_gold=tuple(name for name, count in known.items() if count > 1),
    )
    nothing = Prediction(None, ())
    return in_gold_order(ids, predictions, [document.id for document in gold], nothing), problems


def in_gold_order(
    ids: Sequence[str | None], items: Sequence[T], gold_ids: Sequence[str], missing: T
) -> list[T]:
    """Return each gold id's item: in order if both sides repeat it as often, or else the last.

    >>> in_gold_order(["1", "1", "2", "2"], "abcd", ["2", "1", "1", "3"], "-")
    ['d', 'a', 'b', '-']
    """
    by_id = defaultdict(list)
    for name, item in zip(ids, items, strict=True):
        by_id[name].append(item)
    counts = Counter(gold_ids)
    in_order = {name: iter(by_id[name]) for name in counts if len(by_id[name]) == counts[name]}
    return [next(in_order[n]) if n in in_order else (by_id[n] or [missing])[-1] for n in gold_ids]


def _check_positions(predictions: Sequence[Prediction], gold: Sequence[Document]) -> None:
    nameless = [place for place, p in enumerate(predictions, start=1) if p.id is None]
    if len(nameless) < len(predictions):
        raise CorpusError(
            f"prediction {nameless[0]} has no id, though others have one",
            "Give every prediction an id, or none to match them by order",
        )
    if len(predictions) != len(gold):
        raise CorpusError(
            f"the predictions have no ids and number {len(predictions):,}, but the gold "
            f"documents number {len(gold):,}",
            "Give each prediction its document's id, or give one for each document in order",
        )
