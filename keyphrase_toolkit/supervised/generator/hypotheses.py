"""From the units' beams to whole phrases that the document lacks."""

from collections.abc import Iterator, Sequence
from math import exp
from typing import NamedTuple

from keyphrase_toolkit.supervised.generator.lexicon import END, SEPARATOR, Lexicon, Tokens
from keyphrase_toolkit.text.analysis import Analysis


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
