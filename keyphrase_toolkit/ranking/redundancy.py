"""Choosing phrases one by one, so that a list does not repeat itself."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from keyphrase_toolkit.index.embedding import unit
from keyphrase_toolkit.ranking.candidates import Candidates
from keyphrase_toolkit.ranking.selection import by_score, passes

# Relatedness from which two phrases begin to count as one idea, and at which they fully do.
_ALIKE, _SAME = 0.55, 0.9


@dataclass(frozen=True, kw_only=True)
class Greedy(ABC):
    """Takes each document's best phrase, marks down those that are like it, and goes on.

    All the documents take a step at once: the arrays have a row for each.
    """

    checks: tuple[str, ...] = ()
    by_words: bool = False
    """Whether phrases are fully alike if they share two words, or the only word of one."""

    @abstractmethod
    def relevance(self, scores: np.ndarray) -> np.ndarray:
        """Return the scores on the scale from which redundancy is taken."""

    @abstractmethod
    def margins(self, relevance: np.ndarray, redundancy: np.ndarray) -> np.ndarray:
        """Return what each phrase would add to its list."""

    @abstractmethod
    def redundancy(self, before: np.ndarray, relatedness: np.ndarray) -> np.ndarray:
        """Return each phrase's redundancy, given its relatedness to the phrase just taken."""

    def shown(self, scores: np.ndarray, margins: np.ndarray) -> np.ndarray:
        """Return the scores that the phrases just taken are to have."""
        return scores

    def __call__(self, candidates: Candidates, counts: np.ndarray | None = None) -> Candidates:
        candidates, batch = by_score(candidates), candidates.batch
        starts, ends = np.array([(rows.start, rows.stop) for rows in candidates.by_document()]).T
        grid = starts[:, None] + np.arange((ends - starts).max())
        left, grid = grid < ends[:, None], grid.clip(max=len(candidates) - 1)
        scores, vectors = candidates["score"][grid], unit(candidates["vector"])[grid]
        del candidates.columns["vector"]  # no later step needs it, and it is the largest
        relevance = self.relevance(scores)
        stems = _numbered_stems(candidates)[grid] if self.by_words else None
        wanted = np.full(len(batch), batch.count) if counts is None else counts.copy()
        redundancy, documents = np.zeros(grid.shape), np.arange(len(batch))
        chosen: list[list[int]] = [[] for _ in documents]
        for _ in range(grid.shape[1]):
            margins = np.where(left, self.margins(relevance, redundancy), -np.inf)
            best = (documents, margins.argmax(axis=1))
            taken = left[best] & (wanted > 0)
            if not taken.any():
                break
            left[best], rows = False, grid[best][taken]
            candidates["score"][rows] = self.shown(scores[best], margins[best])[taken]
            for document, row in zip(documents[taken].tolist(), rows.tolist(), strict=True):
                if passes(self.checks, candidates, row, chosen[document]):
                    chosen[document].append(row)
                    wanted[document] -= 1
                else:
                    taken[document] = False
            related = batch.embedder.relatedness((vectors @ vectors[best][..., None])[..., 0])
            if stems is not None:
                related = np.where(_share_words(stems, stems[best]), 1, related)
            redundancy = np.where(taken[:, None], self.redundancy(redundancy, related), redundancy)
        return candidates.take(np.array([row for rows in chosen for row in rows], int))


@dataclass(frozen=True)
class RepeatPenalty(Greedy):
    """Lowers a phrase's log-odds for each repeat; from the third on, by their square."""

    penalty: float

    def relevance(self, scores: np.ndarray) -> np.ndarray:
        return logit(scores.clip(1e-9, 1 - 1e-9))

    def margins(self, relevance: np.ndarray, redundancy: np.ndarray) -> np.ndarray:
        return relevance - self.penalty * redundancy * np.maximum(redundancy - 1, 1)

    def redundancy(self, before: np.ndarray, relatedness: np.ndarray) -> np.ndarray:
        return before + ((relatedness - _ALIKE) / (_SAME - _ALIKE)).clip(0, 1)

    def shown(self, scores: np.ndarray, margins: np.ndarray) -> np.ndarray:
        return expit(margins)


@dataclass(frozen=True)
class MarginalRelevance(Greedy):
    """Maximal marginal relevance (Carbonell and Goldstein 1998), with scores as the relevance."""

    diversity: float

    def relevance(self, scores: np.ndarray) -> np.ndarray:
        return scores / scores[:, :1].clip(min=1e-12)

    def margins(self, relevance: np.ndarray, redundancy: np.ndarray) -> np.ndarray:
        return (1 - self.diversity) * relevance - self.diversity * redundancy

    def redundancy(self, before: np.ndarray, relatedness: np.ndarray) -> np.ndarray:
        return np.maximum(before, relatedness)


def _numbered_stems(candidates: Candidates) -> np.ndarray:
    """Return a row of each phrase's stems, but for linking words, as numbers padded with 0."""
    linking, numbers = candidates.batch.language.linking_keys, dict[str, int]()
    stems = [set(key.split()) - linking or {key} for key in candidates["key"]]
    table = np.zeros((len(stems), max(map(len, stems))), np.int32)
    for row, words in zip(table, stems, strict=True):
        row[: len(words)] = [numbers.setdefault(word, len(numbers) + 1) for word in words]
    return table


def _share_words(stems: np.ndarray, taken: np.ndarray) -> np.ndarray:
    shared = ((stems[..., None] == taken[:, None, None]).any(axis=-1) & (stems > 0)).sum(axis=-1)
    shorter = np.minimum((stems > 0).sum(axis=-1), (taken > 0).sum(axis=-1)[:, None])
    return shared >= np.minimum(shorter, 2)
