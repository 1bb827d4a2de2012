"""A document seen against a bank: its phrases, its vector, its neighbours and what is generated."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from keyphrase_toolkit.core.document import fingerprint
from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.index.lookup import MISSING
from keyphrase_toolkit.text.words import BREAK
from phrase_bank.mining.miner import MinedDocument
from phrase_bank.tables import BankTables

# Similarities are cubed, so that a few close documents outweigh many distant ones.
SHARPNESS = 3

_NEIGHBOURS = 100
_PASSAGE_WORDS = 110
_MOST_PASSAGES = 8


class Generated(NamedTuple):
    text: str
    key: str
    probability: float
    """Summed over the variants that share the key."""


@dataclass(frozen=True)
class Context:
    mined: MinedDocument
    vector: np.ndarray
    generated: Sequence[Generated]
    tables: BankTables
    with_neighbours: bool

    @cached_property
    def generated_absent(self) -> list[Generated]:
        return [p for p in self.generated if not self.mined.contains(p.key, p.text)]

    @cached_property
    def generated_absent_rows(self) -> np.ndarray:
        return self.tables.rows_of([phrase.key for phrase in self.generated_absent])

    @cached_property
    def in_bank(self) -> bool:
        return bool(self.tables.holds(fingerprint(self.mined.document)))

    @cached_property
    def other_documents(self) -> int:
        return len(self.tables.fingerprints) - self.in_bank

    @cached_property
    def votes(self) -> tuple[np.ndarray, np.ndarray]:
        """Phrase rows, ascending, and the share of the neighbours that hold each."""
        if not self.with_neighbours:
            return np.empty(0, int), np.empty(0)
        neighbours = self.tables.neighbours.search(self.mined.terms, _NEIGHBOURS)
        held: csr_array = self.tables.document_phrases[neighbours.rows]
        weights = neighbours.similarities.astype(float) ** SHARPNESS
        rows, places = np.unique(held.indices, return_inverse=True)
        totals = np.bincount(places, np.repeat(weights, np.diff(held.indptr)), len(rows))
        return rows, totals / (weights.sum() or 1)

    def coverage(self) -> tuple[np.ndarray, np.ndarray]:
        """Rows of the phrases that have any of the document's terms, and the share of them."""
        terms = self.tables.neighbours.term_rows(self.mined.terms)
        held = self.tables.term_phrases[terms[terms != MISSING]].indices
        rows, counts = np.unique(held, return_counts=True)
        return rows, (counts / self.tables.counts["terms"][rows]).astype(np.float32)


def document_vectors(documents: Sequence[MinedDocument], embedder: Embedder) -> list[np.ndarray]:
    return list(map(_pooled, embedder.embed_passages(list(map(_passages, documents)))))


def _passages(mined: MinedDocument) -> list[str]:
    """The opening and, if the text is longer than an abstract, passages spread to its end."""
    words = [form.replace(BREAK, ".") for form in mined.forms[0 if mined.title_end else 1 :]]
    count = min(len(words) // (2 * _PASSAGE_WORDS) + 1, _MOST_PASSAGES)
    count = count if len(words) > 3 * _PASSAGE_WORDS else 1
    starts = np.linspace(0, max(len(words) - _PASSAGE_WORDS, 0), count, dtype=int)
    passages = (words[start : start + _PASSAGE_WORDS] for start in starts)
    return [" ".join(mined.language.glued(passage)) for passage in passages]


def _pooled(passages: np.ndarray) -> np.ndarray:
    """An opening says what the text is about, so it counts as much as all the rest."""
    vector = passages[0] + (passages[1:].mean(axis=0) if len(passages) > 1 else 0)
    return vector / (np.linalg.norm(vector) or 1)
