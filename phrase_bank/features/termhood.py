"""Termhood: how much likelier than others an English phrase is to reach its document's title.

Authors put their subject in the title and leave "experimental results" out of it, so titles are
free labels. recipes/train_termhood.py learns a weight for each word and phrase from them.
"""

import zlib
from functools import cache
from pathlib import Path

import numpy as np
import safetensors.numpy

from keyphrase_toolkit.ranking.candidates import Candidates, feature
from keyphrase_toolkit.runtime.memo import memoised
from keyphrase_toolkit.text.languages import ENGLISH

SHIPPED_TERMHOOD = Path(__file__).with_name("termhood_en.safetensors")
BUCKETS = 1 << 20
STEP = 1 / 32
"""The log-odds of one unit of a stored weight."""
STOCK_PHRASE = -0.9
"""The termhood of "future research" and its like, at most."""


@feature
def termhood(candidates: Candidates) -> np.ndarray:
    """In log-odds. It is 0 for unknown words, and in other languages."""
    if candidates.batch.language is not ENGLISH:
        return np.zeros(len(candidates))
    return np.fromiter(map(termhood_of, candidates["key"]), float)


def buckets_of(key: str) -> list[int]:
    """Return the hashes of the whole key, of its head and of each modifier."""
    *modifiers, head = key.split() or [""]
    parts = [
        (key, 0),
        *([(head, 1)] if modifiers else []),
        *((word, 2) for word in modifiers),
        (head, 3),
    ]
    return [zlib.crc32(text.encode(), role) % BUCKETS for text, role in parts]


@memoised
def termhood_of(key: str) -> float:
    return STEP * sum(map(_weights().__getitem__, buckets_of(key)))


@cache
def _weights() -> memoryview:
    stored = safetensors.numpy.load_file(SHIPPED_TERMHOOD)
    weights = np.zeros(BUCKETS, np.int8)
    weights[stored["buckets"]] = stored["weights"]
    return weights.data
