"""Silver labels: what a bank itself ranks best for each of its documents."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from keyphrase_toolkit.core.keyphrase import LabelledDocument
from keyphrase_toolkit.ranking.pipeline import Pipelines
from keyphrase_toolkit.ranking.selection import First, Size
from keyphrase_toolkit.runtime.progress import document_batches, progress_bar
from keyphrase_toolkit.storage.atomic import write_errors
from phrase_bank.bank import PhraseBank
from phrase_bank.estimates import EstimatingEmbedder
from phrase_bank.extractor import UnsupervisedExtractor
from phrase_bank.presets import PRESETS

EACH_KIND = 5

_BATCH = 128


def labelled_batches(
    bank: PhraseBank, preset: str, rows: np.ndarray
) -> Iterator[list[LabelledDocument]]:
    """The bank's documents at `rows`, with five present and five absent phrases at most."""
    extractor = UnsupervisedExtractor(bank, preset=preset, generator=False)
    extractor.embedder = EstimatingEmbedder(
        extractor.embedder, bank.tables, bank.vectors, bank.language
    )
    five = First(Size(times=0, plus=EACH_KIND), PRESETS[preset].silver_checks)
    extractor.pipelines = Pipelines(
        *(
            pipeline.changed(
                variants={**pipeline.variants, "document_vector": "estimated_document_vector"},
                selection=(*pipeline.selection, five),
                count=PRESETS[preset].silver_count,
            )
            for pipeline in extractor.pipelines
        )
    )
    return map(extractor.label_batch, document_batches(bank.documents(rows), _BATCH))


def kept_labels(
    bank: PhraseBank,
    preset: str,
    rows: np.ndarray,
    file: Path,
    *,
    least: int,
    seconds: float,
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
            for batch in labelled_batches(bank, preset, rows[len(labels) :]):
                lists = [[phrase.text for phrase in result.keyphrases] for result in batch]
                kept.write(json.dumps(lists).encode() + b"\n")
                kept.flush()
                labels += lists
                bar.update(len(batch))
                if len(labels) >= least and time.monotonic() > deadline:
                    break
    return labels


def _whole_batches(file: Path) -> list[list[str]]:
    """A line holds a batch. One that a kill cut short is removed."""
    labels: list[list[str]] = []
    size = 0
    with file.open("r+b") as lines:
        with suppress(ValueError, TypeError):
            for line in lines:
                labels += json.loads(line[: line.index(b"\n")])
                size += len(line)
        lines.truncate(size)
    return labels
