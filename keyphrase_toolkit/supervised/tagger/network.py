"""An encoder with a linear layer for the tags and, beyond the paper, a ranker of whole phrases."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import nn

from keyphrase_toolkit.supervised.subwords import Splitter
from keyphrase_toolkit.supervised.tagger.inputs import (
    LONGEST_CANDIDATE,
    Inputs,
    Tokenized,
    inputs_of,
)
from keyphrase_toolkit.supervised.tagger.tags import Tag

NEW_LAYERS = ("tags", "ranker")

_RANKER_WIDTH = 128
_MOST_COUNTED = 8
# About one candidate in fifty is a keyphrase, at most.
_PRIOR_LOG_ODDS = -4.0
_LEAST_LOG_PROBABILITY = -10.0
_TOKENS_PER_BATCH = {"cpu": 1024, "other": 16_384}


class Logits(NamedTuple):
    tags: torch.Tensor
    """A row for each subword."""
    phrases: torch.Tensor
    """One for each candidate of each window; none if there is no ranker."""


class TaggerNetwork(nn.Module):
    def __init__(self, encoder: Any, *, ranker: bool) -> None:
        super().__init__()
        self.encoder = encoder
        width = encoder.config.hidden_size
        self.tags = nn.Linear(width, len(Tag))
        self.ranker = Ranker(width) if ranker else None

    def forward(self, batch: Inputs) -> Logits:
        tokens = self.encoder(input_ids=batch.ids, attention_mask=batch.mask).last_hidden_state
        with torch.autocast(tokens.device.type, enabled=False):
            states = tokens.flatten(0, 1).index_select(0, batch.subwords).float()
            tags = self.tags(states)
            if self.ranker is None or not len(batch.places):
                return Logits(tags, tags.new_empty(0))
            return Logits(tags, self.ranker(states, tags.detach(), batch))

    def read(self, windows: Sequence[Tokenized], splitter: Splitter) -> list[Logits]:
        """Return each window's logits, on the CPU. Windows of like length are run together."""
        device = self.tags.weight.device
        tokens = _TOKENS_PER_BATCH.get(device.type, _TOKENS_PER_BATCH["other"])
        lengths = [len(window.subwords.ids) for window in windows]
        left = sorted(range(len(windows)), key=lambda row: -lengths[row])
        found: dict[int, Logits] = {}
        while left:
            size = max(tokens // lengths[left[0]], 1)
            rows, left = left[:size], left[size:]
            with torch.no_grad():
                logits = self(inputs_of([windows[row] for row in rows], splitter, device))
            tags = logits.tags.cpu().split([lengths[row] for row in rows])
            phrases = logits.phrases.cpu().split([windows[row].phrases for row in rows])
            found.update(zip(rows, map(Logits, tags, phrases), strict=True))
        return [found[row] for row in range(len(windows))]


class Ranker(nn.Module):
    """Scores a phrase once, from all its occurrences in a window and what the tags say of them.

    Tags alone judge each occurrence on its own, and cannot hold a phrase inside another. Rows are
    taken with `index_select`, whose gradient is summed in a fixed order on a CPU.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first = nn.Linear(width, _RANKER_WIDTH)
        self.last = nn.Linear(width, _RANKER_WIDTH)
        self.from_tags = nn.Parameter(torch.zeros(3, _RANKER_WIDTH))
        self.by_length = nn.Parameter(torch.zeros(LONGEST_CANDIDATE, _RANKER_WIDTH))
        self.by_count = nn.Parameter(torch.zeros(_MOST_COUNTED, _RANKER_WIDTH))
        self.in_title = nn.Parameter(torch.zeros(_RANKER_WIDTH))
        self.out = nn.Linear(_RANKER_WIDTH, 1)
        nn.init.constant_(self.out.bias, _PRIOR_LOG_ODDS)

    def forward(self, states: torch.Tensor, tags: torch.Tensor, batch: Inputs) -> torch.Tensor:
        starts, ends, phrases = batch.places.T
        occurrences = (
            self.first(states).index_select(0, batch.words[starts, 0])
            + self.last(states).index_select(0, batch.words[ends - 1, 1])
            + self.by_length.index_select(0, ends - starts - 1)
            + _tag_scores(tags[batch.words[:, 0]], starts, ends) @ self.from_tags
        )
        counts = torch.bincount(phrases)
        sums = occurrences.new_zeros(len(counts), _RANKER_WIDTH).index_add(0, phrases, occurrences)
        titled = torch.zeros_like(counts).index_add(0, phrases, batch.in_title) > 0
        hidden = (
            sums / counts[:, None]
            + self.by_count.index_select(0, counts.clamp(max=_MOST_COUNTED) - 1)
            + titled[:, None] * self.in_title
        )
        return self.out(nn.functional.gelu(hidden))[:, 0]


def _tag_scores(word_tags: torch.Tensor, starts: torch.Tensor, ends: torch.Tensor) -> torch.Tensor:
    """Return how likely the tags make it that a phrase opens, goes on, and has its last word."""
    logs = word_tags.log_softmax(-1).clamp(min=_LEAST_LOG_PROBABILITY)
    later = starts[:, None] + torch.arange(1, LONGEST_CANDIDATE, device=starts.device)
    inside = logs[later.clamp(max=len(logs) - 1), Tag.INSIDE] * (later < ends[:, None])
    scores = (logs[starts, Tag.BEGIN], inside.sum(1), logs[ends - 1, Tag.OUTSIDE])
    return torch.stack(scores, 1).clamp(min=_LEAST_LOG_PROBABILITY) / 4
