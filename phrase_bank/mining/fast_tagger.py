"""The taggers that ship with kptk: two small convolutions in NumPy, without spaCy."""

import re
import zlib
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain, takewhile
from math import frexp
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase, digits

import numpy as np
import safetensors.numpy

from keyphrase_toolkit.index.lookup import numbered
from keyphrase_toolkit.index.sparse import bounds_of, ranges
from keyphrase_toolkit.index.word_table import WordTable
from keyphrase_toolkit.text.concepts.spelling import without_accents
from keyphrase_toolkit.text.grammar.base import WordClass
from keyphrase_toolkit.text.languages import ENGLISH, Language
from keyphrase_toolkit.text.languages.described import Described
from keyphrase_toolkit.text.lexicon import inflections
from phrase_bank.mining.tagger import PosTagger

SHIPPED_FAST_TAGGER = Path(__file__).with_name("fast_tagger_en.safetensors")
CLASSES = "".join(WordClass)
MARGIN = ["", ""]
"""Stands between texts. A class depends on two words to each side, so no text affects another."""

_LETTERS = np.frombuffer(CLASSES.encode(), np.uint8)
_SHAPES = str.maketrans(ascii_lowercase + ascii_uppercase + digits, "x" * 26 + "X" * 26 + "d" * 10)
_REPEATS = re.compile("(?<=x)x+|(?<=d)d+")
_STEP = 4096


def feature_rows(form: str, language: Language, rows: int) -> list[int]:
    """Return the rows of the word, its ends, its shape, and how its language inflects it."""
    lower = form.lower()
    is_described = isinstance(language, Described)
    shape = _REPEATS.sub("", (without_accents(form) if is_described else form).translate(_SHAPES))
    last = lower.rpartition("-")[2]
    features = (
        *(lower, lower[::-1]),  # twice, so that a clash of hashes does little harm
        *(lower[:2], lower[-2:], lower[-3:], lower[-5:], shape[:6]),
        *(_by_lemma(last, language) if isinstance(language, Described) else _by_inflections(last)),
    )
    return [zlib.crc32(text.encode(), seed) % rows for seed, text in enumerate(features)]


def _by_lemma(word: str, language: Described) -> tuple[str, ...]:
    """Say how the word's lemma differs from it, with a capital and without, and how rare it is."""
    small, capital = (language.lemmas.get(form, "") for form in (word, word.capitalize()))
    return (
        _change(word, small),
        _change(word, capital),
        small[-3:],
        f"{frexp(language.frequency(word))[1] // 3}{bool(small)}{capital[:1].isupper()}",
    )


def _change(word: str, lemma: str) -> str:
    pairs = zip(word[1:], lemma.lower()[1:], strict=False)
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs))) * (
        word[:1] == lemma.lower()[:1]
    )
    return f"{word[shared:][-3:]} {lemma[shared:][-3:].lower()} {lemma.islower()}" if lemma else ""


def _by_inflections(word: str) -> tuple[str, ...]:
    ending, base, plural, verb, adverb = inflections(word)
    return (
        f"{ending}{_ratio(verb, base)}",
        f"{ending}{_ratio(plural, base)}{base > 1e-6}",
        f"{ending}{_ratio(adverb, base)}",
    )


def _ratio(frequency: float, base: float) -> int | bool:
    """Return the power of two between them or, if one is unknown, whether the base is known."""
    return frexp(frequency / base)[1] if frequency and base else bool(base)


class FastTagger(PosTagger):
    def __init__(self, weights: Mapping[str, np.ndarray], language: Language = ENGLISH) -> None:
        super().__init__(None, language)
        self._weights = {name: array.astype(np.float32) for name, array in weights.items()}
        self._words = WordTable(self._embed)

    def tag(self, texts: Sequence[Sequence[str]]) -> list[str]:
        forms, numbers = numbered(list(chain.from_iterable(texts)))
        return self.tag_numbered(forms.to_pylist(), numbers, list(map(len, texts)))

    def tag_numbered(self, forms: list[str], numbers: np.ndarray, lengths: list[int]) -> list[str]:
        vectors, gap = self._words.rows([*forms, MARGIN[0]]), len(MARGIN)
        firsts = bounds_of(np.array(lengths, int) + gap)
        words = np.full(firsts[-1] + gap, len(forms))
        words[ranges(firsts[:-1] + gap, np.array(lengths, int))] = numbers
        starts = range(0, len(words) - 2 * gap, _STEP)
        classes = "".join(self._tag(vectors[words[i : i + _STEP + 2 * gap]]) for i in starts)
        return [classes[i : i + n] for i, n in zip(firsts.tolist(), lengths, strict=False)]

    def _embed(self, forms: list[str]) -> np.ndarray:
        table = self._weights["features"]
        return table[[feature_rows(form, self.language, len(table)) for form in forms]].sum(axis=1)

    def _tag(self, hidden: np.ndarray) -> str:
        """Return the classes of words' vectors, but for the margin at each end."""
        for layer in ("first", "second"):
            windows = np.hstack([hidden[:-2], hidden[1:-1], hidden[2:]])
            hidden = windows @ self._weights[layer]
            hidden += self._weights[f"{layer}_bias"]
            np.maximum(hidden, 0, out=hidden)
        return _LETTERS[(hidden @ self._weights["classes"]).argmax(axis=1)].tobytes().decode()


@cache
def load_fast_tagger(path: Path = SHIPPED_FAST_TAGGER, language: Language = ENGLISH) -> FastTagger:
    return FastTagger(safetensors.numpy.load_file(path), language)
