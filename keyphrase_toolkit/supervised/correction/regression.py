"""A logistic regression whose offset is the built-in model's log-odds.

The offset is what keeps a few labels from doing harm: every weight is drawn towards 0, where the
built-in model's ranking stands. Beside the features, each phrase and word has a weight of its own.
"""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from keyphrase_toolkit.core.settings import CACHED_WORDS
from keyphrase_toolkit.index.lookup import find_rows, values_at
from keyphrase_toolkit.index.sparse import bounds_of
from keyphrase_toolkit.ranking.candidates import Candidates
from keyphrase_toolkit.supervised.built_in.ranker import side_by_side

_PHRASE, _HEAD, _WORD = range(3)
_LEAST_STORED = 0.01


@dataclass(frozen=True)
class Priors:
    """How far each kind of weight is expected to lie from 0: standard deviations, in log-odds."""

    features: Mapping[str, float]
    bias: float = 1.0
    phrase: float = 0.8
    head: float = 0.3
    word: float = 0.3
    given: float = 0.7
    """For the logarithm of how many other documents were given the phrase."""


class Examples(NamedTuple):
    """A row for each candidate."""

    cells: np.ndarray
    offset: np.ndarray
    keys: np.ndarray
    right: np.ndarray
    """1 or 0; for a phrase that was not judged, the chance that its offset gives it."""
    weight: np.ndarray
    given: np.ndarray
    """How many other documents were given the phrase."""

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True, eq=False)
class Correction:
    """What is added to the log-odds. With no features it adds nothing."""

    features: tuple[str, ...]
    arrays: Mapping[str, np.ndarray]
    """`weights` and `bias`; and `term_weights`, for the sorted hashes in `terms`."""

    @classmethod
    def none(cls) -> Self:
        return cls((), {})

    @classmethod
    def fit(
        cls, examples: Examples, priors: Priors, widths: Sequence[int], given: Mapping[str, int]
    ) -> Self:
        """Fit it. `widths` are the features' numbers of columns; `given` counts each label."""
        cells = np.column_stack([examples.cells, np.log1p(examples.given)]).astype(np.float32)
        means = np.average(cells, axis=0, weights=examples.weight).astype(np.float32)
        spreads = np.r_[np.repeat(list(priors.features.values()), widths), priors.given]
        dense = np.column_stack([(cells - means) * spreads, np.full(len(cells), priors.bias)])
        hashes, bounds = _terms_of_all(examples.keys)
        terms, columns = np.unique(hashes, return_inverse=True)
        term_spreads = np.array([priors.phrase, priors.head, priors.word])[terms & 3]
        sparse = csr_array((term_spreads[columns], columns, bounds), (len(cells), len(terms)))

        found = _most_probable(dense.astype(np.float32), sparse, examples)
        weights = found[: len(spreads)] * spreads
        bias = found[len(spreads)] * priors.bias - means @ weights
        # How often a label was given becomes part of that label's own weight.
        labels = np.array([_terms_of(key)[0] for key in given], np.uint32)
        of_labels = weights[-1] * np.log1p(np.fromiter(given.values(), float))
        of_terms = found[len(spreads) + 1 :] * term_spreads
        arrays = _summed(np.r_[terms, labels], np.r_[of_terms, of_labels])
        return cls(tuple(priors.features), {"weights": weights[:-1], "bias": bias[None], **arrays})

    def __add__(self, other: Self) -> Self:
        """Return the correction that does what both do. They must have the same features."""
        if not (self.features and other.features):
            return self if self.features else other
        both = {name: (self.arrays[name], other.arrays[name]) for name in self.arrays}
        dense = {name: np.add(*both[name]) for name in ("weights", "bias")}
        terms = _summed(np.concatenate(both["terms"]), np.concatenate(both["term_weights"]))
        return type(self)(self.features, dense | terms)

    def log_odds(self, candidates: Candidates) -> np.ndarray | float:
        if not self.features:
            return 0.0
        arrays, (hashes, bounds) = self.arrays, _terms_of_all(candidates["key"])
        of_terms = values_at(arrays["term_weights"], find_rows(arrays["terms"], hashes))
        cells = side_by_side([candidates.get(name) for name in self.features])
        return cells @ arrays["weights"] + arrays["bias"] + np.add.reduceat(of_terms, bounds[:-1])


def _most_probable(dense: np.ndarray, sparse: csr_array, examples: Examples) -> np.ndarray:
    """Return the weights of both matrices' columns, under a standard normal prior."""
    width, right, weight = dense.shape[1], examples.right, examples.weight

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = examples.offset + dense @ weights[:width].astype(np.float32)
        odds += sparse @ weights[width:]
        errors = weight * (expit(odds) - right)
        loss = weight @ (np.logaddexp(0, odds) - odds * right) + weights @ weights / 2
        return loss, np.r_[errors.astype(np.float32) @ dense, errors @ sparse] + weights

    start = np.zeros(width + sparse.shape[1])
    from scipy.optimize import minimize  # slow to import, and labelling does without it

    return minimize(cost, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-4}).x


def _summed(hashes: np.ndarray, weights: np.ndarray) -> dict[str, np.ndarray]:
    terms, places = np.unique(hashes, return_inverse=True)
    sums = np.bincount(places, weights, len(terms)).astype(np.float32)
    kept = np.abs(sums) >= _LEAST_STORED
    return {"terms": terms[kept], "term_weights": sums[kept]}


def _terms_of_all(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    terms = list(map(_terms_of, keys.tolist()))
    return np.fromiter(chain.from_iterable(terms), np.uint32), bounds_of(map(len, terms))


@lru_cache(CACHED_WORDS)
def _terms_of(key: str) -> list[int]:
    """Return the hashes of the key, its last stem and each stem. The lowest bits tell the kind."""
    stems = key.split()
    parts = [(key, _PHRASE), *((s, _HEAD) for s in stems[-1:]), *((s, _WORD) for s in stems)]
    return [zlib.crc32(text.encode()) & ~3 | kind for text, kind in parts]
