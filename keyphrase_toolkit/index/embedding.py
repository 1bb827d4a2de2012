"""Unit vectors for phrases and documents, from a sentence-transformers model."""

import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from keyphrase_toolkit.core.errors import spelled
from keyphrase_toolkit.runtime.pretrained import load_pretrained
from keyphrase_toolkit.runtime.progress import batches

_CACHED_PHRASES = 50_000
_WORDS_PER_BATCH = 800

_UNRELATED = (
    "glacier", "tax return", "violin sonata", "kidney", "football match", "tomato soup",
    "operating system", "medieval castle", "parrot", "steel bridge", "wedding", "algebra",
)  # fmt: skip


class Embedder:
    """Loads its model on first use, and remembers the latest phrases."""

    def __init__(self, model_name: str, device: str = "cpu") -> None:
        self.model_name, self.device = model_name, device
        self._phrases: OrderedDict[str, np.ndarray] = OrderedDict()
        self._lock = threading.RLock()

    @cached_property
    def _model(self) -> Any:
        return _load_model(self.model_name, self.device)

    @cached_property
    def _unrelated(self) -> np.ndarray:
        return self.embed(_UNRELATED)

    @cached_property
    def _floor(self) -> float:
        pairs = (self._unrelated @ self._unrelated.T)[np.triu_indices(len(_UNRELATED), 1)]
        return min(float(pairs.mean()), 0.99)

    @property
    def dimensions(self) -> int:
        return self._unrelated.shape[1]

    def relatedness(self, cosines: np.ndarray) -> np.ndarray:
        """Rescale cosines so that unrelated texts get about 0 with any model.

        Some models put everything above 0.7, which would defeat every weight and threshold.
        """
        return (cosines - self._floor) / (1 - self._floor)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        if not texts:
            return np.empty((0, self.dimensions), dtype=np.float32)
        with self._lock:
            groups = list(self._batches_of_like_length(texts))
            encoded = [self._encode([texts[i] for i in group]) for group in groups]
        return np.concatenate(encoded)[np.argsort(np.concatenate(groups))]

    def embed_phrases(self, phrases: Sequence[str]) -> np.ndarray:
        with self._lock:
            new = [phrase for phrase in dict.fromkeys(phrases) if phrase not in self._phrases]
            self._phrases.update(zip(new, map(np.copy, self.embed(new)), strict=True))
            vectors = np.empty((len(phrases), self.dimensions), dtype=np.float32)
            for row, phrase in enumerate(phrases):
                vectors[row] = self._phrases[phrase]
                self._phrases.move_to_end(phrase)
            while len(self._phrases) > _CACHED_PHRASES:
                self._phrases.popitem(last=False)
        return vectors

    def forget_phrases(self) -> None:
        with self._lock:
            self._phrases.clear()

    def embed_passages(self, documents: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """Return an array for each document, with a row for each of its passages."""
        vectors = self.embed([passage for passages in documents for passage in passages])
        bounds = np.cumsum([0, *map(len, documents)])
        return [vectors[start:end] for start, end in pairwise(bounds)]

    def _batches_of_like_length(self, texts: Sequence[str]) -> Iterator[list[int]]:
        """Batch by token count. The library sorts by characters, and then a third is padding."""
        tokenizer = getattr(self._model, "tokenizer", None)
        if callable(tokenizer):
            lengths = [len(ids) for ids in tokenizer(list(texts), truncation=True)["input_ids"]]
        else:
            lengths = [len(text.split()) for text in texts]
        order = sorted(range(len(texts)), key=lengths.__getitem__)
        # A small job is one batch: padding costs it less than further calls would.
        if len(texts) * max(lengths) <= 150:
            yield order
            return
        for length, rows in groupby(order, key=lambda row: min(lengths[row], 10)):
            group = list(rows)
            size = _WORDS_PER_BATCH // max(length, lengths[group[len(group) // 2]], 1)
            yield from batches(group, max(size, 1))

    def _encode(self, texts: list[str]) -> np.ndarray:
        vectors = self._model.encode(
            texts, batch_size=len(texts), normalize_embeddings=True, show_progress_bar=False
        )
        return vectors.astype(np.float32, copy=False)


def load_embedder(model_name: str, device: str = "auto") -> Embedder:
    from keyphrase_toolkit.runtime.device import choose_device

    return _embedder_on(model_name, choose_device(device).type)


_embedder_on = lru_cache(maxsize=2)(Embedder)


def _load_model(name: str, device: str) -> Any:
    from keyphrase_toolkit.runtime.device import use_onednn

    remedy = (
        f"Give {spelled('embedding_model')} the name or folder of a sentence-transformers model "
        "with safetensors weights; a name needs the network on first use"
    )

    def load(**where: bool) -> Any:
        from sentence_transformers import SentenceTransformer

        options = {"use_safetensors": True}
        return SentenceTransformer(name, device=device, model_kwargs=options, **where)

    model = load_pretrained(load, name, "embedding model", remedy)
    use_onednn(model)
    return model
