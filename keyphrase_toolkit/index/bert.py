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

DISTILLED_LAYERS = (0, 2)
"""The distilled encoder is a linear projection of a phrase's mean states after these layers."""
SHIPPED_PROJECTION = Path(__file__).with_name("projection_en.safetensors")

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

    def __init__(self, folder: Path, device: str, projection: Path | None = None) -> None:
        self.device = torch.device(device)
        self.projection = load_file(projection) if projection else {}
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

    def encode(self, texts: Sequence[str], prompt: str | None) -> np.ndarray:
        prompted = [f"{prompt or ''}{text}" for text in texts]
        means = self.layer_means(prompted, [self._config["num_hidden_layers"]])
        return functional.normalize(torch.from_numpy(means)).numpy()

    def encode_distilled(self, phrases: Sequence[str]) -> np.ndarray:
        """Estimate phrases' vectors from the first layers, which needs a projection.

        An estimate is less like its document than the true vector is. Its length makes up for that.
        """
        means = torch.from_numpy(self.layer_means(phrases, DISTILLED_LAYERS))
        weight, bias, length = (self.projection[p].float() for p in ("weight", "bias", "length"))
        return (length * functional.normalize(functional.linear(means, weight, bias))).numpy()

    @torch.inference_mode()
    def layer_means(self, texts: Sequence[str], layers: Sequence[int]) -> np.ndarray:
        """Return each text's mean state after each of these layers, side by side.

        Layer 0 is the embeddings. The layers after the last one asked for are not run.
        """
        encoded = self._tokenizer.encode_batch_fast([text.strip() for text in texts])
        every = (text.ids for text in encoded)
        tokens = [ids[:-1][: self.max_seq_length - 1] + ids[-1:] for ids in every]
        means = np.empty((len(texts), len(layers) * self._config["hidden_size"]), np.float32)
        for rows in _batches(list(map(len, tokens))):
            means[rows] = self._means([tokens[row] for row in rows], layers).cpu().numpy()
        return means

    def _means(self, texts: list[list[int]], layers: Sequence[int]) -> torch.Tensor:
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
        means = []
        for depth in range(max(layers) + 1):
            if depth:
                states = self._layer(f"encoder.layer.{depth - 1}", states, groups)
            if depth in layers:
                runs = (states[rows].unflatten(0, (-1, length)) for rows, length in groups)
                means.append(torch.cat([run.mean(1) for run in runs]))
        return torch.cat(means, dim=1)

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
