"""The themes' main phrases on a plane, near each other if their documents are alike."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.manifold import TSNE
from sklearn.preprocessing import normalize

from keyphrase_toolkit.analysis.counts import Counts
from keyphrase_toolkit.analysis.themes import Themes, concepts_of_themes

_MIN_PHRASES = 4
_LINKS = 2
_MIN_SIMILARITY = 0.3


class Point(NamedTuple):
    concept: int
    """Its column."""
    x: float
    y: float
    """Both from 0 to 1."""
    theme: int
    links: list[int]
    """The positions in the map of its nearest phrases."""


def main_phrases(counts: Counts, found: Themes, size: int) -> dict[int, int]:
    """Return recurring concepts, commonest first, with their themes. A larger theme gets more."""
    held = counts.held.sum(axis=0)
    turns = sorted(
        (rank / theme.size**0.5, number, column)
        for number, theme in enumerate(found.themes)
        for rank, column in enumerate([c for c in theme.concepts if held[c] > 1][:size])
    )
    return {column: number for _, number, column in sorted(turns[:size], key=lambda t: -held[t[2]])}


def phrase_map(
    counts: Counts, found: Themes, size: int = 60, *, suggested: bool = False
) -> list[Point]:
    """Return a point for each main phrase, commonest first; none if too few recur.

    With `suggested`, a phrase counts also in the documents for which it is only a guess.
    """
    if suggested:
        counts = replace(
            counts, held=counts.held + counts.suggested, chosen=counts.chosen + counts.suggested
        )
        owned = zip(found.themes, concepts_of_themes(counts, found.members), strict=True)
        found = found._replace(themes=[t._replace(concepts=own) for t, (own, _) in owned])
    theme_of = main_phrases(counts, found, size)
    if len(theme_of) < _MIN_PHRASES:
        return []
    vectors = normalize(counts.held[:, list(theme_of)].T @ found.vectors)
    similarity = vectors @ vectors.T
    themes = np.array(list(theme_of.values()))
    # Halving the distances within a theme keeps it together, so that it can be named on the map.
    distances = (1 - similarity).clip(0) / (1 + (themes[:, None] == themes))
    places = _positions(distances).round(3).tolist()
    return [
        Point(concept, x, y, theme_of[concept], _nearest(similarity[row], row))
        for row, (concept, (x, y)) in enumerate(zip(theme_of, places, strict=True))
    ]


def _positions(distances: np.ndarray) -> np.ndarray:
    plane = TSNE(
        perplexity=min(8, (len(distances) - 1) / 2),
        metric="precomputed",
        method="exact",
        init="random",
        learning_rate=10,
        random_state=0,
    ).fit_transform(distances)
    # Halfway to ranks, so that one far phrase does not press all the others into a corner.
    ranks = plane.argsort(axis=0).argsort(axis=0) / (len(plane) - 1)
    return (ranks + (plane - plane.min(axis=0)) / np.ptp(plane, axis=0).clip(1e-9)) / 2


def _nearest(similarity: np.ndarray, itself: int) -> list[int]:
    others = (int(row) for row in np.argsort(-similarity, kind="stable") if row != itself)
    return [row for row in others if similarity[row] > _MIN_SIMILARITY][:_LINKS]
