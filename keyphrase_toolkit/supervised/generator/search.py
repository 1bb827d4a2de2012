"""Letting all units write at once, greedily or with a beam each."""

from collections.abc import Iterator
from typing import NamedTuple

import torch

from keyphrase_toolkit.supervised.generator.lexicon import END, START
from keyphrase_toolkit.supervised.generator.network import Decoder, Source


class Drafts(NamedTuple):
    """Both are shaped (documents, units, beams, steps). What follows an end token means nothing."""

    tokens: torch.Tensor
    log_probabilities: torch.Tensor


def student_steps(decoder: Decoder, source: Source, steps: int) -> Iterator[torch.Tensor]:
    """Each step's log-probabilities, as the units feed on their own best tokens."""
    tokens, pasts = _starts(decoder, source), None
    for _ in range(steps):
        states, pasts = decoder(tokens, source, pasts)
        logs = decoder.logits(states, source.bags).log_softmax(-1)
        tokens = logs.argmax(-1)
        yield logs


def greedy(decoder: Decoder, source: Source) -> Drafts:
    steps, ended = [], _starts(decoder, source) == END
    for logs in student_steps(decoder, source, decoder.steps):
        steps.append(logs.max(-1))
        ended |= steps[-1].indices == END
        if ended.all():
            break
    return Drafts(
        torch.cat([step.indices for step in steps], -1),
        torch.cat([step.values for step in steps], -1),
    )


def beam_search(decoder: Decoder, source: Source, width: int) -> Drafts:
    """A finished draft stays in its beam, and competes with its total log-probability."""
    tokens, pasts = _starts(decoder, source), None
    logs_so_far = torch.zeros_like(tokens, dtype=torch.float32)
    for _ in range(decoder.steps):
        states, pasts = decoder(tokens[..., -1:], source, pasts)
        logs = decoder.logits(states, source.bags).log_softmax(-1)[:, :, :, 0]
        ended = tokens[..., -1] == END
        logs[ended] = -torch.inf
        logs[..., END].masked_fill_(ended, 0)
        logs, following = logs.topk(min(width, logs.shape[-1]))
        totals = (logs_so_far.sum(-1, keepdim=True) + logs).flatten(2)
        best = totals.topk(min(width, totals.shape[-1])).indices
        firsts = torch.arange(0, ended.numel(), ended.shape[2], device=best.device)
        parents = (firsts.view(*ended.shape[:2], 1) + best // logs.shape[-1]).flatten()
        tokens, logs_so_far = (
            torch.cat(
                [
                    before.flatten(0, 2)[parents].unflatten(0, best.shape),
                    new.flatten(2).gather(2, best)[..., None],
                ],
                -1,
            )
            for before, new in ((tokens, following), (logs_so_far, logs))
        )
        pasts = [(keys[parents], values[parents]) for keys, values in pasts]
        if (tokens[..., -1] == END).all():
            break
    return Drafts(tokens[..., 1:], logs_so_far[..., 1:])


def _starts(decoder: Decoder, source: Source) -> torch.Tensor:
    return torch.full((len(source.states), decoder.units, 1, 1), START, device=source.states.device)
