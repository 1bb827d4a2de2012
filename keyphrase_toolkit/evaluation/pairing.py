"""Which prediction belongs to which gold document, and which ids do not fit."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.core.keyphrase import PredictedPhrase, Prediction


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
            (self.repeated_in_gold, "repeated in the gold, where each one counts"),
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
    ids = [prediction.id for prediction in predictions if prediction.id is not None]
    if len(ids) < len(predictions):
        _check_positions(predictions, gold)
        return [prediction.phrases for prediction in predictions], IdProblems()
    by_id = {prediction.id: prediction.phrases for prediction in predictions}
    predicted, known = Counter(ids), Counter(document.id for document in gold)
    problems = IdProblems(
        missing=tuple(dict.fromkeys(d.id for d in gold if d.keyphrases and d.id not in by_id)),
        unknown=tuple(name for name in predicted if name not in known),
        repeated=tuple(name for name, count in predicted.items() if count > 1),
        repeated_in_gold=tuple(name for name, count in known.items() if count > 1),
    )
    return [by_id.get(document.id, ()) for document in gold], problems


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
