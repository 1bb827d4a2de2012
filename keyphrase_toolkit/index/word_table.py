"""A row of numbers for each word, worked out once and then gathered at NumPy's speed."""

import threading
from collections.abc import Callable, Sequence
from itertools import islice, repeat

import numpy as np

from keyphrase_toolkit.core.settings import CACHED_WORDS


class WordTable:
    """Caches `compute`, whose row for a word must not depend on the other words in the call.

    A full table keeps the half that it met first, which has the common words.
    """

    def __init__(self, compute: Callable[[list[str]], np.ndarray]) -> None:
        self._compute = compute
        self._numbers: dict[str, int] = {}
        self._rows = compute([""])[:0]
        self._lock = threading.Lock()

    def rows(self, words: Sequence[str]) -> np.ndarray:
        with self._lock:
            if len(self._numbers) > CACHED_WORDS:
                self._numbers = dict(islice(self._numbers.items(), CACHED_WORDS // 2))
            numbers = np.fromiter(map(self._numbers.get, words, repeat(-1)), int, len(words))
            if new := [words[place] for place in np.flatnonzero(numbers < 0).tolist()]:
                self._add(list(dict.fromkeys(new)))
                numbers[numbers < 0] = list(map(self._numbers.__getitem__, new))
            return self._rows.take(numbers, axis=0)

    def _add(self, words: list[str]) -> None:
        first, end = len(self._numbers), len(self._numbers) + len(words)
        if end > len(self._rows):
            grown = np.empty((end + 2 * CACHED_WORDS, *self._rows.shape[1:]), self._rows.dtype)
            grown[:first] = self._rows[:first]
            self._rows = grown
        self._rows[first:end] = self._compute(words)
        self._numbers.update(zip(words, range(first, end), strict=True))
