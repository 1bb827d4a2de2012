"""Words cut into a tokenizer's subwords."""

from collections.abc import Sequence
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

    def split(self, analysis: Analysis) -> Subwords:
        pieces = [self._pieces(analysis.spaced(row)) for row in range(len(analysis))]
        return Subwords(
            np.fromiter(chain.from_iterable(pieces), dtype=np.int32),
            np.cumsum([0, *map(len, pieces)], dtype=np.int32),
        )

    def framed(self, rows: Sequence[list[int]]) -> tuple[np.ndarray, np.ndarray]:
        """An encoder's ids and mask."""
        rows = [[*self.opening, *row, *self.closing] for row in rows]
        width = LENGTH_STEP * ceil(max(map(len, rows)) / LENGTH_STEP)
        ids = np.array([row + [self.padding] * (width - len(row)) for row in rows])
        return ids, np.arange(width) < np.array(list(map(len, rows)))[:, None]

    def _cut(self, word: str) -> list[int]:
        ids = [] if BREAK in word else self.tokenizer.encode(word, add_special_tokens=False).ids
        return ids[:MOST_PIECES] or self._full_stop
