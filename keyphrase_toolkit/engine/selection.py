"""From scored phrases to a final list that does not repeat itself."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from keyphrase_toolkit.core.keyphrase import Keyphrase, Span

SCORE_DIGITS = 4

# Relatedness from which two phrases begin to count as one idea, and at which they fully do.
_ALIKE, _SAME = 0.55, 0.9


def best_first(phrases: Sequence[Keyphrase], count: int) -> list[Keyphrase]:
    """By score alone. Ties break by key."""
    rounded = (replace(phrase, score=round(phrase.score, SCORE_DIGITS)) for phrase in phrases)
    return sorted(rounded, key=lambda phrase: (-phrase.score, phrase.key))[:count]


def varied(
    phrases: Sequence[Keyphrase], relatedness: np.ndarray, count: int, penalty: float
) -> list[Keyphrase]:
    """Take the best, lower the log-odds of those that repeat it by `penalty`, and go on.

    A phrase repeats another if the words of one are among the other's, or by its meaning:
    `relatedness` has a cell for each pair. The scores returned are the lowered ones.
    """
    words = [frozenset(phrase.key.split()) for phrase in phrases]
    scores = np.array([phrase.score for phrase in phrases], dtype=float).clip(1e-9, 1 - 1e-9)
    odds = scores / (1 - scores)
    left = sorted(range(len(phrases)), key=lambda i: phrases[i].key)
    chosen: list[Keyphrase] = []
    covered: list[Span] = []
    while left and len(chosen) < count:
        best = left.pop(int(np.argmax(odds[left])))
        if _only_occurs_inside(phrases[best], covered):
            continue
        chosen.append(replace(phrases[best], score=float(odds[best] / (1 + odds[best]))))
        covered += phrases[best].spans
        nested = [own <= words[best] or own >= words[best] for own in words]
        alike = ((relatedness[best] - _ALIKE) / (_SAME - _ALIKE)).clip(0, 1)
        odds *= np.exp(-penalty * np.maximum(nested, alike))
    return best_first(chosen, count)


def _only_occurs_inside(phrase: Keyphrase, covered: list[Span]) -> bool:
    """After "heat pump", "pump" says nothing new unless the text also uses it on its own."""
    if not phrase.spans or not covered:
        return False
    starts, ends = (np.array([getattr(s, edge) for s in covered]) for edge in ("start", "end"))
    in_title = np.array([span.field == "title" for span in covered])
    return all(
        ((starts <= span.start) & (span.end <= ends) & (in_title == (span.field == "title"))).any()
        for span in phrase.spans
    )
