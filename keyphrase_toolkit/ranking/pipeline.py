"""The way from a batch of documents to their phrases: sources, a scorer and selection."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import expit

from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.ranking import concepts, features, spelling  # noqa: F401 (they register)
from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.ranking.candidates import Candidates
from keyphrase_toolkit.ranking.duplicates import PresentConcepts
from keyphrase_toolkit.ranking.registry import Registry
from keyphrase_toolkit.ranking.selection import Scorer, Step

source: Registry[Callable[[Batch], Candidates]] = Registry()
"""A source proposes candidates for a batch, with any columns that only it can know."""


@dataclass(frozen=True)
class Linear:
    """A scorer whose log-odds are a weighted sum of features."""

    weights: Mapping[str, float]

    def __call__(self, candidates: Candidates) -> np.ndarray:
        return expit(self.log_odds(candidates))

    def log_odds(self, candidates: Candidates) -> np.ndarray:
        log_odds = np.zeros(len(candidates))
        for name, weight in self.weights.items():
            log_odds += weight * candidates[name]
        return log_odds

    def without(self, *names: str) -> Self:
        return replace(self, weights={n: w for n, w in self.weights.items() if n not in names})


@dataclass(frozen=True, kw_only=True)
class Pipeline:
    """How one kind of phrase, present or absent, is found and ranked."""

    sources: tuple[str, ...]
    variants: Mapping[str, str] = field(default_factory=dict)
    """Features that stand in for others, such as a cheaper `vector`."""
    pruning: tuple[Step, ...] = ()
    scorer: Scorer
    deciding: tuple[Step, ...] = ()
    """Steps that decide how many phrases a document gets, when the user gives no number."""
    selection: tuple[Step, ...]
    count: int
    """The most phrases, when the user gives no number."""

    def changed(self, **parts: Any) -> Self:
        return replace(self, **parts)

    def candidates(self, batch: Batch, count: int | None = None) -> Candidates:
        """Return the table that the scorer is given."""
        batch = batch.changed(count=count or self.count, variants=self.variants)
        tables = (source[name](batch) for name in self.sources)
        return _through(self.pruning, Candidates.joined(batch, tables))

    def phrases(self, batch: Batch, count: int | None = None) -> list[list[Keyphrase]]:
        """Return each document's phrases, best first."""
        if count == 0:
            return [[] for _ in batch.analyses]
        return self.selected(self.scored(batch, count), count)

    def scored(self, batch: Batch, count: int | None = None) -> Candidates:
        table = self.candidates(batch, count)
        return table.with_columns(score=self.scorer(table)) if len(table) else table

    def selected(self, scored: Candidates, count: int | None) -> list[list[Keyphrase]]:
        table = scored.with_columns()
        table.batch = table.batch.changed(count=count or self.count)
        return _through(
            (*(self.deciding if count is None else ()), *self.selection), table
        ).phrases()


class Pipelines(NamedTuple):
    present: Pipeline
    absent: Pipeline

    def phrases(
        self, batch: Batch, top_k: int | None, absent_k: int | None
    ) -> list[list[Keyphrase]]:
        """Return each document's present phrases, and then its absent ones."""
        present = self.present.phrases(batch, top_k)
        listed = PresentConcepts([{phrase.concept for phrase in phrases} for phrases in present])
        absent = self.absent.phrases(batch.changed(listed), absent_k)
        return [first + second for first, second in zip(present, absent, strict=True)]


def _through(steps: tuple[Step, ...], candidates: Candidates) -> Candidates:
    for step in steps:
        candidates = step(candidates) if len(candidates) else candidates
    return candidates
