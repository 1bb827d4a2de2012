"""Absent phrases from a fixed list of common keyphrases, suggested by a document's words alone.

The first stage scores every label against a weighted sum of the document's word vectors. The
second turns the features of the best few into the chance that an indexer assigns each. That is
multiplied by the document's familiarity, which is near 0 for text unlike any that was trained on.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import safetensors.numpy
from scipy.sparse import csr_array
from scipy.special import expit

from keyphrase_toolkit.core.errors import ModelError, first_line
from keyphrase_toolkit.index.sparse import bounds_of
from keyphrase_toolkit.text.analysis import Analysis

SHIPPED = Path(__file__).with_name("suggester.safetensors")

LEAST_PROBABILITY = 0.002
"""A suggestion below this is not worth offering."""

SHORTLIST = 64
"""How many labels of each document reach the second stage."""

_TITLE_WEIGHT = 1.0
# The weights of a long abstract add up to this. More would make a longer text overconfident.
_MOST_WEIGHT = 9.0
_QUESTION_ALLOWANCE = 0.8
_QUESTION_WORDS = frozenset(["how", "what", "why", "which", "where", "when", "who"])
_LONGEST_POST = 300
"""In words and marks. A question mark in the body of a longer text does not make it a question."""
# Sums of up to 256 products of these levels and int8 are exact in float32, so that a document's
# scores do not depend on the order in which BLAS adds, which changes with the size of the batch.
_LEVELS = 511


class DocumentWords(NamedTuple):
    """All that the suggester reads of a document, which is small enough to keep for a corpus."""

    terms: Mapping[str, int]
    title_terms: int
    """How many of the terms the title has. They come first."""
    keys: list[str]
    asks: bool

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        title = analysis.forms[: analysis.title_length]
        asking = analysis.forms if len(analysis) <= _LONGEST_POST else title
        asks = "?" in asking or (bool(title) and title[0].lower() in _QUESTION_WORDS)
        keys = list(filter(None, analysis.keys))
        return cls(analysis.terms, len(set(analysis.terms_in(title))), keys, asks)

    def lacks(self, keys: Iterable[str]) -> list[bool]:
        """Return whether each phrase key is absent."""
        text = f" {' '.join(self.keys)} "
        return [f" {key} " not in text for key in keys]


class Bags(NamedTuple):
    """A cell for each term of each document. A document's weights are a unit TF-IDF vector."""

    bounds: np.ndarray
    owners: np.ndarray
    stems: np.ndarray
    counts: np.ndarray
    in_title: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[DocumentWords], rows: Mapping[str, int], idf: np.ndarray) -> Self:
        """Return the cells, numbering stems by `rows`. Every unknown stem has row 0."""
        bounds = bounds_of(len(each.terms) for each in texts)
        owners = np.repeat(np.arange(len(texts)), np.diff(bounds))
        terms = chain.from_iterable(each.terms for each in texts)
        stems = np.fromiter(map(rows.get, terms, repeat(0)), np.int32, len(owners))
        counted = chain.from_iterable(each.terms.values() for each in texts)
        counts = np.fromiter(counted, np.float32, len(owners))
        title_ends = bounds[:-1] + [each.title_terms for each in texts]
        in_title = np.arange(len(owners)) < title_ends[owners]
        weights = (1 + np.log(counts) + _TITLE_WEIGHT * in_title) * idf[stems]
        weights /= np.sqrt(np.bincount(owners, weights**2))[owners]
        return cls(bounds, owners, stems, counts, in_title, weights.astype(np.float32))

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Return each document's sum of a value for each cell."""
        return np.bincount(self.owners, values, len(self.bounds) - 1)

    def mixture(self) -> np.ndarray:
        """Return the weights by which a document's stem vectors are added."""
        excess = (self.sums(self.weights) / _MOST_WEIGHT).clip(min=1).astype(np.float32)
        return self.weights / excess[self.owners]


class FirstStage(NamedTuple):
    """What the first stage finds: a row for each document."""

    shortlist: np.ndarray
    absent: np.ndarray
    features: np.ndarray
    """The second stage's inputs, for each label of the shortlist."""
    familiarity: np.ndarray


@dataclass(frozen=True)
class Suggestions:
    """A batch's suggestions, by document and then best first.

    Attributes:
        owners: The position in the batch of each suggestion's document.
        labels: Its row in `Suggester.keys` and `Suggester.texts`.
        probabilities: The chance that an indexer assigns it, with the familiarity multiplied in.
        familiarity: For each document, from 0 to 1: how like the training documents it is.
    """

    owners: np.ndarray
    labels: np.ndarray
    probabilities: np.ndarray
    familiarity: np.ndarray


class Suggester:
    """Suggests keyphrases that English documents do not contain.

    Attributes:
        keys: Each label's phrase key.
        texts: Each label's spelling.
        arrays: The weights, by the names under which they are stored.
    """

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.arrays = dict(arrays)
        self.keys, self.texts = _lines(arrays["keys"]), _lines(arrays["texts"])
        self._stem_rows = {stem: row for row, stem in enumerate(_lines(arrays["stems"]))}
        self._function_register = dict(
            zip(_lines(arrays["function_keys"]), arrays["function_register"].tolist(), strict=True)
        )
        self._label_vectors = arrays["label_vectors"].astype(np.float32)

    @classmethod
    def load(cls, path: Path = SHIPPED) -> Self:
        """Return the suggester in a file that `save` wrote; by default, the shipped one."""
        try:
            return cls(safetensors.numpy.load_file(path))
        except (OSError, KeyError, safetensors.SafetensorError) as error:
            raise ModelError(
                f"cannot read the suggester {path}: {first_line(error)}",
                "Restore the file, or install the package again",
            ) from error

    def save(self, path: Path) -> None:
        arrays = {name: np.ascontiguousarray(array) for name, array in self.arrays.items()}
        path.write_bytes(safetensors.numpy.save(arrays))

    def suggest(self, analyses: Sequence[Analysis], count: int) -> Suggestions:
        """Return each document's likeliest labels whose keys it does not contain.

        Args:
            analyses: A batch of documents. Each takes about 200 kB while it is scored.
            count: The most for one document. None gets more than `SHORTLIST`.
        """
        return self.rank(self.first_stage(list(map(DocumentWords.of, analyses))), count)

    def rank(self, stage: FirstStage, count: int) -> Suggestions:
        """Run the second stage."""
        chances = self._chances(stage.features) * stage.familiarity[:, None]
        best = np.argsort(np.where(stage.absent, -chances, 1), kind="stable")[:, :count]
        owners, ranks = np.nonzero(np.take_along_axis(stage.absent, best, 1))
        places = owners, best[owners, ranks]
        return Suggestions(
            owners,
            stage.shortlist[places],
            chances[places],
            stage.familiarity,
        )

    def bags(self, texts: Sequence[DocumentWords]) -> Bags:
        return Bags.of(texts, self._stem_rows, self.arrays["idf"])

    def first_stage(self, texts: Sequence[DocumentWords]) -> FirstStage:
        """Run the first stage, and compare its shortlist with each document's words."""
        arrays = self.arrays
        bags = self.bags(texts)
        log_shares, shortlist = self.log_shares(bags)
        scores = np.take_along_axis(log_shares, shortlist, 1)

        # Cells are numbered from 1, and 0 stands for a stem that the document lacks.
        cells = np.zeros((len(texts), len(arrays["idf"])), np.int32)
        cells[bags.owners, bags.stems] = np.arange(1, len(bags.stems) + 1)
        cells[:, 0] = 0
        starts = np.arange(len(texts))[:, None, None] * cells.shape[1]
        typical = cells.take(starts + arrays["typical_stems"][shortlist])
        products = _from_one(bags.weights).take(typical) * arrays["typical_weights"][shortlist]
        cosines = products.sum(2) / 255
        words = arrays["label_stems"][shortlist].transpose(2, 0, 1)
        found = cells.take(starts[:, :, 0] + words)
        lengths = np.count_nonzero(words, 0)
        matched = np.count_nonzero(found, 0)

        absent = np.ones(shortlist.shape, bool)
        complete = matched == lengths
        absent[complete] = [
            lacked
            for text, labels, matched_all in zip(texts, shortlist, complete, strict=True)
            for lacked in text.lacks(map(self.keys.__getitem__, labels[matched_all].tolist()))
        ]

        shares, idf = np.exp(scores), arrays["idf"][words] * (words > 0)
        counts = np.log1p(_from_one(bags.counts))[found]
        facts = arrays["label_facts"][shortlist]
        terms = np.diff(bags.bounds)
        typical_counts = np.count_nonzero(typical, 2)
        of_label = [
            scores,
            cosines,
            np.sqrt(products.max(2) / 255),
            typical_counts,
            lengths,
            complete,
            matched == 0,
            found[0] > 0,
            (idf * (found > 0)).sum(0) / idf.sum(0).clip(min=1e-6),
            (idf * (found == 0)).max(0),
            _from_one(bags.in_title)[found].sum(0) / lengths.clip(min=1),
            counts.max(0),
            np.where(words > 0, counts, counts[0]).min(0),
        ]
        of_document = [
            np.log1p(terms),
            scores.max(1),
            shares.sum(1),
            (shares * absent).sum(1),
            (shares * cosines).sum(1) / shares.sum(1),
            *((shares[:, :, None] * facts).sum(1) / shares.sum(1)[:, None]).T,
        ]
        columns = np.broadcast_arrays(*of_label, *(column[:, None] for column in of_document))
        features = np.concatenate([np.stack(columns, 2, dtype=np.float32), facts], 2)
        support = (shares * typical_counts).sum(1) / shares.sum(1)
        familiarity = self._familiarity(texts, bags, support)
        return FirstStage(shortlist, absent, features, familiarity)

    def log_shares(self, bags: Bags) -> tuple[np.ndarray, np.ndarray]:
        """Return every label's log share, and the labels that are likeliest to be absent gold."""
        arrays, cells = self.arrays, len(bags.stems)
        rows = arrays["vector_rows"][bags.stems] if "vector_rows" in arrays else bags.stems
        weights = bags.mixture() * arrays["stem_scales"][rows]
        adding = csr_array((weights, np.arange(cells), bags.bounds), (len(bags.bounds) - 1, cells))
        vectors = adding @ arrays["stem_vectors"][rows].astype(np.float32)
        steps = np.abs(vectors).max(1, keepdims=True).clip(min=1e-9) / _LEVELS
        scores = np.rint(vectors / steps) @ self._label_vectors.T
        size = min(SHORTLIST, len(self.keys))
        shortlist = np.empty((len(scores), size), int)
        # A few rows at a time stay in the processor's cache through all these passes.
        for first in range(0, len(scores), 8):
            some = slice(first, first + 8)
            block = scores[some]
            block *= steps[some]
            block *= arrays["label_scales"]
            block += arrays["label_bias"]
            block -= block.max(1, keepdims=True)
            block -= np.log(np.exp(block).sum(1, keepdims=True))
            shortlist[some] = np.argpartition(block + arrays["absent_bias"], -size)[:, -size:]
        return scores, np.sort(shortlist)

    def _chances(self, features: np.ndarray) -> np.ndarray:
        arrays = self.arrays
        # The network is not trusted beyond the values that it was fitted on.
        inputs = features.clip(*arrays["feature_limits"]).astype(np.float64)
        hidden = (inputs @ arrays["hidden"] + arrays["hidden_bias"]).clip(min=0)
        return expit(hidden @ arrays["output"] + arrays["output_bias"]).astype(np.float32)

    def _familiarity(
        self, texts: Sequence[DocumentWords], bags: Bags, support: np.ndarray
    ) -> np.ndarray:
        """Return how like the training documents each is.

        A word's register is the logarithm of how much commoner it is in them than in general
        English. A familiar document has terms and function words of a high register, and much
        `support`: many of the stems that are typical of its best labels. A question may be in
        everyday words, as the forum's were. Too few terms name no subject, and a text with no
        English function words is in another language.
        """
        terms, register = np.diff(bags.bounds), self.arrays["register"][bags.stems]
        of_terms = bags.sums(register) / terms.clip(min=1) + bags.sums(register * bags.weights**2)
        counts = np.zeros((len(texts), 4))
        for row, text in enumerate(texts):
            known = list(filter(None, map(self._function_register.get, text.keys)))
            counts[row] = len(text.keys), len(known), sum(known), text.asks
        words, function_words, function_register, asks = counts.T
        # Both shares are smoothed, because a title may have no function word.
        of_style = np.where(asks, _QUESTION_ALLOWANCE, function_register / (function_words + 3))
        english = (function_words + 2) / (words + 8)
        # Any long text has much support, so it counts only up to a little more than enough.
        likeness = of_terms / 2 + of_style + np.log(support.clip(1e-3, 2.5) / 2) / 2
        passed = _ramp(likeness, -0.6, 0.1) * _ramp(terms, 3, 6) * _ramp(english, 0.11, 0.17)
        return _ramp(passed, 0.2, 0.8).astype(np.float32)


def _ramp(values: np.ndarray, low: float, high: float) -> np.ndarray:
    return np.interp(values, (low, high), (0, 1))


@lru_cache(maxsize=1)
def shipped_suggester() -> Suggester:
    """Return the package's own suggester, which is loaded once."""
    return Suggester.load()


def _lines(array: np.ndarray) -> list[str]:
    return array.tobytes().decode().split("\n")


def _from_one(values: np.ndarray) -> np.ndarray:
    return np.insert(values, 0, 0)
