"""Vectors estimated from those that a bank has stored, with no pass through the model."""

from collections.abc import Sequence

import numpy as np

from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.index.lookup import MISSING, find_rows
from keyphrase_toolkit.ranking.batch import Batch, per_batch
from keyphrase_toolkit.ranking.candidates import Candidates, feature
from keyphrase_toolkit.text.languages import Language
from phrase_bank.sources.noun_phrases import noun_phrases
from phrase_bank.tables import BankTables
from phrase_bank.vectors import PhraseVectors

_SAMPLE = 5000


class EstimatingEmbedder(Embedder):
    """A vector is a weighted sum of those of the bank's phrases inside the text.

    The model would take two thirds of the time that labelling a whole bank takes. The weights
    are those that came nearest to the model's own vectors.
    """

    def __init__(
        self, model: Embedder, tables: BankTables, vectors: PhraseVectors, language: Language
    ) -> None:
        super().__init__(model.model_name)
        self._exact, self._tables, self._vectors = model, tables, vectors
        self._language = language
        holders, titles = (tables.counts[name][vectors.rows] for name in ("documents", "in_title"))
        rarity = np.log((len(tables.fingerprints) + 1) / holders)
        self._weights = rarity * np.sqrt((titles + 0.5) / (holders + 5))
        # What all phrases share would swamp a long sum.
        sample = vectors.of_rows(vectors.rows[:_SAMPLE])
        self._common = sample.sum(axis=0) / max(len(sample), 1)

    @property
    def dimensions(self) -> int:
        return self._vectors.index.dimensions

    def relatedness(self, cosines: np.ndarray) -> np.ndarray:
        return self._exact.relatedness(cosines)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        vectors = [self.weighted_sum(_parts(self._language.phrase_key(text))) for text in texts]
        return np.array(vectors, dtype=np.float32).reshape(len(texts), self.dimensions)

    def weighted_sum(self, shares: dict[str, float]) -> np.ndarray:
        places = find_rows(self._vectors.rows, self._tables.rows_of(list(shares)))
        held = places != MISSING
        weights = np.fromiter(shares.values(), float)[held] * self._weights[places[held]]
        total = weights @ (self._vectors.index.vectors(places[held]) - self._common)
        return (total / (np.linalg.norm(total) or 1)).astype(np.float32)


def _parts(key: str) -> dict[str, float]:
    stems = key.split()
    ends = range(len(stems) + 1)
    return {" ".join(stems[start:end]): 1.0 for end in ends for start in range(end)}


@feature
def estimated_document_vector(candidates: Candidates) -> np.ndarray:
    return _document_vectors(candidates.batch)[candidates.owners]


@per_batch
def _document_vectors(batch: Batch) -> np.ndarray:
    """Each is a sum over the document's phrases, in which early and repeated ones weigh most."""
    assert isinstance(batch.embedder, EstimatingEmbedder)
    phrases = noun_phrases(batch)
    weights = [sum((start + 10) ** -0.7 for start, _ in places) for places in phrases["tagged"]]
    pairs = list(zip(phrases["key"], weights, strict=True))
    return np.array([batch.embedder.weighted_sum(dict(pairs[r])) for r in phrases.by_document()])
