"""Subject indexing, which is scored by term ids and not by spellings."""

import math
from collections.abc import Iterator, Sequence, Set

from keyphrase_toolkit.evaluation.convention import Convention
from keyphrase_toolkit.evaluation.metrics import KeyedPhrase, cut_offs, measures_of

TERMS = "terms"


def term_measures(
    wanted: Set[str], ranked: Sequence[KeyedPhrase], convention: Convention
) -> Iterator[tuple[str, float]]:
    """Yield names such as "terms nDCG@5", with values from 0 to 1. The keys are distinct ids."""
    yield from measures_of(TERMS, wanted, ranked, convention)
    for cut, k in cut_offs(ranked, wanted):
        gain = sum(_gain(rank) for rank, term in enumerate(ranked[:k]) if term.key in wanted)
        # Else a list that stops at its first hit would be perfect.
        best = len(wanted) if cut == "M" else min(k, len(wanted))
        yield f"{TERMS} nDCG@{cut}", gain / sum(map(_gain, range(best)))


def _gain(rank: int) -> float:
    return 1 / math.log2(rank + 2)
