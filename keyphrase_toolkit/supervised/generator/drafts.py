"""From what the units wrote to whole phrases that the document lacks."""

from collections.abc import Iterator, Sequence
from math import exp
from typing import NamedTuple

from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.ranking.selection import best_first
from keyphrase_toolkit.supervised.absence import Absence, distinct
from keyphrase_toolkit.supervised.generator.lexicon import END, SEPARATOR, Lexicon, Tokens

SOURCE = "generator"


class Draft(NamedTuple):
    """One phrase of one beam. `logs` includes the token that ends it."""

    tokens: Tokens
    logs: Sequence[float]
    leads: bool
    """Whether its beam is its unit's best."""


class Written(NamedTuple):
    text: str
    key: str
    score: float
    """The geometric mean of its tokens' probabilities, at its best."""
    chance: float
    """Its probability, summed over the units that wrote it."""
    leads: int
    """How many units have it as their best."""


def drafts_of(
    tokens: Sequence[Sequence[Sequence[int]]], logs: Sequence[Sequence[Sequence[float]]]
) -> Iterator[Draft]:
    """From one document's units and beams. A phrase that was cut short is left out."""
    for unit in zip(tokens, logs, strict=True):
        beams = [list(_phrases(*beam)) for beam in zip(*unit, strict=True)]
        means = [_mean([log for _, own in beam for log in own]) for beam in beams]
        for number, beam in enumerate(beams):
            yield from (Draft(*phrase, number == means.index(max(means))) for phrase in beam)


def written_in(drafts: Sequence[Draft], lexicon: Lexicon, absence: Absence) -> list[Written]:
    found: dict[str, Written] = {}
    for draft in sorted(drafts, key=lambda draft: -_mean(draft.logs)):
        text, score = lexicon.phrase(draft.tokens), exp(_mean(draft.logs))
        if score and (key := lexicon.language.phrase_key(text)) and absence.of(key, text):
            best = found.get(key, Written(text, key, score, 0.0, 0))
            found[key] = best._replace(
                chance=best.chance + exp(sum(draft.logs)), leads=best.leads + draft.leads
            )
    return list(found.values())


def plain_list(written: Sequence[Written], count: int | None) -> list[Keyphrase]:
    """As the paper does: each unit's best. Asked for a count, it takes from whole beams."""
    phrases = [
        Keyphrase(own.text, own.key, own.score, False, SOURCE)
        for own in written
        if own.leads or count is not None
    ]
    return list(distinct(best_first(phrases, len(phrases))))[:count]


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
