"""From scored phrases to a final list that does not repeat itself."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from keyphrase_toolkit.core.keyphrase import Keyphrase, Span

SCORE_DIGITS = 4

# Relatedness from which two phrases begin to count as one idea, and at which they fully do.
_ALIKE, _SAME = 0.55, 0.9
# A short list leaves out a mere part of a chosen phrase if it scores below this. Whoever asks
# for a long one wants recall.
_WEAK = 0.4
_SHORT_LIST = 20


def best_first(phrases: Sequence[Keyphrase], count: int) -> list[Keyphrase]:
    """By score alone. Ties break by key."""
    best = sorted(phrases, key=lambda phrase: (-round(phrase.score, SCORE_DIGITS), phrase.key))
    return [replace(phrase, score=round(phrase.score, SCORE_DIGITS)) for phrase in best[:count]]


def varied(
    phrases: Sequence[Keyphrase],
    relatedness: np.ndarray,
    count: int,
    penalty: float,
    ignored: frozenset[str] = frozenset(),
) -> list[Keyphrase]:
    """Take the best, lower the log-odds of those that repeat it by `penalty`, and go on.

    A phrase repeats another if they share two words, or the only word of one, or by its meaning:
    `relatedness` has a cell for each pair. From the third repeat on, the penalty grows as a
    square. The scores returned are the lowered ones. Sharing an `ignored` key is no repeat.
    """
    words = [frozenset(phrase.key.split()) - ignored or {phrase.key} for phrase in phrases]
    log_odds = logit(np.array([phrase.score for phrase in phrases]).clip(1e-9, 1 - 1e-9))
    repeats = np.zeros(len(phrases))
    left = sorted(range(len(phrases)), key=lambda i: phrases[i].key)
    chosen: list[Keyphrase] = []
    while left and len(chosen) < count:
        lowered = log_odds - penalty * repeats * np.maximum(repeats - 1, 1)
        best = left.pop(int(np.argmax(lowered[left])))
        phrase = replace(phrases[best], score=float(expit(lowered[best])))
        if count <= _SHORT_LIST and phrase.score < _WEAK and _only_occurs_inside(phrase, chosen):
            continue
        chosen.append(phrase)
        in_words = [len(own & words[best]) >= min(len(own), len(words[best]), 2) for own in words]
        repeats += np.maximum(
            in_words, ((relatedness[best] - _ALIKE) / (_SAME - _ALIKE)).clip(0, 1)
        )
    return best_first(chosen, count)


def _only_occurs_inside(phrase: Keyphrase, chosen: list[Keyphrase]) -> bool:
    """After "heat pump", "pump" adds little unless the text also uses it on its own."""
    longer = [s for other in chosen if f" {phrase.key} " in f" {other.key} " for s in other.spans]
    longer.sort(key=_place)
    for span in phrase.spans:
        after = bisect_right(longer, _place(span), key=_place)
        nearby = longer[max(after - len(chosen), 0) : after]
        if not any(other.field == span.field and span.end <= other.end for other in nearby):
            return False
    return bool(phrase.spans)


def _place(span: Span) -> tuple[str, int]:
    return span.field, span.start
