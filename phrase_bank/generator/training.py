"""Teaching a bank's generator, from silver labels to the weights that the bank keeps."""

import json
import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch

from keyphrase_toolkit.core.document import stable_hash
from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.training.checkpoints import Checkpoints
from keyphrase_toolkit.training.loop import train
from phrase_bank.bank import PhraseBank
from phrase_bank.generator.examples import make_examples
from phrase_bank.generator.settings import LEAST_DOCUMENTS, GeneratorSettings
from phrase_bank.generator.silver import kept_labels
from phrase_bank.generator.stored import StoredGenerator
from phrase_bank.generator.task import GeneratorTask

# Of a time limit, labelling may take this share; the generator then learns from fewer documents.
_SHARE_FOR_LABELS = 1 / 3
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.1, 500
_GROW_THE_BANK = "The bank works as it is, without one; `kptk bank add` grows it"


def check_size(documents: int, which: str = "the bank has", remedy: str = _GROW_THE_BANK) -> None:
    if documents < LEAST_DOCUMENTS:
        cause = f"a generator needs at least {LEAST_DOCUMENTS} documents, and {which} {documents:,}"
        raise CorpusError(cause, remedy)


def teach(
    bank: PhraseBank,
    preset: str,
    settings: GeneratorSettings,
    *,
    supplied: Mapping[int, Sequence[str]] | None,
    checkpoints: Checkpoints,
    device: torch.device,
    max_minutes: float | None,
    progress: bool,
) -> StoredGenerator:
    """`supplied` has labels by the bank's rows. With none, the bank makes its own."""
    seconds = math.inf if max_minutes is None else 60 * max_minutes
    deadline = time.monotonic() + seconds
    fingerprints = bank.document_table()["fingerprint"].to_numpy()
    identity = _identity(bank, fingerprints)
    inputs = {
        "max_minutes": max_minutes,
        "the bank's documents": identity,
        "supplied labels": supplied and stable_hash(json.dumps(sorted(supplied.items()))),
    }
    checkpoints.check({**asdict(settings), **inputs})
    begun = checkpoints.recipe()

    # In the order of their hashes, any first part of the documents is a fair sample.
    rows = np.argsort(fingerprints)
    rows = rows if supplied is None else rows[np.isin(rows, list(supplied))]
    rows = rows[: begun["documents"] if begun else settings.max_documents or None]
    if supplied is None:
        file = _only_silver_file(checkpoints.folder, f"{preset}-{identity}")
        labels: Sequence[Sequence[str]] = kept_labels(
            bank,
            preset,
            rows,
            file,
            least=len(rows) if begun else 2 * LEAST_DOCUMENTS,
            seconds=_SHARE_FOR_LABELS * seconds,
            progress=progress,
        )
        rows = rows[: len(labels)]
    else:
        labels = [supplied[row] for row in rows]

    vocabulary, examples = make_examples(bank, rows, labels, settings)
    check_size(len(examples), "those with labels that it can learn are")
    held_out = min(int(_HELD_OUT_SHARE * len(examples)), _MOST_HELD_OUT)
    embedder = bank.settings.embedder(device.type)
    bank.vectors.check_model(bank.tables, embedder)
    task = GeneratorTask(vocabulary, examples[held_out:], examples[:held_out], settings, embedder)
    state = train(
        task,
        settings,
        device=device,
        checkpoints=checkpoints,
        inputs={**inputs, "documents": len(rows)},
        deadline=deadline,
        progress=progress,
    )
    weights = {name: tensor.cpu().numpy() for name, tensor in task.model.state_dict().items()}
    least_loss = round(min(entry["valid_loss"] for entry in state.log), 4)
    training = {"steps": state.steps, "best_step": state.best_step, "valid_loss": least_loss}
    return StoredGenerator(settings, vocabulary, weights, fingerprints[rows], training)


def _identity(bank: PhraseBank, fingerprints: np.ndarray) -> str:
    version = bank.settings.embedder_version
    settings = f"{bank.settings}{'' if version == 1 else version}"
    return f"{stable_hash(f'{settings} {fingerprints.tobytes().hex()}'):016x}"


def _only_silver_file(folder: Path, name: str) -> Path:
    """Labels are kept for the next run, until the bank changes."""
    file = folder / f"silver-{name}.jsonl"
    for other in set(folder.glob(f"silver-*-{'[0-9a-f]' * 16}.jsonl")) - {file}:
        other.unlink()
    return file
