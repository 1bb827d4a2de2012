"""Vectors as sums of a table's rows, one for each piece of a word. No transformer, and no torch."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from scipy.sparse import csr_array

from keyphrase_toolkit.core.errors import spelled
from keyphrase_toolkit.core.settings import BUILT_IN_VECTORS
from keyphrase_toolkit.index.embedding import Embedder, unit
from keyphrase_toolkit.index.sparse import bounds_of
from keyphrase_toolkit.index.word_table import WordTable
from keyphrase_toolkit.runtime.pretrained import fetch_pretrained, path_of

_SHIPPED = Path(__file__).with_name("vectors_en")
_FILES = ("tokenizer.json", "model.safetensors")


class StaticEmbedder(Embedder):
    """Embeds with the shipped table, a model2vec folder, or a transformer's input layer."""

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        words = [text.split() for text in texts]
        rows = self.word_vectors(list(chain.from_iterable(words)))
        return unit(_sums(rows, bounds_of(map(len, words))))

    def embed_phrases(self, phrases: Sequence[str]) -> np.ndarray:
        return self.embed(phrases)

    def _passage_vectors(self, passages: list[str]) -> np.ndarray:
        return self.embed(passages)

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        """Return a vector for each word, whose length is the word's weight."""
        return self._model.rows(words)

    @cached_property
    def _model(self) -> WordTable:
        remedy = (
            f"With the fast preset, give {spelled('embedding_model')} a name or a folder that has "
            f"{' and '.join(_FILES)}, or leave it out"
        )
        name = str(_SHIPPED) if self.model_name == BUILT_IN_VECTORS else self.model_name
        return fetch_pretrained(lambda **where: _open(name, where), name, "embedding model", remedy)


@lru_cache(maxsize=2)
def load_static_embedder(model_name: str) -> StaticEmbedder:
    return StaticEmbedder(model_name)


def _open(name: str, where: dict[str, Any]) -> WordTable:
    from tokenizers import Tokenizer

    tokenizer_file, weights_file = (path_of(name, file, where) for file in _FILES)
    tokenizer = Tokenizer.from_file(tokenizer_file)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    rows_of = _token_rows(weights_file)

    def embed(words: list[str]) -> np.ndarray:
        encoded = tokenizer.encode_batch_fast(list(map(str.lower, words)), add_special_tokens=False)
        pieces = [word.ids for word in encoded]
        bounds = bounds_of(map(len, pieces))
        sums = _sums(rows_of(list(chain.from_iterable(pieces))), bounds)
        # A long word must not outweigh its neighbours just by having many pieces.
        return sums / np.sqrt(np.diff(bounds).clip(min=1), dtype=np.float32)[:, None]

    return WordTable(embed)


def _token_rows(path: str) -> Callable[[list[int]], np.ndarray]:
    with safe_open(path, "numpy") as file:
        names = list(file.keys())
        tables = [n for n in names if n == "embeddings" or n.endswith("word_embeddings.weight")]
        if not tables or "mapping" in names:
            raise ValueError("it has no vector for each token")
        table = file.get_tensor(tables[0])
        weights = file.get_tensor("weights") if "weights" in names else np.ones(len(table))
    return lambda tokens: np.multiply(table[tokens], weights[tokens, None], dtype=np.float32)


def _sums(rows: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    cells = (np.ones(len(rows), np.float32), np.arange(len(rows)), bounds)
    return csr_array(cells, shape=(len(bounds) - 1, len(rows))) @ rows
