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

from keyphrase_toolkit.report.mentions import MarkedDocument
from keyphrase_toolkit.text.languages import Language

_MAX_PHRASES, _MIN_PHRASES = 60, 4
_COLOURS = 8
_PHRASES_IN_GROUP = 4
_LINKS = 2
_MIN_SIMILARITY = 0.1
# Enough to tell what a phrase's documents are about, and a bound on the time that it takes.
_DOCUMENTS_READ, _CHARACTERS_READ = 100, 3000


class Point(NamedTuple):
    concept: str
    x: float
    y: float
    """Both from 0 to 1."""
    group: int
    links: list[int]
    """The positions in the map of its nearest phrases."""


def phrase_map(marked: Sequence[MarkedDocument], language: Language) -> list[Point]:
    """Return a point for each common phrase, commonest first; none if too few recur."""
    concepts_of = [dict.fromkeys(mention.concept for mention in item.predicted) for item in marked]
    counts = Counter(concept for found in concepts_of for concept in found)
    concepts = [concept for concept, count in counts.most_common(_MAX_PHRASES) if count > 1]
    if len(concepts) < _MIN_PHRASES:
        return []
    postings = [
        [row for row, found in enumerate(concepts_of) if concept in found] for concept in concepts
    ]
    vectors = _vectors(postings, marked, language)
    if not vectors.any():
        return []
    similarity = vectors @ vectors.T
    groups = fcluster(
        linkage(vectors, "ward"), min(_COLOURS, len(concepts) // _PHRASES_IN_GROUP), "maxclust"
    )
    return [
        Point(
            concept, round(x, 3), round(y, 3), int(groups[row]) - 1, _nearest(similarity[row], row)
        )
        for row, (concept, (x, y)) in enumerate(
            zip(concepts, _positions(similarity).tolist(), strict=True)
        )
    ]


def _vectors(
    postings: list[list[int]], marked: Sequence[MarkedDocument], language: Language
) -> NDArray[np.float64]:
    """Return, for each phrase, its documents' mean TF-IDF vector less that of all phrases."""
    samples = [rows[:: len(rows) // _DOCUMENTS_READ + 1] for rows in postings]
    read = sorted({row for rows in samples for row in rows})
    # With its phrases, no document is empty, and those that share a phrase share a word.
    texts = (
        [*_words(marked[row], language), *(mention.concept for mention in marked[row].predicted)]
        for row in read
    )
    weights = TfidfVectorizer(analyzer=list, min_df=2, sublinear_tf=True).fit_transform(texts)
    means = [np.ravel(weights[np.searchsorted(read, rows)].mean(axis=0)) for rows in samples]
    vectors = normalize(np.array(means))
    return normalize((vectors - vectors.mean(axis=0)).round(9))


def _words(item: MarkedDocument, language: Language) -> list[str]:
    text = f"{item.document.title} {item.document.text}"[:_CHARACTERS_READ]
    words = (word.strip(".,;:!?()") for word in language.for_scoring(text).lower().split())
    return [word for word in words if word not in language.function_words]


def _positions(similarity: NDArray[np.float64]) -> NDArray[np.float64]:
    plane = TSNE(
        perplexity=min(8, (len(similarity) - 1) / 2),
        metric="precomputed",
        method="exact",
        init="random",
        learning_rate=10,
        random_state=0,
    ).fit_transform((1 - similarity).clip(0))
    # Halfway to ranks, so that one far phrase does not press all the others into a corner.
    ranks = plane.argsort(axis=0).argsort(axis=0) / (len(plane) - 1)
    return (ranks + (plane - plane.min(axis=0)) / np.ptp(plane, axis=0).clip(1e-9)) / 2


def _nearest(similarity: NDArray[np.float64], itself: int) -> list[int]:
    others = (int(row) for row in np.argsort(-similarity, kind="stable") if row != itself)
    return [row for row in others if similarity[row] > _MIN_SIMILARITY][:_LINKS]
