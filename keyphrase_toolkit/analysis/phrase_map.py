"""The themes on a plane, near each other if their documents are alike, and their main phrases."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.manifold import TSNE
from sklearn.preprocessing import normalize

from keyphrase_toolkit.analysis.counts import Counts
from keyphrase_toolkit.analysis.themes import Themes, concepts_of_themes

_FEWEST_TO_PLACE = 4
_LINKS = 2
_MIN_SIMILARITY = 0.1


class Point(NamedTuple):
    x: float
    y: float
    """Both from 0 to 1."""
    links: list[int]
    """The positions of the themes that are most like it."""


def main_phrases(
    counts: Counts, found: Themes, size: int, *, suggested: bool = False
) -> dict[int, int]:
    """Return recurring concepts, commonest first, with their themes. A larger theme gets more.

    With `suggested`, a phrase counts also in the documents for which it is only a guess.
    """
    if suggested and found.themes:
        counts = replace(
            counts, held=counts.held + counts.suggested, chosen=counts.chosen + counts.suggested
        )
        owned = zip(found.themes, concepts_of_themes(counts, found.members), strict=True)
        found = found._replace(themes=[t._replace(concepts=own) for t, (own, _) in owned])
    held = counts.held.sum(axis=0)
    turns = sorted(
        (rank / theme.size**0.5, number, column)
        for number, theme in enumerate(found.themes)
        for rank, column in enumerate([c for c in theme.concepts if held[c] > 1][:size])
    )
    return {column: number for _, number, column in sorted(turns[:size], key=lambda t: -held[t[2]])}


def theme_map(found: Themes) -> list[Point]:
    """Return a point for each theme."""
    if not found.themes:
        return []
    centres = normalize(found.members @ found.vectors)
    similarity = centres @ centres.T
    places = _positions(centres).round(3).tolist()
    return [Point(x, y, _nearest(similarity[row], row)) for row, (x, y) in enumerate(places)]


def _positions(centres: np.ndarray) -> np.ndarray:
    if len(centres) < _FEWEST_TO_PLACE:
        return np.array([(0.2, 0.2), (0.8, 0.2), (0.5, 0.8)])[: len(centres)]
    plane = TSNE(
        perplexity=min(4, (len(centres) - 1) / 2), method="exact", learning_rate=5, random_state=0
    ).fit_transform(centres)
    # Halfway to ranks, so that one far theme does not press all the others into a corner.
    ranks = plane.argsort(axis=0).argsort(axis=0) / (len(plane) - 1)
    return (ranks + (plane - plane.min(axis=0)) / np.ptp(plane, axis=0).clip(1e-9)) / 2


def _nearest(similarity: np.ndarray, itself: int) -> list[int]:
    others = (int(row) for row in np.argsort(-similarity, kind="stable") if row != itself)
    return [row for row in others if similarity[row] > _MIN_SIMILARITY][:_LINKS]
