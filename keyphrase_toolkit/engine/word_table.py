"""A row of numbers for each word, worked out once and then gathered at NumPy's speed."""

import threading
from collections.abc import Callable, Sequence

import numpy as np

_MOST_WORDS = 1 << 16


class WordTable:
    """`compute` must give a word the same row in any company. A full table starts afresh."""

    def __init__(self, compute: Callable[[list[str]], np.ndarray]) -> None:
        self._compute = compute
        self._numbers: dict[str, int] = {}
        self._rows = compute([""])[:0]
        self._lock = threading.Lock()

    def rows(self, words: Sequence[str]) -> np.ndarray:
        with self._lock:
            if len(self._numbers) > _MOST_WORDS:
                self._numbers.clear()
            if new := list(set(words).difference(self._numbers)):
                self._add(new)
            return self._rows[np.fromiter(map(self._numbers.__getitem__, words), int, len(words))]

    def _add(self, words: list[str]) -> None:
        first, end = len(self._numbers), len(self._numbers) + len(words)
        if end > len(self._rows):
            grown = np.empty((end + _MOST_WORDS, *self._rows.shape[1:]), self._rows.dtype)
            grown[:first] = self._rows[:first]
            self._rows = grown
        self._rows[first:end] = self._compute(words)
        self._numbers.update(zip(words, range(first, end), strict=True))
