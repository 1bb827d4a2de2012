"""From keyphrases to tags, and from tags back to places."""

from collections.abc import Iterable
from enum import IntEnum

import numpy as np

from keyphrase_toolkit.text.analysis import LONGEST_PHRASE, Analysis, Occurrence


class Tag(IntEnum):
    """The values are the rows of stored weights."""

    OUTSIDE = 0
    BEGIN = 1
    INSIDE = 2
    """The first subword of a later word of a phrase."""
    EXTEND = 3
    """The paper's X: a later subword of any word of a phrase."""


def word_tags(analysis: Analysis, phrases: Iterable[str]) -> np.ndarray:
    """Tag every occurrence of every phrase. Where two overlap, the longer one wins."""
    tags = np.full(len(analysis), Tag.OUTSIDE, dtype=np.int8)
    keys = map(analysis.language.phrase_key, phrases)
    places = {place for key in keys for place in analysis.occurrences(key)}
    for start, end in sorted(places, key=lambda place: (place[0] - place[1], place)):
        if not tags[start:end].any():
            tags[start], tags[start + 1 : end] = Tag.BEGIN, Tag.INSIDE
    return tags


def subword_tags(tags: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Word `i` is the subwords from `bounds[i]` up to `bounds[i + 1]`."""
    spread = np.repeat(np.where(tags, Tag.EXTEND, Tag.OUTSIDE).astype(np.int8), np.diff(bounds))
    spread[bounds[:-1]] = tags
    return spread


def tagged_places(analysis: Analysis, tags: np.ndarray, bounds: np.ndarray) -> list[Occurrence]:
    """B opens a phrase, and I and X extend it. A word goes by the tag of its first subword."""
    firsts, places = tags[bounds[:-1]], []
    for start in np.flatnonzero(firsts == Tag.BEGIN).tolist():
        end = start + 1
        for row in range(start + 1, min(start + LONGEST_PHRASE, len(analysis))):
            if firsts[row] < Tag.INSIDE or not analysis.may_be_inside(row):
                break
            end = row + 1 if analysis.keys[row] else end
        if analysis.keys[start]:
            places.append((start, end))
    return places
