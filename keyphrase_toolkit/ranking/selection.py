"""From scored phrases to a final list that does not repeat itself."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from keyphrase_toolkit.core.keyphrase import Keyphrase, Span
from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.index.sparse import bounds_of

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
        lowered = _lowered(log_odds, repeats, penalty)
        best = left.pop(int(np.argmax(lowered[left])))
        phrase = replace(phrases[best], score=float(expit(lowered[best])))
        if adds_little(phrase, chosen, count):
            continue
        chosen.append(phrase)
        in_words = [len(own & words[best]) >= min(len(own), len(words[best]), 2) for own in words]
        repeats += np.maximum(in_words, _likeness(relatedness[best]))
    return best_first(chosen, count)


def varied_in_groups(
    groups: np.ndarray,
    group_count: int,
    log_odds: np.ndarray,
    vectors: np.ndarray,
    embedder: Embedder,
    count: int,
    penalty: float,
) -> list[list[tuple[int, float]]]:
    """`varied` for many lists at once, by meaning alone: for each group, places and their scores.

    `groups` must be ascending.
    """
    sizes = np.bincount(groups, minlength=group_count)
    firsts, each = bounds_of(sizes)[:-1], np.arange(group_count)
    cells = (groups, np.arange(len(groups)) - firsts[groups])
    left = np.full((group_count, sizes.max(initial=0)), -np.inf)
    padded = np.zeros((*left.shape, vectors.shape[1]), np.float32)
    left[cells], padded[cells] = log_odds, vectors
    repeats = np.zeros(left.shape)
    steps = min(count, left.shape[1])
    places, scores = np.empty((group_count, steps), int), np.empty((group_count, steps))
    for step in range(steps):
        lowered = _lowered(left, repeats, penalty)
        best = lowered.argmax(axis=1)
        places[:, step], scores[:, step] = firsts + best, expit(lowered[each, best])
        left[each, best] = -np.inf
        repeats += _likeness(embedder.relatedness((padded @ padded[each, best, :, None])[..., 0]))
    rows = zip(places.tolist(), scores.round(SCORE_DIGITS).tolist(), sizes.tolist(), strict=True)
    return [list(zip(own, scored, strict=True))[:size] for own, scored, size in rows]


def adds_little(phrase: Keyphrase, chosen: list[Keyphrase], count: int) -> bool:
    return count <= _SHORT_LIST and phrase.score < _WEAK and _only_occurs_inside(phrase, chosen)


def _lowered(log_odds: np.ndarray, repeats: np.ndarray, penalty: float) -> np.ndarray:
    return log_odds - penalty * repeats * np.maximum(repeats - 1, 1)


def _likeness(relatedness: np.ndarray) -> np.ndarray:
    return ((relatedness - _ALIKE) / (_SAME - _ALIKE)).clip(0, 1)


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
