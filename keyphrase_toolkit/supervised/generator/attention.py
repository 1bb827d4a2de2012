"""The decoder's two attentions. States are shaped (documents, units, beams, positions, width)."""

from math import sqrt

import torch
from torch import nn

Past = tuple[torch.Tensor, torch.Tensor]
"""Keys and values so far, with a row for each beam of each unit of each document."""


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
