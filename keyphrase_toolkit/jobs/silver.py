"""Labels from one file, matched with the documents of another."""

from collections import defaultdict
from collections.abc import Iterable

from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.corpus.predictions import PredictionSource, read_predictions


def labels_by_row(
    ids: Iterable[str], silver: PredictionSource, whose: str, remedy: str
) -> dict[int, list[str]]:
    """By id. Documents that share an id, as those of two files may, are taken in order."""
    rows: dict[str | None, list[int]] = defaultdict(list)
    for row, own_id in enumerate(ids):
        rows[own_id].append(row)
        rows[None].append(row)
    lists: dict[str | None, list[list[str]]] = defaultdict(list)
    for prediction in read_predictions(silver):
        lists[prediction.id].append([phrase.text for phrase in prediction.phrases])

    labels: dict[int, list[str]] = {}
    for name, own in lists.items():
        if len(own) != len(rows[name]):
            which = "with no id" if name is None else f"with the id {name!r}"
            raise CorpusError(
                f"the silver labels have {len(own):,} {which}, for {len(rows[name]):,} of the "
                f"{whose} documents",
                remedy,
            )
        labels.update((row, texts) for row, texts in zip(rows[name], own, strict=True) if texts)
    return labels
