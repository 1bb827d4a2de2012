"""Scores between 0 and 1 from features: the default formulas, and AutoKeyGen's RankScore."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from operator import attrgetter

import numpy as np
from scipy.special import expit

from phrase_bank.candidates import Candidate

Scorer = Callable[[Sequence[Candidate]], Sequence[float]]


@dataclass(frozen=True)
class Weights:
    """The twelve settings that were chosen on validation data. All are in log-odds."""

    count: float = 0.7
    relatedness: float = 3.0
    commonness: float = 0.45
    length: float = 0.45
    completeness: float = 0.6
    topicality: float = 0.15
    title_rate: float = 0.4
    repetition: float = 0.2
    absent_votes: float = 0.7
    absent_relatedness: float = 7.0
    absent_coverage: float = 1.2
    absent_titles: float = 0.35


WEIGHTS = Weights()

# These only place the scores on the scale; they change no order.
_PRESENT_OFFSET = -1.0
_ABSENT_OFFSET = -3.5

# Keeps a zero factor from erasing the other one.
_LEAST_FACTOR = 0.01

# Documents past this many add nothing, or a large bank would put "method" on every post.
_RECURRING = 100


@dataclass(frozen=True)
class Features:
    """Columns of what `Candidate` describes."""

    count: np.ndarray
    in_title: np.ndarray
    has_acronym: np.ndarray
    relatedness: np.ndarray
    commonness: np.ndarray
    words: np.ndarray
    completeness: np.ndarray
    title_rate: np.ndarray
    conversational: np.ndarray
    document_frequency: np.ndarray
    topicality: np.ndarray
    """How much more the neighbours use the phrase than the bank as a whole does."""


def default_scores(candidates: Sequence[Candidate]) -> list[float]:
    names = [own.name for own in fields(Features)]
    columns = attrgetter(*names[:-1])
    rows = [(*columns(candidate), _topicality(candidate)) for candidate in candidates]
    table = np.array(rows, float).reshape(-1, len(names))
    return expit(present_log_odds(Features(*table.T))).tolist()


def present_log_odds(features: Features) -> np.ndarray:
    prominence = features.count + features.in_title + 2 * features.has_acronym
    return (
        _PRESENT_OFFSET
        + WEIGHTS.count * np.log(prominence)
        + WEIGHTS.relatedness * features.relatedness
        - WEIGHTS.commonness * features.commonness
        - WEIGHTS.length * np.maximum(features.words - 2, 0)
        + WEIGHTS.completeness * np.log(features.completeness)
        + WEIGHTS.topicality * np.log(features.topicality)
        + WEIGHTS.title_rate * np.log(10 * features.title_rate)
        + features.conversational * _fitness_as_a_tag(features)
    )


def _topicality(candidate: Candidate) -> float:
    bank_share = candidate.document_frequency / max(candidate.bank_documents, 1)
    return (candidate.neighbour_share + 0.004) / (bank_share + 0.004)


def _fitness_as_a_tag(features: Features) -> np.ndarray:
    """Posts are filed under terms that recur, and their longer phrases are often mere wording."""
    recurring = WEIGHTS.topicality * np.log1p(np.minimum(features.document_frequency, _RECURRING))
    return np.where(features.document_frequency, recurring, -WEIGHTS.length * (features.words > 1))


def absent_scores(
    *,
    votes: np.ndarray,
    from_bank: np.ndarray | float,
    relatedness: np.ndarray | float,
    coverage: np.ndarray | float,
    titles: np.ndarray,
    commonness: np.ndarray | float,
) -> np.ndarray:
    """`votes` is the neighbours' share that holds a phrase, plus the generator's probability.

    `coverage` is the share of its words in the document; `titles`, how many hold it.
    """
    return expit(
        _ABSENT_OFFSET
        + WEIGHTS.absent_votes * np.log(votes + 0.003 * from_bank)
        + WEIGHTS.absent_relatedness * relatedness
        + WEIGHTS.absent_coverage * coverage
        + WEIGHTS.absent_titles * np.log1p(titles)
        - WEIGHTS.commonness * commonness
    )


def paper_scores(candidates: Sequence[Candidate]) -> list[float]:
    return [
        rank_score(c.count / c.document_words, c.document_frequency, c.bank_documents, c.similarity)
        for c in candidates
    ]


def rank_score(term_share: float, frequency: int, documents: int, cosine: float) -> float:
    """sqrt(cosine × TF/|x| × log(N/DF)), where N and DF count the document itself."""
    rarity = max(math.log((documents + 1) / (frequency + 1)), _LEAST_FACTOR)
    return min(math.sqrt(max(cosine, _LEAST_FACTOR) * term_share * rarity), 1.0)
