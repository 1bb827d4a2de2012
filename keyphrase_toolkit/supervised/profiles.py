"""How well a text fits the training documents of a label, be they its neighbours or not."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from keyphrase_toolkit.index.lookup import MISSING
from keyphrase_toolkit.index.sparse import bounds_of, ranges
from keyphrase_toolkit.supervised.memory import LabelMemory, terms_in
from keyphrase_toolkit.text.analysis import Analysis

_MOST_DOCUMENTS = 100
# A term's rate under a label is drawn towards its usual one, as by so many more documents.
_SMOOTHING = 10


class Profiles(NamedTuple):
    """A cell for each label. Neither the text itself nor a near-copy of it counts."""

    documents: np.ndarray
    """How many were read."""
    similarity: np.ndarray
    """Their cosines with the text, summed."""
    lift: np.ndarray
    """Naive Bayes: the mean log of how much likelier the text's terms are in them than anywhere."""


def profiles_of(rows: np.ndarray, memory: LabelMemory, analysis: Analysis) -> Profiles:
    owners, sampled = _spread_sample(memory.by_label, rows)
    documents, columns = np.unique(sampled, return_inverse=True)
    overlap = memory.index.overlap(terms_in(analysis), documents)
    counted = (~overlap.near_copies[columns]).astype(np.float32)
    bounds = bounds_of(np.bincount(owners, minlength=len(rows)))
    members = csr_array((counted, columns, bounds), shape=(len(rows), len(documents)))

    sizes, holding = members.sum(axis=1), (members @ overlap.held).toarray()
    rates = (holding + _SMOOTHING * overlap.rates) / (sizes[:, None] + _SMOOTHING)
    lift = (np.log(rates / overlap.rates) * overlap.weights).sum(axis=1)
    return Profiles(sizes, members @ overlap.cosines, lift / (overlap.weights.sum() or 1))


def _spread_sample(by_label: csr_array, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a place in `rows` and a document. A `MISSING` label has none."""
    starts = by_label.indptr[rows].astype(np.int64)
    totals = np.where(rows == MISSING, 0, by_label.indptr[rows + 1] - starts)
    sizes = np.minimum(totals, _MOST_DOCUMENTS)
    owners, steps = np.repeat(np.arange(len(rows)), sizes), ranges(np.zeros_like(sizes), sizes)
    return owners, by_label.indices[starts[owners] + steps * totals[owners] // sizes[owners]]
