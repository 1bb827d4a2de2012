"""Labels from one file, matched with the documents of another."""

from collections import defaultdict
from collections.abc import Iterable

from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.corpus.predictions import PredictionSource, read_predictions


def labels_by_row(
    ids: Iterable[str], silver: PredictionSource, whose: str, remedy: str
) -> dict[int, list[str]]:
    """Match labels to rows by id. Documents that share one, as in two files, go in order."""
    rows: dict[str | None, list[int]] = defaultdict(list)
    for row, document_id in enumerate(ids):
        rows[document_id].append(row)
        rows[None].append(row)
    lists: dict[str | None, list[list[str]]] = defaultdict(list)
    for prediction in read_predictions(silver):
        lists[prediction.id].append([phrase.text for phrase in prediction.phrases])

    labels: dict[int, list[str]] = {}
    for name, found in lists.items():
        if len(found) != len(rows[name]):
            which = "with no id" if name is None else f"with the id {name!r}"
            raise CorpusError(
                f"the silver labels have {len(found):,} {which}, for {len(rows[name]):,} of the "
                f"{whose} documents",
                remedy,
            )
        labels.update((row, texts) for row, texts in zip(rows[name], found, strict=True) if texts)
    return labels
