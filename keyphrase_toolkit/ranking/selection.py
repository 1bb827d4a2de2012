"""The steps that merge, filter, order and cut a table of candidates."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from keyphrase_toolkit.index.sparse import best_in_groups
from keyphrase_toolkit.ranking.candidates import Candidates, feature
from keyphrase_toolkit.ranking.registry import Registry

SCORE_DIGITS = 4

Step = Callable[[Candidates], Candidates]
Scorer = Callable[[Candidates], np.ndarray]
"""Gives each candidate a score from 0 to 1."""

check: Registry[Callable[[Candidates, int, list[int]], bool]] = Registry()
"""A check says whether a row may follow those chosen. It is asked only of rows that are reached."""


class Size(NamedTuple):
    """A number of rows for each document, from the number of phrases that are wanted."""

    times: int = 1
    plus: int = 0
    least: int = 0

    def of(self, candidates: Candidates) -> int:
        return max(self.times * candidates.batch.count + self.plus, self.least)


WANTED = Size()


def merge(candidates: Candidates) -> Candidates:
    """Keep a document's first row with each key, with the numbers that other sources gave it."""
    hashes = candidates["key_hash"]
    order = np.lexsort((hashes, candidates.owners))
    changes = (np.diff(candidates.owners[order]) != 0) | (np.diff(hashes[order]) != 0)
    firsts = np.flatnonzero(np.r_[True, changes])
    given = {
        name: np.maximum.reduceat(column[order], firsts)
        for name, column in candidates.columns.items()
        if name not in feature and name not in candidates.batch.variants and column.dtype == float
    }
    return candidates.take(order[firsts]).with_columns(**given)


@dataclass(frozen=True)
class Where:
    """Keeps the rows in which a feature is true."""

    name: str

    def __call__(self, candidates: Candidates) -> Candidates:
        column = candidates[self.name]
        return candidates if column.all() else candidates.take(np.flatnonzero(column))


@dataclass(frozen=True)
class AtLeast:
    """Keeps the rows that score this much, and if asked each document's first in any case."""

    score: float
    or_first: bool = False

    def __call__(self, candidates: Candidates) -> Candidates:
        is_first = np.diff(candidates.owners, prepend=-1) > 0
        enough = candidates["score"].round(SCORE_DIGITS) >= self.score
        return candidates.take(enough | (is_first & self.or_first))


@dataclass(frozen=True)
class First:
    """Keeps each document's first rows that pass the checks."""

    size: Size = WANTED
    checks: tuple[str, ...] = ()

    def __call__(self, candidates: Candidates) -> Candidates:
        size, kept = self.size.of(candidates), []
        for rows in candidates.by_document():
            chosen: list[int] = []
            for row in range(rows.start, rows.stop):
                if len(chosen) == size:
                    break
                if passes(self.checks, candidates, row, chosen):
                    chosen.append(row)
            kept += chosen
        return candidates.take(np.array(kept, int))


@dataclass(frozen=True)
class Shortlist:
    """Keeps each document's best rows by a cheaper scorer. Ties keep their order."""

    size: Size
    scorer: Scorer
    also: tuple[str, ...] = ()
    """Columns that mark rows which are kept besides."""

    def __call__(self, candidates: Candidates) -> Candidates:
        best = best_in_groups(candidates.owners, self.scorer(candidates), self.size.of(candidates))
        for name in self.also:
            best = np.union1d(best, np.flatnonzero(candidates.get(name)))
        return candidates.take(best)


def expected_f1(candidates: Candidates) -> Candidates:
    """Keep as many of each document's first rows as maximise F1, if the scores are chances."""
    kept: list[int] = []
    for rows in candidates.by_document():
        if len(hits := candidates["score"][rows].cumsum()):
            f1 = hits / (np.arange(1, len(hits) + 1) + hits[-1])
            kept += range(rows.start, rows.start + int(f1.argmax()) + 1)
    return candidates.take(np.array(kept, int))


def by_score(candidates: Candidates) -> Candidates:
    """Order each document's rows by score. Ties break by key."""
    owners, scores = candidates.owners, candidates["score"]
    order = np.lexsort((-scores, owners))
    ties = np.flatnonzero((np.diff(scores[order]) == 0) & (np.diff(owners[order]) == 0))
    if len(ties):  # comparing strings is slow, so only these rows are sorted again
        tied, keys = np.union1d(ties, ties + 1), candidates["key"]
        order[tied] = sorted(order[tied], key=lambda row: (owners[row], -scores[row], keys[row]))
    return candidates.take(order)


def best_first(candidates: Candidates) -> Candidates:
    """Round the scores as they are shown, and order the rows by them."""
    return by_score(candidates.with_columns(score=candidates["score"].round(SCORE_DIGITS)))


def passes(checks: Iterable[str], candidates: Candidates, row: int, chosen: list[int]) -> bool:
    """A feature that is true or false serves as a check too."""
    for name in checks:
        if not (check[name](candidates, row, chosen) if name in check else candidates[name][row]):
            return False
    return True
