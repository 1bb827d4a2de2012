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
SUBWORDS_VERSION = 2
"""A model records it. In version 1, SentencePiece marked a space before every word."""


class Subwords(NamedTuple):
    ids: np.ndarray
    bounds: np.ndarray
    """Word `i` is the subwords from `bounds[i]` up to `bounds[i + 1]`, and has at least one."""


class Splitter:
    """Each word is cut on its own, so no subword crosses two words, whatever the tokenizer."""

    def __init__(self, tokenizer: Tokenizer, version: int = SUBWORDS_VERSION) -> None:
        self.tokenizer = tokenizer
        pieces = tokenizer.pre_tokenizer.pre_tokenize_str("a") if tokenizer.pre_tokenizer else []
        self.version = version if [piece for piece, _ in pieces] == ["▁a"] else 1
        """For other tokenizers the versions are the same."""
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

    def ids(self, word: str) -> list[int]:
        """Return the subwords of a word, which starts with a space if one comes before it."""
        if self.version == 1 or word.startswith(" "):
            return self.tokenizer.encode(word, add_special_tokens=False).ids
        normalizer = self.tokenizer.normalizer  # the pre-tokenizer would add the mark of a space
        word = normalizer.normalize_str(word).strip() if normalizer else word
        return [token.id for token in self.tokenizer.model.tokenize(word)] if word else []

    def _cut(self, word: str) -> list[int]:
        return ([] if BREAK in word else self.ids(word))[:MOST_PIECES] or self._full_stop
