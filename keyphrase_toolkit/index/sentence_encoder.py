"""Any sentence-transformers model, run by that library."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from keyphrase_toolkit.runtime.device import use_onednn
from keyphrase_toolkit.runtime.progress import batches

_WORDS_PER_BATCH = 800


class SentenceEncoder:
    def __init__(self, name: str, device: str, **where: Any) -> None:
        from sentence_transformers import SentenceTransformer

        options = {"use_safetensors": True}
        self._model = SentenceTransformer(name, device=device, model_kwargs=options, **where)
        use_onednn(self._model)
        self.prompts: dict[str, str] = self._model.prompts
        self.max_seq_length: int | None = self._model.max_seq_length

    def count_tokens(self, text: str) -> int:
        return len(self._model.tokenizer(text, verbose=False)["input_ids"])

    def encode(self, texts: Sequence[str], prompt: str | None) -> np.ndarray:
        """Return a unit vector for each of one or more texts."""
        groups = list(self._batches_of_like_length(texts))
        encoded = [self._encode([texts[i] for i in group], prompt) for group in groups]
        return np.concatenate(encoded)[np.argsort(np.concatenate(groups))]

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

    def _encode(self, texts: list[str], prompt: str | None) -> np.ndarray:
        vectors = self._model.encode(
            texts,
            prompt=prompt,
            batch_size=len(texts),
            normalize_embeddings=True,
            show_progress_bar=False,
        )
        return vectors.astype(np.float32, copy=False)
