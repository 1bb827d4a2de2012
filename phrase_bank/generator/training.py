"""Training a bank's generator, from its labels to the weights that the bank keeps."""

import json
import math
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from keyphrase_toolkit.core.document import stable_hash
from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.training.checkpoints import Checkpoints
from keyphrase_toolkit.training.loop import train
from phrase_bank.generator.examples import make_examples
from phrase_bank.generator.lstm_training import GeneratorTask
from phrase_bank.generator.settings import LEAST_DOCUMENTS, GeneratorSettings, SuggesterSettings
from phrase_bank.generator.silver import kept_labels
from phrase_bank.generator.stored import StoredGenerator
from phrase_bank.generator.suggester_training import SuggesterTask, make_lessons
from phrase_bank.section import Section

# Of a time limit, labelling may take this share; the generator then learns from fewer documents.
_SHARE_FOR_LABELS = 1 / 3
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.1, 500
_GROW_THE_BANK = "The bank works as it is, without one; `kptk bank add` grows it"


def check_size(documents: int, which: str = "the bank has", remedy: str = _GROW_THE_BANK) -> None:
    if documents < LEAST_DOCUMENTS:
        cause = f"a generator needs at least {LEAST_DOCUMENTS} documents, and {which} {documents:,}"
        raise CorpusError(cause, remedy)


def train_bank_generator(
    section: Section,
    preset: str,
    settings: GeneratorSettings | SuggesterSettings,
    *,
    supplied: Mapping[int, Sequence[str]] | None,
    checkpoints: Checkpoints,
    device: torch.device,
    max_minutes: float | None,
    progress: bool,
) -> StoredGenerator[Any]:
    """Train on the labels `supplied` by the bank's rows, or else on the bank's own."""
    seconds = math.inf if max_minutes is None else 60 * max_minutes
    deadline = time.monotonic() + seconds
    fingerprints = section.document_table()["fingerprint"].to_numpy()
    identity = _identity(section, fingerprints)
    inputs = {
        "max_minutes": max_minutes,
        "the bank's documents": identity,
        "supplied labels": supplied and stable_hash(json.dumps(sorted(supplied.items()))),
    }
    settings = checkpoints.as_begun(settings)
    checkpoints.check(settings, inputs)
    begun = checkpoints.recipe()

    # In the order of their hashes, any first part of the documents is a fair sample.
    rows = np.argsort(fingerprints)
    rows = rows if supplied is None else rows[np.isin(rows, list(supplied))]
    rows = rows[: begun["documents"] if begun else settings.max_documents or None]
    labels: Sequence[Sequence[str]] | None
    labels = None if supplied is None else [supplied[row] for row in rows]
    if labels is None and isinstance(settings, GeneratorSettings):
        file = _only_silver_file(checkpoints.folder, f"{preset}-{identity}")
        labels = kept_labels(
            section,
            preset,
            rows,
            file,
            least=len(rows) if begun else 2 * LEAST_DOCUMENTS,
            seconds=_SHARE_FOR_LABELS * seconds,
            device=device.type,
            progress=progress,
        )
        rows = rows[: len(labels)]

    task = _task(section, rows, labels, settings, device)
    state = train(
        task,
        settings,
        device=device,
        checkpoints=checkpoints,
        inputs={**inputs, "documents": len(rows)},
        deadline=deadline,
        progress=progress,
    )
    least_loss = round(min(entry["valid_loss"] for entry in state.log), 4)
    training = {"steps": state.steps, "best_step": state.best_step, "valid_loss": least_loss}
    return StoredGenerator[Any](settings, *task.trained(), fingerprints[rows], training)


def _task(
    section: Section,
    rows: np.ndarray,
    labels: Sequence[Sequence[str]] | None,
    settings: GeneratorSettings | SuggesterSettings,
    device: torch.device,
) -> GeneratorTask | SuggesterTask:
    embedder = section.settings.embedder(device.type)
    section.vectors.check_model(section.tables, embedder)
    if isinstance(settings, SuggesterSettings):
        lessons = make_lessons(section, rows, labels, settings)
        held_out = _held_out(lessons.bags.shape[0])
        return SuggesterTask(section, lessons, held_out, settings, embedder)
    assert labels is not None
    lexicon, examples = make_examples(section, rows, labels, settings)
    held_out = _held_out(len(examples))
    return GeneratorTask(lexicon, examples[held_out:], examples[:held_out], settings, embedder)


def _held_out(examples: int) -> int:
    check_size(examples, "those with labels that it can learn are")
    return min(int(_HELD_OUT_SHARE * examples), _MOST_HELD_OUT)


def _identity(section: Section, fingerprints: np.ndarray) -> str:
    version = section.settings.embedder_version
    settings = f"{section.settings}{'' if version == 1 else version}"
    return f"{stable_hash(f'{settings} {fingerprints.tobytes().hex()}'):016x}"


def _only_silver_file(folder: Path, name: str) -> Path:
    """Labels are kept for the next run, until the bank changes."""
    file = folder / f"silver-{name}.jsonl"
    for other in set(folder.glob(f"silver-*-{'[0-9a-f]' * 16}.jsonl")) - {file}:
        other.unlink()
    return file
