"""A long document as overlapping windows. Each reads like a short one: the title, then text."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

import numpy as np

from keyphrase_toolkit.supervised.subwords import Splitter, Subwords
from keyphrase_toolkit.text.analysis import Analysis

LEAST_WINDOW = 32

# Shares of a window: what the next one reads again, and the most that a repeated title may take.
_OVERLAP, _TITLE = 0.2, 0.25


class Window(NamedTuple):
    analysis: Analysis
    subwords: Subwords
    rows: np.ndarray
    """Where each of its words is in the document."""
    own: np.ndarray
    """Whether a phrase may start at each word. Near a cut that is left to the next window."""


def windows_of(analysis: Analysis, splitter: Splitter, size: int) -> Iterator[Window]:
    """`size` counts the opening and closing tokens too. An empty document has no window."""
    subwords = splitter.split(analysis)
    room = size - len(splitter.opening) - len(splitter.closing)
    if len(subwords.ids) <= room:
        if len(analysis):
            yield Window(analysis, subwords, np.arange(len(analysis)), np.ones(len(analysis), bool))
        return
    title = analysis.title_length if subwords.bounds[analysis.title_length] <= _TITLE * room else 0
    room -= int(subwords.bounds[title])
    stretches = _stretches(subwords.bounds[title:], room)
    own_start = 0
    for (start, end), following in zip(stretches, [*stretches[1:], None], strict=True):
        # A phrase runs to the right of its start, so most of the overlap is the later window's.
        own_end = end if following is None else following[0] + (end - following[0]) // 3
        rows = np.r_[:title, title + start : title + end]
        own = (rows < title) | ((rows >= title + own_start) & (rows < title + own_end))
        yield Window(analysis.part(rows.tolist()), _only(subwords, rows), rows, own)
        own_start = own_end


def _stretches(bounds: np.ndarray, room: int) -> list[tuple[int, int]]:
    """Runs of whole words: as few as will do, and of like length, as attention costs a square."""
    shared = int(_OVERLAP * room)
    stretches, start = [], 0
    while (left := int(bounds[-1] - bounds[start])) > room:
        count = ceil((left - shared) / (room - shared))
        length = ceil((left - shared) / count) + shared
        end = int(np.searchsorted(bounds, bounds[start] + length, side="right")) - 1
        stretches.append((start, end))
        start = max(int(np.searchsorted(bounds, bounds[end] - shared)), start + 1)
    return [*stretches, (start, len(bounds) - 1)]


def _only(subwords: Subwords, rows: np.ndarray) -> Subwords:
    starts, ends = subwords.bounds[rows], subwords.bounds[rows + 1]
    ids = np.concatenate([subwords.ids[start:end] for start, end in zip(starts, ends, strict=True)])
    return Subwords(ids, np.cumsum([0, *(ends - starts)], dtype=np.int32))
