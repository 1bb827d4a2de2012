"""The fast preset's English tagger: two small convolutions in NumPy, with no spaCy or torch."""

import re
import zlib
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path

import numpy as np
import safetensors.numpy

from keyphrase_toolkit.index.word_table import WordTable
from keyphrase_toolkit.text.grammar.base import WordClass
from phrase_bank.mining.tagger import PosTagger

SHIPPED_FAST_TAGGER = Path(__file__).with_name("fast_tagger_en.safetensors")
ROWS = 24_000
CLASSES = "".join(WordClass)
MARGIN = ["", ""]
"""Stands between texts. A class depends on two words to each side, so no text affects another."""

_LETTERS = np.frombuffer(CLASSES.encode(), np.uint8)
_SHAPES = [
    (re.compile(kind), sign) for kind, sign in (("[a-z]+", "x"), ("[A-Z]", "X"), (r"\d+", "d"))
]
_STEP = 4096


def feature_rows(form: str) -> list[int]:
    """Return the rows of the word (twice, against a clash of hashes), its ends and its shape."""
    lower, shape = form.lower(), form
    for kind, sign in _SHAPES:
        shape = kind.sub(sign, shape)
    features = (lower, lower[::-1], lower[:2], lower[-2:], lower[-3:], lower[-5:], shape[:6])
    return [zlib.crc32(text.encode(), seed) % ROWS for seed, text in enumerate(features)]


class FastTagger(PosTagger):
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        super().__init__(None)
        self._weights = {name: array.astype(np.float32) for name, array in weights.items()}
        self._words = WordTable(self._embed)

    def tag(self, texts: Sequence[Sequence[str]]) -> list[str]:
        forms = list(MARGIN)
        for text in texts:
            forms += text
            forms += MARGIN
        starts = range(0, len(forms) - 2 * len(MARGIN), _STEP)
        classes = "".join(self._tag(forms[i : i + _STEP + 2 * len(MARGIN)]) for i in starts)
        firsts = accumulate((len(text) + len(MARGIN) for text in texts), initial=0)
        return [classes[i : i + len(text)] for i, text in zip(firsts, texts, strict=False)]

    def _embed(self, forms: list[str]) -> np.ndarray:
        return self._weights["features"][list(map(feature_rows, forms))].sum(axis=1)

    def _tag(self, forms: list[str]) -> str:
        """Return the classes of all but the margin at each end."""
        hidden = self._words.rows(forms)
        for layer in ("first", "second"):
            windows = np.hstack([hidden[:-2], hidden[1:-1], hidden[2:]])
            hidden = windows @ self._weights[layer]
            hidden += self._weights[f"{layer}_bias"]
            np.maximum(hidden, 0, out=hidden)
        return _LETTERS[(hidden @ self._weights["classes"]).argmax(axis=1)].tobytes().decode()


@cache
def load_fast_tagger(path: Path = SHIPPED_FAST_TAGGER) -> FastTagger:
    return FastTagger(safetensors.numpy.load_file(path))
