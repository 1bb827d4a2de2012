"""Silver labels: what a bank itself ranks best for each of its documents, by estimated vectors."""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from keyphrase_toolkit.core.keyphrase import LabelledDocument
from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.index.lookup import MISSING, find_rows
from keyphrase_toolkit.ranking.batch import Batch, per_batch
from keyphrase_toolkit.ranking.candidates import Candidates, feature
from keyphrase_toolkit.ranking.pipeline import Pipelines
from keyphrase_toolkit.ranking.selection import AtLeast, First, Size, Where
from keyphrase_toolkit.runtime.progress import document_batches, progress_bar
from keyphrase_toolkit.storage.atomic import write_errors
from keyphrase_toolkit.text.language import LanguageChoice
from keyphrase_toolkit.text.languages import Language
from phrase_bank.bank import PhraseBank
from phrase_bank.extractor import UnsupervisedExtractor
from phrase_bank.presets import PRESETS
from phrase_bank.section import Section
from phrase_bank.sources.noun_phrases import noun_phrases
from phrase_bank.tables import BankTables
from phrase_bank.vectors import PhraseVectors

EACH_KIND = 5

_BATCH = 128
# A generator learns from weaker guesses than a user would want to see.
_LIKELY = (Where("related_enough"), AtLeast(0.02))

_SAMPLE = 5000


def labelled_batches(
    section: Section, preset: str, rows: np.ndarray, device: str
) -> Iterator[list[LabelledDocument]]:
    """Label the bank's documents at `rows` with five present and five absent phrases at most."""
    bank = PhraseBank([section], LanguageChoice((section.settings.language,)))
    extractor = UnsupervisedExtractor(bank, preset=preset, generator=False, device=device)
    extractor.embedder = EstimatingEmbedder(
        extractor.embedder, section.tables, section.vectors, section.language
    )
    five = First(Size(times=0, plus=EACH_KIND), PRESETS[preset].silver_checks)
    extractor.pipelines = Pipelines(
        *(
            pipeline.changed(
                variants={**pipeline.variants, "document_vector": "estimated_document_vector"},
                deciding=_LIKELY if pipeline.deciding else (),
                selection=(*pipeline.selection, five),
                count=PRESETS[preset].silver_count,
            )
            for pipeline in extractor.pipelines
        )
    )
    return map(extractor.label_batch, document_batches(section.documents(rows), _BATCH))


def kept_labels(
    section: Section,
    preset: str,
    rows: np.ndarray,
    file: Path,
    *,
    least: int,
    seconds: float,
    device: str,
    progress: bool,
) -> list[list[str]]:
    """Labels for the first of `rows`: those in `file`, and more, which are added to it.

    Once it has `least`, it stops when `seconds` have passed.
    """
    deadline = time.monotonic() + seconds
    with write_errors(file), file.open("a+b") as kept:
        labels = _whole_batches(file)[: len(rows)]
        with progress_bar(
            "Labelling", "documents", len(rows), show=progress, done=len(labels)
        ) as bar:
            for batch in labelled_batches(section, preset, rows[len(labels) :], device):
                lists = [[phrase.text for phrase in result.keyphrases] for result in batch]
                kept.write(json.dumps(lists).encode() + b"\n")
                kept.flush()
                labels += lists
                bar.update(len(batch))
                if len(labels) >= least and time.monotonic() > deadline:
                    break
    return labels


def _whole_batches(file: Path) -> list[list[str]]:
    """Read the labels, a batch to a line. One that a kill cut short is removed."""
    labels: list[list[str]] = []
    size = 0
    with file.open("r+b") as lines:
        with suppress(ValueError, TypeError):
            for line in lines:
                labels += json.loads(line[: line.index(b"\n")])
                size += len(line)
        lines.truncate(size)
    return labels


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

    def embed_distilled(self, phrases: Sequence[str]) -> np.ndarray:
        return self.embed_phrases(phrases)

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
    """Sum each document's phrases, among which early and repeated ones weigh most."""
    assert isinstance(batch.embedder, EstimatingEmbedder)
    phrases = noun_phrases(batch)
    weights = [sum((start + 10) ** -0.7 for start, _ in places) for places in phrases["tagged"]]
    pairs = list(zip(phrases["key"], weights, strict=True))
    return np.array([batch.embedder.weighted_sum(dict(pairs[r])) for r in phrases.by_document()])
