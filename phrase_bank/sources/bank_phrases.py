"""Absent candidates: the bank's phrases, by their words, their neighbours or their vectors."""

import numpy as np

from keyphrase_toolkit.index.lookup import MISSING, values_at
from keyphrase_toolkit.index.neighbours import Search
from keyphrase_toolkit.index.votes import Votes
from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.ranking.candidates import Candidates, owners_of
from keyphrase_toolkit.ranking.pipeline import source
from keyphrase_toolkit.text.analysis import Analysis
from phrase_bank.parts import SCATTERED, BankParts, votes_of
from phrase_bank.sources.noun_phrases import noun_phrases
from phrase_bank.tables import BankTables

_NEAREST_PHRASES = 100
_FEW_NEIGHBOURS = Search(20, terms=12, depth=100, distinct=False)


@source
def scattered(batch: Batch) -> Candidates:
    """Phrases whose words all occur in the document."""
    rows = [_scattered_rows(analysis, batch[BankParts].tables) for analysis in batch.analyses]
    return _frequent(batch, owners_of(rows), np.concatenate(rows))


@source
def plain_scattered(batch: Batch) -> Candidates:
    """AutoKeyGen's own: those that its pattern found twice or more."""
    tables = batch[BankParts].tables
    rows = [_scattered_rows(analysis, tables) for analysis in batch.analyses]
    found = _table(batch, owners_of(rows), np.concatenate(rows), source=SCATTERED)
    found = found.with_columns(document_frequency=tables.counts["plain"][found["row"]])
    return found.take(found["document_frequency"] >= 2)


@source
def neighbours(batch: Batch) -> Candidates:
    """The phrases of the most similar documents."""
    votes = votes_of(batch)
    return _frequent(batch, votes.owners, votes.rows)


@source
def few_neighbours(batch: Batch) -> Candidates:
    """The same from a shallow search, less the document's own noun phrases."""
    bank, present = batch[BankParts], noun_phrases(batch)
    found = bank.tables.neighbours.search([a.terms for a in batch.analyses], _FEW_NEIGHBOURS)
    votes = Votes(found, bank.tables.document_phrases, bank.rules.frequent_enough)
    lacked = np.ones(len(votes.rows) + 1, bool)
    lacked[votes.find(present.owners, present["row"])] = False  # `MISSING` is the extra cell
    rows = np.flatnonzero(lacked[:-1])
    return _table(batch, votes.owners[rows], votes.rows[rows], neighbour_share=votes.shares[rows])


@source
def nearest(batch: Batch) -> Candidates:
    """The phrases whose vectors are nearest to the document's."""
    queries = Candidates(batch, range(len(batch)))["document_vector"]
    _, rows = batch[BankParts].vectors.nearest(queries, _NEAREST_PHRASES)
    return _frequent(batch, owners_of(list(rows)), rows.ravel()).with_columns(is_nearest=1.0)


def _scattered_rows(analysis: Analysis, tables: BankTables) -> np.ndarray:
    terms = tables.neighbours.term_rows(analysis.terms)
    held = tables.term_phrases[terms[terms != MISSING]].indices
    rows, counts = np.unique(held, return_counts=True)
    return rows[counts == tables.counts["terms"][rows]]


def _frequent(batch: Batch, owners: np.ndarray, rows: np.ndarray) -> Candidates:
    kept = batch[BankParts].rules.frequent_enough(rows)
    return _table(batch, owners[kept], rows[kept])


def _table(batch: Batch, owners: np.ndarray, rows: np.ndarray, **columns: object) -> Candidates:
    hashes = values_at(batch[BankParts].tables.counts["hash"], rows)
    return Candidates(batch, owners, row=rows, key_hash=hashes, present=False, **columns)
