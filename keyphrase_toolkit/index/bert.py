"""The default embedding models, run in plain torch.

Importing sentence-transformers would be most of a command's start-up, and it pads its batches.
"""

import json
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import ClassVar

import numpy as np
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch.nn import functional

from keyphrase_toolkit.index.sparse import bounds_of, ranges
from keyphrase_toolkit.runtime import device as devices

_TOKENS_AT_ONCE = 1024
# In bfloat16 a product's rounding depends on its number of rows. With always this many, a text's
# vector does not depend on the texts beside it.
_ROWS = 256
_PARTS = ("query", "key", "value")


class BertEncoder:
    """BERT with mean pooling. It has the members of `SentenceEncoder`.

    A batch's tokens lie end to end. On a processor that has bfloat16, the products are in that.
    """

    prompts: ClassVar[dict[str, str]] = {}

    def __init__(self, folder: Path, device: str) -> None:
        self.device = torch.device(device)
        self._config = json.loads((folder / "config.json").read_bytes())
        settings = json.loads((folder / "sentence_bert_config.json").read_bytes())
        self.max_seq_length: int = settings["max_seq_length"]
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._is_mixed = device == "cpu" and devices.has_bfloat16(self.device)
        self._weights = load_file(folder / "model.safetensors", device)
        for name, weight in self._weights.items():
            if self._is_mixed and name.startswith("encoder") and "LayerNorm" not in name:
                self._weights[name] = weight.bfloat16()

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer.encode(text.strip()))

    @torch.inference_mode()
    def encode(self, texts: Sequence[str], prompt: str | None) -> np.ndarray:
        encoded = self._tokenizer.encode_batch_fast([f"{prompt or ''}{t}".strip() for t in texts])
        every = (text.ids for text in encoded)
        tokens = [ids[:-1][: self.max_seq_length - 1] + ids[-1:] for ids in every]
        vectors = np.empty((len(texts), self._config["hidden_size"]), np.float32)
        for rows in _batches(list(map(len, tokens))):
            vectors[rows] = self._vectors([tokens[row] for row in rows]).cpu().numpy()
        return vectors

    def _vectors(self, texts: list[list[int]]) -> torch.Tensor:
        """The texts are in order of length."""
        lengths = np.array(list(map(len, texts)))
        spare = (0, -lengths.sum() % _ROWS if self._is_mixed else 0)
        tokens, places = (
            torch.as_tensor(np.pad(cells, spare), device=self.device)
            for cells in (list(chain(*texts)), ranges(np.zeros_like(lengths), lengths))
        )
        states = (
            self._weights["embeddings.word_embeddings.weight"][tokens]
            + self._weights["embeddings.token_type_embeddings.weight"][0]
            + self._weights["embeddings.position_embeddings.weight"][places]
        )
        states, groups = self._normed("embeddings", states), _groups(lengths)
        for number in range(self._config["num_hidden_layers"]):
            states = self._layer(f"encoder.layer.{number}", states, groups)
        sums = [states[rows].unflatten(0, (-1, length)).sum(1) for rows, length in groups]
        return functional.normalize(torch.cat(sums))

    def _layer(
        self, name: str, states: torch.Tensor, groups: list[tuple[slice, int]]
    ) -> torch.Tensor:
        size = _ROWS if self._is_mixed else len(states)
        blocks = [slice(first, first + size) for first in range(0, len(states), size)]
        parts = states.new_empty(len(_PARTS), *states.shape)
        for rows in blocks:
            inputs = states[rows].bfloat16() if self._is_mixed else states[rows]
            for cells, part in zip(parts, _PARTS, strict=True):
                cells[rows] = self._linear(f"{name}.attention.self.{part}", inputs)
        attended, heads = torch.zeros_like(states), self._config["num_attention_heads"]
        for rows, length in groups:
            shape = (-1, length, heads, states.shape[1] // heads)
            query, key, value = (cells[rows].view(shape).transpose(1, 2) for cells in parts)
            mixed = functional.scaled_dot_product_attention(query, key, value)
            attended[rows].view(shape).copy_(mixed.transpose(1, 2))
        for rows in blocks:
            block = states[rows] + self._linear(f"{name}.attention.output.dense", attended[rows])
            block = self._normed(f"{name}.attention.output", block)
            inner = functional.gelu(self._linear(f"{name}.intermediate.dense", block))
            block += self._linear(f"{name}.output.dense", inner)
            states[rows] = self._normed(f"{name}.output", block)
        return states

    def _linear(self, name: str, inputs: torch.Tensor) -> torch.Tensor:
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return functional.linear(inputs.to(weight.dtype), weight, bias)

    def _normed(self, name: str, states: torch.Tensor) -> torch.Tensor:
        weight, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        least = self._config["layer_norm_eps"]
        return functional.layer_norm(states, weight.shape, weight, bias, least)


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    """Yield the texts' numbers, shortest first, in batches of nearly `_TOKENS_AT_ONCE` tokens."""
    batch: list[int] = []
    tokens = 0
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and tokens + lengths[row] > _TOKENS_AT_ONCE:
            yield batch
            batch, tokens = [], 0
        batch.append(row)
        tokens += lengths[row]
    yield batch


def _groups(lengths: np.ndarray) -> list[tuple[slice, int]]:
    """Return the rows of the tokens of each run of equally long texts, and that length."""
    runs = [(length, len(list(texts))) for length, texts in groupby(lengths.tolist())]
    bounds = bounds_of(length * count for length, count in runs).tolist()
    return [(slice(*bounds[n : n + 2]), length) for n, (length, _) in enumerate(runs)]
