"""Scores between 0 and 1 from features: the default formulas, and AutoKeyGen's RankScore."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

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


def default_scores(candidates: Sequence[Candidate]) -> list[float]:
    return expit([_log_odds(candidate) for candidate in candidates]).tolist()


def _log_odds(candidate: Candidate) -> float:
    # How much more the neighbours use the phrase than the bank as a whole does.
    bank_share = candidate.document_frequency / max(candidate.bank_documents, 1)
    topicality = (candidate.neighbour_share + 0.004) / (bank_share + 0.004)
    prominence = candidate.count + candidate.in_title + 2 * candidate.has_acronym
    return (
        _PRESENT_OFFSET
        + WEIGHTS.count * math.log(prominence)
        + WEIGHTS.relatedness * candidate.relatedness
        - WEIGHTS.commonness * candidate.commonness
        - WEIGHTS.length * max(candidate.words - 2, 0)
        + WEIGHTS.completeness * math.log(candidate.completeness)
        + WEIGHTS.topicality * math.log(topicality)
        + WEIGHTS.title_rate * math.log(10 * candidate.title_rate)
        + (_fitness_as_a_tag(candidate) if candidate.conversational else 0)
    )


def _fitness_as_a_tag(candidate: Candidate) -> float:
    """Posts are filed under terms that recur, and their longer phrases are often mere wording."""
    if candidate.document_frequency:
        return WEIGHTS.topicality * math.log1p(min(candidate.document_frequency, _RECURRING))
    return -WEIGHTS.length if candidate.words > 1 else 0


def absent_scores(
    *,
    votes: np.ndarray,
    from_bank: np.ndarray,
    relatedness: np.ndarray,
    coverage: np.ndarray,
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
