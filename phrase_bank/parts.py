"""What this tier's sources and features read of a bank."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from keyphrase_toolkit.index.neighbours import Search
from keyphrase_toolkit.index.votes import Votes
from keyphrase_toolkit.ranking.batch import Batch, per_batch
from keyphrase_toolkit.text.analysis import Analysis
from phrase_bank.mining.mentions import Mentions
from phrase_bank.mining.tagger import PosTagger
from phrase_bank.privacy import PrivacyRules
from phrase_bank.tables import BankTables
from phrase_bank.vectors import PhraseVectors

BANK, GENERATOR = "bank", "generator"
SCATTERED, NEIGHBOURS, NEAREST = "scattered", "neighbours", "nearest"
"""These five are the values of `Keyphrase.source` in this tier."""

_NEIGHBOURS = Search(100)


class Generated(NamedTuple):
    text: str
    key: str
    probability: float
    """Summed over the variants that share the key."""
    gain: float = 1.0
    """What the phrase's RankScore is multiplied by."""


Generate = Callable[[Sequence[Analysis]], list[list[Generated]]]


@dataclass(frozen=True)
class BankParts:
    tables: BankTables
    vectors: PhraseVectors
    tagger: PosTagger
    rules: PrivacyRules
    generate: Generate | None


@per_batch
def mentions_of(batch: Batch) -> Mentions:
    return Mentions(batch.analyses, batch[BankParts].tagger)


@per_batch
def generated_of(batch: Batch) -> list[list[Generated]]:
    generate = batch[BankParts].generate
    return generate(batch.analyses) if generate else [[] for _ in batch.analyses]


@per_batch
def votes_of(batch: Batch) -> Votes:
    tables = batch[BankParts].tables
    found = tables.neighbours.search([analysis.terms for analysis in batch.analyses], _NEIGHBOURS)
    return Votes(found, tables.document_phrases)
