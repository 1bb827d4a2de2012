"""The sources and features that a catalogue adds to those of `ranking/steering/evidence.py`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.index.lookup import values_at
from keyphrase_toolkit.index.neighbours import Search
from keyphrase_toolkit.index.sparse import values_in
from keyphrase_toolkit.index.votes import Votes
from keyphrase_toolkit.ranking.batch import Batch, per_batch
from keyphrase_toolkit.ranking.candidates import Candidates, feature
from keyphrase_toolkit.ranking.pipeline import source
from keyphrase_toolkit.ranking.steering.evidence import (
    best_cells,
    index_for,
    nearest_terms,
    proposing,
    relatedness_to,
)
from keyphrase_toolkit.ranking.steering.meaning import TermVectors, term_vectors
from keyphrase_toolkit.ranking.steering.subjects import MEANING, SENSE
from keyphrase_toolkit.supervised.subjects.catalogue import Catalogue, bags_of
from keyphrase_toolkit.supervised.subjects.classifier import Classifier

CLASSIFIER, MEMORY = "classifier", "memory"
"""The values of `Keyphrase.source` for a term that only the catalogue speaks for."""

_NEIGHBOURS = Search(40, terms=32, depth=400, distinct=False)
_BY_CLASSIFIER, _BY_NEIGHBOURS = 50, 20
_LEAST_MARGIN, _UNLIKELY = -0.3, 0.02


@dataclass(frozen=True, eq=False)
class SubjectParts:
    """What was learned. `moves` leads from the terms of training to those of today's vocabulary."""

    trained_on: Catalogue
    classifier: Classifier
    moves: csr_array | None = None
    transformer: Embedder | None = None

    @cached_property
    def catalogue(self) -> Catalogue:
        return self.trained_on if self.moves is None else self.trained_on.moved(self.moves)


@per_batch
def _margins(batch: Batch) -> csr_array:
    """A stored cell is a margin less `_LEAST_MARGIN`, so that a missing one counts for least."""
    parts = batch[SubjectParts]
    margins = parts.classifier.margins(parts.catalogue.index.vectors(bags_of(batch)))
    margins.data = (margins.data - _LEAST_MARGIN).clip(min=0)
    if parts.moves is not None:
        # Terms that have been merged into one give it the best of their margins, nearly.
        margins = (margins.astype(float).power(16) @ parts.moves).power(1 / 16)
    return margins


@per_batch
def _votes(batch: Batch) -> Votes:
    catalogue = batch[SubjectParts].catalogue
    return Votes(catalogue.index.search(bags_of(batch), _NEIGHBOURS), catalogue.subjects)


@source
def classified_terms(batch: Batch) -> Candidates:
    return proposing(batch, best_cells(_margins(batch), max(_BY_CLASSIFIER, batch.count)))


@source
def neighbours_terms(batch: Batch) -> Candidates:
    votes, shape = _votes(batch), (len(batch), len(index_for(batch).terms))
    shares = csr_array((votes.shares, (votes.owners, votes.rows)), shape=shape)
    return proposing(batch, best_cells(shares, _BY_NEIGHBOURS))


def _transformer_vectors(batch: Batch) -> TermVectors | None:
    return term_vectors(index_for(batch), batch[SubjectParts].transformer)


@source
def terms_by_transformer(batch: Batch) -> Candidates:
    return nearest_terms(batch, _transformer_vectors(batch))


@feature
def margin(candidates: Candidates) -> np.ndarray:
    margins = _margins(candidates.batch)
    return values_in(margins, candidates.owners, candidates["term"]) + _LEAST_MARGIN


@feature
def term_votes(candidates: Candidates) -> np.ndarray:
    """The root of its share of the votes, the log of its voters, and the nearest one's cosine."""
    votes = _votes(candidates.batch)
    places = votes.find(candidates.owners, candidates["term"])
    columns = np.sqrt(votes.shares), np.log1p(votes.voters), votes.nearest
    return np.stack([values_at(column, places) for column in columns], axis=1)


@feature
def term_records(candidates: Candidates) -> np.ndarray:
    """How many records have the term or name it, and how well the one foretells the other."""
    given, named, both = (
        candidates.batch[SubjectParts].catalogue.records_by_term[candidates["term"]].T
    )
    precision, recall = np.log((both + 0.2) / (named + 2)), (both + 0.4) / (given + 1)
    is_named = candidates["is_named"]
    columns = given > 0, np.log1p(given), np.log1p(named), precision, recall
    return np.stack([*columns, precision * is_named, recall * is_named], axis=1)


@feature
def sense_log_odds(candidates: Candidates) -> np.ndarray:
    return SENSE.log_odds(candidates)


@feature
def rough_log_odds(candidates: Candidates) -> np.ndarray:
    """What the ranker corrects, and all that there is when the records are very few."""
    by_catalogue = 8 * candidates["margin"] + 2 * candidates["term_votes"][:, 0] - 5.5
    is_known = candidates["term_records"][:, 0] > 0
    return np.logaddexp(candidates["sense_log_odds"], np.where(is_known, by_catalogue, -np.inf))


@feature
def standings(candidates: Candidates) -> np.ndarray:
    """For each way of scoring, the log of the term's rank, and how far it is behind the best."""
    owners, columns = candidates.owners, []
    firsts = np.searchsorted(owners, owners)
    votes = candidates["term_votes"][:, 0]
    for scores in (
        candidates["margin"],
        candidates["sense_log_odds"],
        candidates["rough_log_odds"],
        votes,
    ):
        order = np.lexsort((-scores, owners))
        ranks = np.argsort(order) - firsts
        columns += [np.log1p(ranks.clip(max=30)), scores[order][firsts] - scores]
    return np.stack(columns, axis=1)


@feature
def companionship(candidates: Candidates) -> np.ndarray:
    """How often the records that have the document's likely terms have this one too."""
    companions = candidates.batch[SubjectParts].catalogue.companions
    owners, terms = candidates.owners, candidates["term"]
    chances = np.exp(candidates["rough_log_odds"].clip(max=0))
    likely = chances > _UNLIKELY
    cells = chances[likely], (owners[likely], terms[likely])
    expected = csr_array(cells, shape=(len(candidates.batch), companions.shape[0])) @ companions
    return np.sqrt(values_in(expected, owners, terms))


@feature
def record_size(candidates: Candidates) -> np.ndarray:
    sizes = [(a.word_count, a.title_length) for a in candidates.batch.analyses]
    return np.log1p(sizes)[candidates.owners]


@feature
def transformer_meanings(candidates: Candidates) -> np.ndarray:
    """How related the term is to the title and to the document, and how far behind the nearest."""
    related = relatedness_to(candidates, _transformer_vectors(candidates.batch))
    best = np.zeros((len(candidates.batch), 2), np.float32)
    np.maximum.at(best, candidates.owners, related)
    return np.hstack([related, best[candidates.owners] - related])


@feature
def learned_source(candidates: Candidates) -> np.ndarray:
    shown, otherwise = candidates["lexical_source"], candidates["subject_source"]
    if candidates.batch[SubjectParts].transformer:
        otherwise = np.full(len(candidates), MEANING, object)
    reasons = [shown != "", candidates["margin"] > 0.05, candidates["term_votes"][:, 1] > 0]
    reasons.append(candidates["term_records"][:, 0] * (candidates["margin"] > _LEAST_MARGIN) > 0)
    return np.select(reasons, [shown, CLASSIFIER, MEMORY, CLASSIFIER], otherwise)
