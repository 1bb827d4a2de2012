"""Each document joined to its predictions, and the signs that the two do not belong together."""

import warnings
from collections.abc import Sequence

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError, KptkWarning
from keyphrase_toolkit.core.keyphrase import Prediction
from keyphrase_toolkit.evaluation.pairing import pair
from keyphrase_toolkit.report.claims import Claimed
from keyphrase_toolkit.report.entries import Entry

_REMEDY = "Give --corpus the documents that were labelled, with the same --…-field options"
_NOTHING = Claimed(Prediction(None, ()), [])
_LEAST_SHARE_PRESENT, _ENOUGH_PHRASES = 0.1, 20


def in_corpus_order(claimed: Sequence[Claimed], documents: Sequence[Document]) -> list[Claimed]:
    if not documents:
        raise CorpusError("the corpus has no documents", _REMEDY)
    if not claimed:
        raise CorpusError("there are no predictions", "Make some with `kptk extract`")
    predicted = [own.prediction.id for own in claimed]
    known = [document.id for document in documents]
    if predicted == known:  # as kptk writes them, and right even where an id is repeated
        return list(claimed)
    problems = pair([own.prediction for own in claimed], documents)[1]
    if None in predicted:
        return list(claimed)
    by_id = dict(zip(predicted, claimed, strict=True))
    if by_id.keys().isdisjoint(known):
        raise CorpusError(
            f"the predictions and the corpus share no id: the predictions begin with "
            f"{str(predicted[0])[:60]!r}, and the corpus with {known[0][:60]!r}",
            _REMEDY,
        )
    _warn_of([name for name in known if name not in by_id], "documents with no prediction")
    _warn_of(problems.unknown, "predictions with no document, which are left out")
    _warn_of(problems.repeated, "ids repeated in the predictions, where the last one counts")
    return [by_id.get(name, _NOTHING) for name in known]


def check_texts(entries: Sequence[Entry]) -> None:
    """Ids are often mere positions, so they can agree though the texts are others."""
    mentions = [(entry.document.id, own) for entry in entries for own in entry.predicted]
    placed = [(name, own) for name, own in mentions if own.claim.spans]
    lost = [(name, own.claim.text) for name, own in placed if not own.spans]
    if 2 * len(lost) > len(placed):
        raise CorpusError(
            f"the corpus is not the one that was labelled: {len(lost):,} of {len(placed):,} "
            f"present phrases are not in their documents, such as {lost[0][1][:60]!r} in "
            f"{lost[0][0][:60]!r}",
            _REMEDY,
        )
    _warn_of(
        list(dict.fromkeys(name for name, _ in lost)),
        "documents that have changed since they were labelled, and lack some present phrases",
    )
    present = sum(bool(own.spans) for _, own in mentions)
    expected = sum(not own.claim.is_absent for _, own in mentions)
    if expected >= _ENOUGH_PHRASES and present < _LEAST_SHARE_PRESENT * expected:
        _warn(
            f"only {present:,} of {len(mentions):,} phrases occur in their documents, so the "
            f"corpus may be the wrong one. {_REMEDY}."
        )


def _warn_of(ids: Sequence[str], what: str) -> None:
    if ids:
        _warn(f"{what}: {len(ids):,}, such as {ids[0][:60]!r}.")


def _warn(message: str) -> None:
    warnings.warn(message, KptkWarning, stacklevel=2)
