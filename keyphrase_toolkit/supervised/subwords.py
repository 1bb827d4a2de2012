"""Words cut into a tokenizer's subwords, and a long document into overlapping windows of them.

Each window reads like a short document: the title, then text.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from math import ceil
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.words import BREAK

MOST_PIECES = 8
"""Of one word. The rest of a longer one is not read, so that any word fits in any window."""
LENGTH_STEP = 16
"""Batches are padded to a multiple of it: kernels are compiled for each shape."""

LEAST_WINDOW = 32

# Shares of a window: what the next one reads again, and the most that a repeated title may take.
_OVERLAP, _TITLE = 0.2, 0.25


class Subwords(NamedTuple):
    ids: np.ndarray
    bounds: np.ndarray
    """Word `i` is the subwords from `bounds[i]` up to `bounds[i + 1]`, and has at least one."""


class Splitter:
    """Each word is cut on its own, so no subword crosses two words, whatever the tokenizer."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        framed = tokenizer.encode("a")
        inner = [row for row, special in enumerate(framed.special_tokens_mask) if not special]
        self.opening, self.closing = framed.ids[: inner[0]], framed.ids[inner[-1] + 1 :]
        self._full_stop = tokenizer.encode(".", add_special_tokens=False).ids[-1:] or [0]
        self.padding = self._full_stop[0]
        """It is masked, so any token will do."""
        self._pieces = lru_cache(maxsize=1 << 17)(self._cut)

    def room(self, size: int) -> int:
        """Return how many subwords fit in a window, beside its opening and closing tokens."""
        return size - len(self.opening) - len(self.closing)

    def split(self, analysis: Analysis) -> Subwords:
        pieces = [self._pieces(analysis.spaced(row)) for row in range(len(analysis))]
        return Subwords(
            np.fromiter(chain.from_iterable(pieces), dtype=np.int32),
            np.cumsum([0, *map(len, pieces)], dtype=np.int32),
        )

    def framed(self, rows: Sequence[list[int]]) -> tuple[np.ndarray, np.ndarray]:
        """Return an encoder's ids and mask."""
        rows = [[*self.opening, *row, *self.closing] for row in rows]
        width = LENGTH_STEP * ceil(max(map(len, rows)) / LENGTH_STEP)
        ids = np.array([row + [self.padding] * (width - len(row)) for row in rows])
        return ids, np.arange(width) < np.array(list(map(len, rows)))[:, None]

    def _cut(self, word: str) -> list[int]:
        ids = [] if BREAK in word else self.tokenizer.encode(word, add_special_tokens=False).ids
        return ids[:MOST_PIECES] or self._full_stop


class Window(NamedTuple):
    analysis: Analysis
    subwords: Subwords
    rows: np.ndarray
    """Where each of its words is in the document."""
    may_start: np.ndarray
    """Whether a phrase may start at each word. Near a cut that is left to the next window."""


def windows_of(analysis: Analysis, splitter: Splitter, size: int) -> Iterator[Window]:
    """Yield windows of `size`, opening and closing tokens included; none for an empty text."""
    subwords = splitter.split(analysis)
    room = splitter.room(size)
    if len(subwords.ids) <= room:
        if len(analysis):
            yield Window(analysis, subwords, np.arange(len(analysis)), np.ones(len(analysis), bool))
        return
    title = analysis.title_length if subwords.bounds[analysis.title_length] <= _TITLE * room else 0
    room -= int(subwords.bounds[title])
    stretches = _stretches(subwords.bounds[title:], room)
    first_start = 0
    for (start, end), following in zip(stretches, [*stretches[1:], None], strict=True):
        # A phrase runs to the right of its start, so most of the overlap is the later window's.
        starts_end = end if following is None else following[0] + (end - following[0]) // 3
        rows = np.r_[:title, title + start : title + end]
        may_start = (rows < title) | ((rows >= title + first_start) & (rows < title + starts_end))
        yield Window(analysis.part(rows.tolist()), _only(subwords, rows), rows, may_start)
        first_start = starts_end


def _stretches(bounds: np.ndarray, room: int) -> list[tuple[int, int]]:
    """Cut between words into few runs of like length, since attention costs a square."""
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
