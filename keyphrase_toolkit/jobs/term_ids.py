"""The term ids that gold records and predictions stand for, whether they hold ids or labels."""

import re
import warnings
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import zip_longest

from keyphrase_toolkit.core.errors import KptkWarning, spelled
from keyphrase_toolkit.core.keyphrase import PredictedPhrase, Prediction
from keyphrase_toolkit.core.vocabulary import Vocabulary
from keyphrase_toolkit.corpus.cells import cell_phrases
from keyphrase_toolkit.corpus.columns import Record
from keyphrase_toolkit.corpus.names import plain
from keyphrase_toolkit.corpus.predictions import TermPrediction
from keyphrase_toolkit.evaluation.pairing import MappedPrediction
from keyphrase_toolkit.ranking.steering.labels import PreferredLabels

_URI = re.compile(r"<?((?:https?://|urn:)[^\s<>]+)>?")
_ID_COLUMN = re.compile(r"subjects|(subject|term) ?(id|uri)s?|uris")


def gold_ids(
    records: Sequence[Record],
    predictions: Sequence[Prediction],
    vocabulary: Vocabulary | None,
    labels: PreferredLabels,
) -> list[set[str]]:
    """Return each record's term ids. The sets are empty if terms cannot be scored.

    They come from the keyphrases if those are ids, else from a column of ids such as `subjects`,
    and else from the keyphrases that name a term of the vocabulary.
    """
    if vocabulary:
        known = {term.id for term in vocabulary.terms if term.id != term.label}
    else:
        known = {i for p in predictions for phrase, i in _with_ids(p) if i and i != phrase.text}
        known |= {i for p in predictions for phrase in p.phrases if (i := _uri(phrase.text))}
    keyphrases = [bare_ids(record.document.keyphrases) for record in records]
    for lists in (keyphrases, list(map(_ids_beside, records))) if known else ():
        if _are_ids({value for each in lists for value in each}, known, bool(vocabulary)):
            return [{_id_of(value, labels) or value for value in each} for each in lists]
    if not known and any(keyphrases) and all(_uri(v) for each in keyphrases for v in each):
        message = (
            "the gold holds term ids, and the predictions have none. "
            f"Give {spelled('vocabulary')} with the ids and their labels."
        )
        warnings.warn(message, KptkWarning, stacklevel=1)
    return [{i for text in each if (i := _id_of(text, labels))} for each in keyphrases]


def as_terms(predictions: Sequence[Prediction], labels: PreferredLabels) -> list[MappedPrediction]:
    """Return the predictions with preferred labels, and with the ids of those that are terms."""
    lists = [list(_with_ids(prediction)) for prediction in predictions]
    by_id = labels.gave({(p.text, term_id) for pairs in lists for p, term_id in pairs if term_id})
    mapped = []
    for prediction, pairs in zip(predictions, lists, strict=True):
        phrases, terms = [], []
        for phrase, given in pairs:
            text = _uri(phrase.text) or phrase.text
            trusted = given if by_id or _uri(given or "") else None
            if label := labels.label_for(text, trusted):
                phrases.append(phrase._replace(text=label))
            foreign = None if _id_of("", labels, given) else given
            if term_id := _id_of(text, labels, trusted) or foreign or _uri(text):
                terms.append(phrase._replace(text=term_id))
        mapped.append(MappedPrediction(prediction.id, tuple(phrases), tuple(terms)))
    return mapped


def _are_ids(values: Set[str], known: Set[str], has_vocabulary: bool) -> bool:
    """Most must look like ids, since a label may be one by chance, as "1984" is."""
    like_ids = sum(v in known or bool(_uri(v)) or any(map(str.isdigit, v)) for v in values)
    all_missed = not has_vocabulary and any(map(_uri, values)) and any(map(_uri, known))
    return 2 * like_ids > len(values) and (all_missed or not known.isdisjoint(values))


def _with_ids(prediction: Prediction) -> Iterator[tuple[PredictedPhrase, str | None]]:
    ids = prediction.term_ids if isinstance(prediction, TermPrediction) else ()
    return zip_longest(prediction.phrases, ids)


def _ids_beside(record: Record) -> list[str]:
    """`kptk review` writes each term's id with its label, and a catalogue has a column of them."""
    cell = record.cells.get(record.columns.keyphrases or "")
    terms = [item for item in cell if isinstance(item, Mapping)] if isinstance(cell, list) else []
    return [str(term["term_id"]) for term in terms if term.get("term_id")] or id_cells(record)


def id_cells(record: Record) -> list[str]:
    cells = (cell for name, cell in record.cells.items() if _ID_COLUMN.fullmatch(plain(name)))
    return bare_ids([value for cell in cells for value in cell_phrases(cell)])


def bare_ids(values: Sequence[str]) -> list[str]:
    """Annif writes its URIs in angle brackets, with spaces between."""
    found = []
    for value in values:
        uris = [uri for part in value.split() if (uri := _uri(part))]
        found += uris if len(uris) == len(value.split()) else [value.strip()]
    return found


def _uri(text: str) -> str | None:
    match = _URI.fullmatch(text)
    return match[1] if match else None


def _id_of(text: str, labels: PreferredLabels, term_id: str | None = None) -> str | None:
    term = labels.term_for(text, term_id)
    return term.id if term else None
