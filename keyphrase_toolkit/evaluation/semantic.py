"""Measures by meaning, which give "car" some credit where the gold says "automobile"."""

from collections.abc import Iterator, Sequence

import numpy as np

from keyphrase_toolkit.evaluation.metrics import Gold, KeyedPhrase, without_repeats
from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.runtime.progress import batches, progress_bar

_CUTS = {"10": 10, "M": None}
_BATCH = 256
# Repetition compares every pair in a list.
_LONGEST_LIST = 1000


def semantic_measures(
    golds: Sequence[Gold], lists: Sequence[list[KeyedPhrase]], embedder: Embedder, *, progress: bool
) -> Iterator[tuple[str, float]]:
    pairs = [(gold, ranked[:_LONGEST_LIST]) for gold, ranked in zip(golds, lists, strict=True)]
    with progress_bar("Comparing meanings", "documents", len(pairs), show=progress) as bar:
        for batch in batches(pairs, _BATCH):
            texts = [text for gold, _ in batch for text in gold.spellings.values()]
            texts += [phrase.text for _, ranked in batch for phrase in ranked]
            texts = list(dict.fromkeys(texts))
            embedded = embedder.embed_phrases([text.lower() for text in texts])
            vectors = dict(zip(texts, embedded, strict=True))
            for gold, ranked in batch:
                yield from _measures(gold, ranked, _Similarity(vectors, embedder))
            bar.update(len(batch))


class _Similarity:
    """Compares phrases by meaning: 0 if they are unrelated, 1 for an exact match."""

    def __init__(self, vectors: dict[str, np.ndarray], embedder: Embedder) -> None:
        self._vectors, self._embedder = vectors, embedder

    def between(self, rows: list[KeyedPhrase], columns: list[KeyedPhrase]) -> np.ndarray:
        cosines = self._stacked(rows) @ self._stacked(columns).T
        similarity = self._embedder.relatedness(cosines).clip(0, 1)
        same = np.array([[row.key == column.key for column in columns] for row in rows], bool)
        return np.where(same.reshape(similarity.shape), 1.0, similarity)

    def _stacked(self, phrases: list[KeyedPhrase]) -> np.ndarray:
        vectors = [self._vectors[phrase.text] for phrase in phrases]
        return np.array(vectors).reshape(len(phrases), self._embedder.dimensions)


def _measures(
    gold: Gold, ranked: list[KeyedPhrase], similarity: _Similarity
) -> Iterator[tuple[str, float]]:
    wanted = [KeyedPhrase(key, text, None) for key, text in gold.spellings.items()]
    to_gold = similarity.between(without_repeats(ranked), wanted)
    to_earlier = np.tril(similarity.between(ranked, ranked), -1).max(axis=1, initial=0)
    for cut, k in _CUTS.items():
        precision = _mean(to_gold[:k].max(axis=1))
        recall = _mean(to_gold[:k].max(axis=0, initial=0))
        yield f"soft P@{cut}", precision
        yield f"soft R@{cut}", recall
        yield f"soft F1@{cut}", 2 * precision * recall / (precision + recall or 1)
        yield f"repetition@{cut}", _mean(to_earlier[1:k])


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if len(values) else 0.0
