"""The English tagger that ships with kptk: two small convolutions in NumPy, without spaCy."""

import re
import zlib
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate
from math import frexp
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase, digits

import numpy as np
import safetensors.numpy

from keyphrase_toolkit.index.word_table import WordTable
from keyphrase_toolkit.text.grammar.base import WordClass
from keyphrase_toolkit.text.lexicon import inflections
from phrase_bank.mining.tagger import PosTagger

SHIPPED_FAST_TAGGER = Path(__file__).with_name("fast_tagger_en.safetensors")
ROWS = 32_000
CLASSES = "".join(WordClass)
MARGIN = ["", ""]
"""Stands between texts. A class depends on two words to each side, so no text affects another."""

_LETTERS = np.frombuffer(CLASSES.encode(), np.uint8)
_SHAPES = str.maketrans(ascii_lowercase + ascii_uppercase + digits, "x" * 26 + "X" * 26 + "d" * 10)
_REPEATS = re.compile("(?<=x)x+|(?<=d)d+")
_STEP = 4096


def feature_rows(form: str) -> list[int]:
    """Return the rows of the word, its ends, its shape and its inflections in general English."""
    lower = form.lower()
    shape = _REPEATS.sub("", form.translate(_SHAPES))
    ending, base, plural, verb, adverb = inflections(lower.rpartition("-")[2])
    features = (
        *(lower, lower[::-1]),  # twice, so that a clash of hashes does little harm
        *(lower[:2], lower[-2:], lower[-3:], lower[-5:], shape[:6]),
        f"{ending}{_ratio(verb, base)}",
        f"{ending}{_ratio(plural, base)}{base > 1e-6}",
        f"{ending}{_ratio(adverb, base)}",
    )
    return [zlib.crc32(text.encode(), seed) % ROWS for seed, text in enumerate(features)]


def _ratio(frequency: float, base: float) -> int | bool:
    """Return the power of two between them or, if one is unknown, whether the base is known."""
    return frexp(frequency / base)[1] if frequency and base else bool(base)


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
