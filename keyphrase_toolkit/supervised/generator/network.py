"""An encoder, and a decoder of units that each write one phrase.

The decoder's states are shaped (documents, units, beams, positions, width).
"""

from math import sqrt
from typing import Any, NamedTuple

import torch
from torch import nn

from keyphrase_toolkit.supervised.generator.inputs import Inputs
from keyphrase_toolkit.supervised.settings import GeneratorSettings

Past = tuple[torch.Tensor, torch.Tensor]
"""Keys and values so far, with a row for each beam of each unit of each document."""

_NORM_EPSILON = 1e-12
_EMBEDDING_SPREAD = 0.05


class UnitAttention(nn.Module):
    """Causal within a unit. Units are rows of the batch, so none can see another."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key, self.value, self.out = (nn.Linear(width, width) for _ in range(4))

    def forward(self, states: torch.Tensor, past: Past | None) -> tuple[torch.Tensor, Past]:
        """With a `past`, there is one new position."""
        queries, keys, values = (
            layer(states).flatten(0, 2).unflatten(-1, (self.heads, -1)).transpose(1, 2)
            for layer in (self.query, self.key, self.value)
        )
        if past:
            keys, values = torch.cat([past[0], keys], 2), torch.cat([past[1], values], 2)
        mixed = nn.functional.scaled_dot_product_attention(
            queries, keys, values, is_causal=past is None
        )
        return self.out(mixed.transpose(1, 2).reshape(states.shape)), (keys, values)


class DiversityHeads(nn.Module):
    """Cross-attention with a key and a value projection for each unit, or one pair for all.

    A document has many more tokens than a unit has positions. So the key projection is applied to
    the queries, transposed, and the value projection after the mixing: the result is the same, and
    the encoder's own states serve as every unit's keys and values. Keys need no bias, which would
    add the same to all of a query's scores.
    """

    def __init__(self, width: int, heads: int, projections: int, head_factor: int) -> None:
        super().__init__()
        inner = head_factor * width
        shape = (projections, head_factor * heads, width // heads, width)
        self.query, self.out = nn.Linear(width, inner), nn.Linear(inner, width)
        self.keys = nn.Parameter(torch.randn(shape) / sqrt(3 * width))
        self.values = nn.Parameter(torch.randn(shape) / sqrt(3 * width))
        self.value_bias = nn.Parameter(torch.zeros(projections, 1, inner))

    def forward(
        self, states: torch.Tensor, encoded: torch.Tensor, padding: torch.Tensor
    ) -> torch.Tensor:
        documents, (projections, heads, size, width) = len(states), self.keys.shape
        queries = self.query(states).reshape(documents, projections, -1, heads, size) / sqrt(size)
        probes = torch.einsum("buphs,uhsw->buphw", queries, self.keys)
        scores = probes.reshape(documents, -1, width) @ encoded.transpose(1, 2)
        weights = scores.masked_fill(padding[:, None], -torch.inf).softmax(-1)
        mixed = (weights @ encoded).reshape(probes.shape)
        values = torch.einsum("buphw,uhsw->buphs", mixed, self.values).flatten(3) + self.value_bias
        return self.out(values).reshape(states.shape)


class Encoded(NamedTuple):
    """What the decoder knows of each document."""

    states: torch.Tensor
    padding: torch.Tensor
    bags: torch.Tensor


class DecoderLayer(nn.Module):
    """BERT's layer, with cross-attention between its two halves."""

    def __init__(self, width: int, heads: int, inner: int, settings: GeneratorSettings) -> None:
        super().__init__()
        # The self-attention. Stored weights and checkpoints have it under this name.
        self.own = UnitAttention(width, heads)
        self.cross = DiversityHeads(width, heads, settings.projections, settings.head_factor)
        self.widen, self.narrow = nn.Linear(width, inner), nn.Linear(inner, width)
        self.own_norm, self.cross_norm, self.last_norm = (
            nn.LayerNorm(width, _NORM_EPSILON) for _ in range(3)
        )
        self.dropout = nn.Dropout(settings.dropout)

    def forward(
        self, states: torch.Tensor, encoded: Encoded, past: Past | None
    ) -> tuple[torch.Tensor, Past]:
        attended, past = self.own(states, past)
        states = self.own_norm(states + self.dropout(attended))
        attended = self.cross(states, encoded.states, encoded.padding)
        states = self.cross_norm(states + self.dropout(attended))
        changed = self.narrow(nn.functional.gelu(self.widen(states)))
        return self.last_norm(states + self.dropout(changed)), past


class Decoder(nn.Module):
    def __init__(self, config: Any, lexicon_size: int, settings: GeneratorSettings) -> None:
        super().__init__()
        width, heads = config.hidden_size, config.num_attention_heads
        inner = getattr(config, "intermediate_size", None) or 4 * width
        self.units, self.steps = settings.layout
        self.tokens = nn.Parameter(_EMBEDDING_SPREAD * torch.randn(lexicon_size, width))
        # They run on from unit to unit, so units differ even with no diversity heads.
        self.positions = nn.Parameter(
            _EMBEDDING_SPREAD * torch.randn(self.units, 1, self.steps + 1, width)
        )
        self.norm = nn.LayerNorm(width, _NORM_EPSILON)
        self.layers = nn.ModuleList(
            DecoderLayer(width, heads, inner, settings)
            for _ in range(settings.layers or config.num_hidden_layers)
        )
        self.head = nn.Linear(width, width)
        self.bias = nn.Parameter(torch.zeros(lexicon_size))
        self.copy = nn.Linear(width, 2) if settings.copy else None

    def forward(
        self, tokens: torch.Tensor, encoded: Encoded, pasts: list[Past] | None = None
    ) -> tuple[torch.Tensor, list[Past]]:
        """`tokens` is shaped (documents, units, beams, positions), and follows `pasts`."""
        done = pasts[0][0].shape[2] if pasts else 0
        positions = self.positions[:, :, done : done + tokens.shape[-1]]
        states, new = self.norm(nn.functional.embedding(tokens, self.tokens) + positions), []
        for number, layer in enumerate(self.layers):
            states, past = layer(states, encoded, pasts[number] if pasts else None)
            new.append(past)
        return states, new

    def logits(self, states: torch.Tensor, bags: torch.Tensor) -> torch.Tensor:
        """Score the lexicon's tokens. `states` and `bags` have the same first dimension."""
        flat = states.reshape(len(states), -1, states.shape[-1])
        logits = nn.functional.linear(self.head(flat), self.tokens, self.bias)
        if self.copy is not None:
            logits = logits + self.copy(flat) @ bags
        return logits.float().reshape(*states.shape[:-1], -1)


class GeneratorNetwork(nn.Module):
    def __init__(self, encoder: Any, lexicon_size: int, settings: GeneratorSettings) -> None:
        super().__init__()
        self.encoder = encoder
        self.decoder = Decoder(encoder.config, lexicon_size, settings)

    @property
    def device(self) -> torch.device:
        return self.decoder.bias.device

    def encode(self, batch: Inputs) -> Encoded:
        states = self.encoder(input_ids=batch.ids, attention_mask=batch.mask).last_hidden_state
        return Encoded(states, batch.mask == 0, batch.bags)
