"""The commonest phrases on a plane, near each other if their documents use the same words."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.manifold import TSNE
from sklearn.preprocessing import normalize

from keyphrase_toolkit.report.entries import Entry
from keyphrase_toolkit.text.languages import Language

_MOST_PHRASES, _LEAST_PHRASES = 60, 4
_COLOURS = 8
_PHRASES_IN_GROUP = 4
_LINKS = 2
_LEAST_LIKENESS = 0.1
# Enough to tell what a phrase's documents are about, and a bound on the time that it takes.
_DOCUMENTS_READ, _CHARACTERS_READ = 100, 3000


class Point(NamedTuple):
    key: str
    x: float
    y: float
    """Both from 0 to 1."""
    group: int
    links: list[int]
    """The positions in the map of its nearest phrases."""


def phrase_map(entries: Sequence[Entry], language: Language) -> list[Point]:
    """Commonest first. Empty if there is too little to relate."""
    keys_of = [dict.fromkeys(mention.key for mention in entry.predicted) for entry in entries]
    counts = Counter(key for own in keys_of for key in own)
    keys = [key for key, count in counts.most_common(_MOST_PHRASES) if count > 1]
    if len(keys) < _LEAST_PHRASES:
        return []
    holders = [[row for row, own in enumerate(keys_of) if key in own] for key in keys]
    vectors = _vectors(holders, entries, language)
    if not vectors.any():
        return []
    likeness = vectors @ vectors.T
    groups = fcluster(
        linkage(vectors, "ward"), min(_COLOURS, len(keys) // _PHRASES_IN_GROUP), "maxclust"
    )
    return [
        Point(key, round(x, 3), round(y, 3), int(groups[row]) - 1, _nearest(likeness[row], row))
        for row, (key, (x, y)) in enumerate(zip(keys, _positions(likeness).tolist(), strict=True))
    ]


def _vectors(
    holders: list[list[int]], entries: Sequence[Entry], language: Language
) -> NDArray[np.float64]:
    """For each phrase, how the words of its documents differ from those of the others'."""
    samples = [rows[:: len(rows) // _DOCUMENTS_READ + 1] for rows in holders]
    read = sorted({row for rows in samples for row in rows})
    # With its phrases, no document is empty, and those that share a phrase share a word.
    texts = (
        [*_words(entries[row], language), *(mention.key for mention in entries[row].predicted)]
        for row in read
    )
    weights = TfidfVectorizer(analyzer=list, min_df=2, sublinear_tf=True).fit_transform(texts)
    means = [np.ravel(weights[np.searchsorted(read, rows)].mean(axis=0)) for rows in samples]
    vectors = normalize(np.array(means))
    return normalize((vectors - vectors.mean(axis=0)).round(9))


def _words(entry: Entry, language: Language) -> list[str]:
    text = f"{entry.document.title} {entry.document.text}"[:_CHARACTERS_READ]
    words = (word.strip(".,;:!?()") for word in language.for_scoring(text).lower().split())
    return [word for word in words if word not in language.function_words]


def _positions(likeness: NDArray[np.float64]) -> NDArray[np.float64]:
    plane = TSNE(
        perplexity=min(8, (len(likeness) - 1) / 2),
        metric="precomputed",
        method="exact",
        init="random",
        learning_rate=10,
        random_state=0,
    ).fit_transform((1 - likeness).clip(0))
    # Halfway to ranks, so that one far phrase does not press all the others into a corner.
    ranks = plane.argsort(axis=0).argsort(axis=0) / (len(plane) - 1)
    return (ranks + (plane - plane.min(axis=0)) / np.ptp(plane, axis=0).clip(1e-9)) / 2


def _nearest(likeness: NDArray[np.float64], own: int) -> list[int]:
    others = (int(row) for row in np.argsort(-likeness, kind="stable") if row != own)
    return [row for row in others if likeness[row] > _LEAST_LIKENESS][:_LINKS]
