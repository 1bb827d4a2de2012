"""Decoding all units at once, greedily or with a beam each, into phrases that a document lacks."""

from collections.abc import Iterator, Sequence
from math import exp
from typing import NamedTuple

import torch

from keyphrase_toolkit.supervised.generator.lexicon import END, SEPARATOR, START, Lexicon, Tokens
from keyphrase_toolkit.supervised.generator.network import Decoder, Encoded
from keyphrase_toolkit.text.analysis import Analysis


class Beams(NamedTuple):
    """Both are shaped (documents, units, beams, steps). What follows an end token means nothing."""

    tokens: torch.Tensor
    log_probabilities: torch.Tensor


def student_steps(decoder: Decoder, encoded: Encoded, steps: int) -> Iterator[torch.Tensor]:
    """Yield each step's log-probabilities, as the units feed on their own best tokens."""
    tokens, pasts = _starts(decoder, encoded), None
    for _ in range(steps):
        states, pasts = decoder(tokens, encoded, pasts)
        logs = decoder.logits(states, encoded.bags).log_softmax(-1)
        tokens = logs.argmax(-1)
        yield logs


def greedy(decoder: Decoder, encoded: Encoded) -> Beams:
    steps, ended = [], _starts(decoder, encoded) == END
    for logs in student_steps(decoder, encoded, decoder.steps):
        steps.append(logs.max(-1))
        ended |= steps[-1].indices == END
        if ended.all():
            break
    return Beams(
        torch.cat([step.indices for step in steps], -1),
        torch.cat([step.values for step in steps], -1),
    )


def beam_search(decoder: Decoder, encoded: Encoded, width: int) -> Beams:
    """Search a beam for each unit. A finished hypothesis stays in it, and competes on."""
    tokens, pasts = _starts(decoder, encoded), None
    logs_so_far = torch.zeros_like(tokens, dtype=torch.float32)
    for _ in range(decoder.steps):
        states, pasts = decoder(tokens[..., -1:], encoded, pasts)
        logs = decoder.logits(states, encoded.bags).log_softmax(-1)[:, :, :, 0]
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
    return Beams(tokens[..., 1:], logs_so_far[..., 1:])


def _starts(decoder: Decoder, encoded: Encoded) -> torch.Tensor:
    return torch.full(
        (len(encoded.states), decoder.units, 1, 1), START, device=encoded.states.device
    )


class Hypothesis(NamedTuple):
    """One phrase of one beam. `logs` includes the token that ends it."""

    tokens: Tokens
    logs: Sequence[float]
    leads: bool
    """Whether its beam is its unit's best."""


class Generated(NamedTuple):
    text: str
    key: str
    score: float
    """The geometric mean of its tokens' probabilities, at its best."""
    probability: float
    """Summed over the units that generated it."""
    leads: int
    """How many units have it as their best."""


def hypotheses_of(
    tokens: Sequence[Sequence[Sequence[int]]], logs: Sequence[Sequence[Sequence[float]]]
) -> Iterator[Hypothesis]:
    """Yield those of one document's units and beams. A phrase that was cut short is left out."""
    for unit in zip(tokens, logs, strict=True):
        beams = [list(_phrases(*beam)) for beam in zip(*unit, strict=True)]
        means = [_mean([log for _, phrase in beam for log in phrase]) for beam in beams]
        for number, beam in enumerate(beams):
            yield from (Hypothesis(*phrase, number == means.index(max(means))) for phrase in beam)


def absent_phrases(
    hypotheses: Sequence[Hypothesis], lexicon: Lexicon, analysis: Analysis
) -> list[Generated]:
    found: dict[str, Generated] = {}
    for tokens, logs, leads in sorted(hypotheses, key=lambda hypothesis: -_mean(hypothesis.logs)):
        text, score = lexicon.phrase(tokens), exp(_mean(logs))
        if (
            score
            and (key := lexicon.language.phrase_key(text))
            and not analysis.contains(key, text)
        ):
            best = found.get(key, Generated(text, key, score, 0.0, 0))
            probability = best.probability + exp(sum(logs))
            found[key] = best._replace(probability=probability, leads=best.leads + leads)
    return list(found.values())


def _phrases(
    tokens: Sequence[int], logs: Sequence[float]
) -> Iterator[tuple[Tokens, Sequence[float]]]:
    start = 0
    for place, token in enumerate(tokens):
        if token in (END, SEPARATOR):
            yield tuple(tokens[start:place]), logs[start : place + 1]
            start = place + 1
        if token == END:
            break


def _mean(logs: Sequence[float]) -> float:
    return sum(logs) / len(logs) if logs else -float("inf")
