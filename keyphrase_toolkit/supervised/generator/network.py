"""An encoder, and a decoder of units that each write one phrase."""

from typing import Any, NamedTuple

import torch
from torch import nn

from keyphrase_toolkit.supervised.generator.attention import DiversityHeads, Past, UnitAttention
from keyphrase_toolkit.supervised.generator.inputs import Batch
from keyphrase_toolkit.supervised.generator.settings import GeneratorSettings

_NORM_EPSILON = 1e-12
_EMBEDDING_SPREAD = 0.05


class Source(NamedTuple):
    """What the decoder knows of each document."""

    states: torch.Tensor
    padding: torch.Tensor
    bags: torch.Tensor


class DecoderLayer(nn.Module):
    """BERT's layer, with cross-attention between its two halves."""

    def __init__(self, width: int, heads: int, inner: int, settings: GeneratorSettings) -> None:
        super().__init__()
        self.own = UnitAttention(width, heads)
        self.cross = DiversityHeads(width, heads, settings.projections, settings.head_factor)
        self.widen, self.narrow = nn.Linear(width, inner), nn.Linear(inner, width)
        self.own_norm, self.cross_norm, self.last_norm = (
            nn.LayerNorm(width, _NORM_EPSILON) for _ in range(3)
        )
        self.dropout = nn.Dropout(settings.dropout)

    def forward(
        self, states: torch.Tensor, source: Source, past: Past | None
    ) -> tuple[torch.Tensor, Past]:
        attended, past = self.own(states, past)
        states = self.own_norm(states + self.dropout(attended))
        attended = self.cross(states, source.states, source.padding)
        states = self.cross_norm(states + self.dropout(attended))
        changed = self.narrow(nn.functional.gelu(self.widen(states)))
        return self.last_norm(states + self.dropout(changed)), past


class Decoder(nn.Module):
    def __init__(self, config: Any, vocabulary: int, settings: GeneratorSettings) -> None:
        super().__init__()
        width, heads = config.hidden_size, config.num_attention_heads
        inner = getattr(config, "intermediate_size", None) or 4 * width
        self.units, self.steps = settings.layout
        self.tokens = nn.Parameter(_EMBEDDING_SPREAD * torch.randn(vocabulary, width))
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
        self.bias = nn.Parameter(torch.zeros(vocabulary))
        self.copy = nn.Linear(width, 2) if settings.copy else None

    def forward(
        self, tokens: torch.Tensor, source: Source, pasts: list[Past] | None = None
    ) -> tuple[torch.Tensor, list[Past]]:
        """`tokens` is shaped (documents, units, beams, positions), and follows `pasts`."""
        done = pasts[0][0].shape[2] if pasts else 0
        positions = self.positions[:, :, done : done + tokens.shape[-1]]
        states, new = self.norm(nn.functional.embedding(tokens, self.tokens) + positions), []
        for number, layer in enumerate(self.layers):
            states, past = layer(states, source, pasts[number] if pasts else None)
            new.append(past)
        return states, new

    def logits(self, states: torch.Tensor, bags: torch.Tensor) -> torch.Tensor:
        """`states` and `bags` have the same first dimension."""
        flat = states.reshape(len(states), -1, states.shape[-1])
        logits = nn.functional.linear(self.head(flat), self.tokens, self.bias)
        if self.copy is not None:
            logits = logits + self.copy(flat) @ bags
        return logits.float().reshape(*states.shape[:-1], -1)


class GeneratorNetwork(nn.Module):
    def __init__(self, encoder: Any, vocabulary: int, settings: GeneratorSettings) -> None:
        super().__init__()
        self.encoder = encoder
        self.decoder = Decoder(encoder.config, vocabulary, settings)

    @property
    def device(self) -> torch.device:
        return self.decoder.bias.device

    def encode(self, batch: Batch) -> Source:
        states = self.encoder(input_ids=batch.ids, attention_mask=batch.mask).last_hidden_state
        return Source(states, batch.mask == 0, batch.bags)
