"""Training a bank's generator, from silver labels to the weights that the bank keeps."""

import json
import math
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from keyphrase_toolkit.core.document import stable_hash
from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.runtime.progress import batches
from keyphrase_toolkit.training.checkpoints import Checkpoints
from keyphrase_toolkit.training.loop import train
from phrase_bank.generator.examples import Augmented, Example, augmented, make_examples
from phrase_bank.generator.lexicon import END, PADDING, Lexicon
from phrase_bank.generator.model import Encoded, EncoderDecoder
from phrase_bank.generator.settings import LEAST_DOCUMENTS, GeneratorSettings
from phrase_bank.generator.silver import kept_labels
from phrase_bank.generator.stored import StoredGenerator
from phrase_bank.section import Section

# The scores of this many words stay in a processor's cache, which makes the loss twice as fast.
_CPU_CHUNK = 256

# Of a time limit, labelling may take this share; the generator then learns from fewer documents.
_SHARE_FOR_LABELS = 1 / 3
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.1, 500
_GROW_THE_BANK = "The bank works as it is, without one; `kptk bank add` grows it"


class GeneratorTask:
    def __init__(
        self,
        lexicon: Lexicon,
        examples: Sequence[Example],
        held_out: Sequence[Example],
        settings: GeneratorSettings,
        embedder: Embedder,
    ) -> None:
        self._lexicon, self._examples = lexicon, examples
        self._settings, self._embedder = settings, embedder
        random = np.random.default_rng(settings.seed)
        self._held_out = sorted(self._augmented(held_out, random), key=lambda one: len(one.words))
        self.lengths = [len(example.words) for example in examples]
        with torch.random.fork_rng([]):
            self.model = EncoderDecoder(lexicon, settings)

    def initialise(self) -> None:
        model = EncoderDecoder(self._lexicon, self._settings)
        labels = [label for example in self._examples for label in example.labels]
        uses = np.bincount(np.concatenate(labels), minlength=self._lexicon.outputs) + 0.5
        uses[END] = len(labels)
        # Starting from the words' shares saves the steps that would only learn them.
        model.output_bias.data = torch.tensor(np.log(uses / uses.sum()), dtype=torch.float32)
        if self._settings.pretrained_words:
            model.words.weight.data = self._word_vectors()
        self.model.load_state_dict(model.state_dict())

    def loss(self, rows: np.ndarray, random: np.random.Generator) -> Tensor:
        examples = self._augmented([self._examples[row] for row in rows], random)
        total, words = self._total_loss(examples, random.random() < self._settings.teacher_forcing)
        return total / words

    def validate(self) -> dict[str, float]:
        sums = [
            self._total_loss(b, True) for b in batches(self._held_out, self._settings.batch_size)
        ]
        return {"valid_loss": sum(float(total) for total, _ in sums) / sum(n for _, n in sums)}

    def _augmented(
        self, examples: Sequence[Example], random: np.random.Generator
    ) -> list[Augmented]:
        return [augmented(e, self._settings, self._lexicon.stems, random) for e in examples]

    def _total_loss(self, examples: list[Augmented], teacher_forced: bool) -> tuple[Tensor, int]:
        model = self.model
        encoded = model.encode(model.padded([example.words for example in examples]))
        phrases = torch.from_numpy(_phrases_of(examples)).to(model.device)
        inputs, targets = phrases[..., :-1], phrases[..., 1:]
        if not teacher_forced:
            inputs = self._predicted_words(encoded, inputs[..., :1], targets != PADDING)
        features, _ = model.decode(encoded, inputs, model.first_state(encoded, inputs.shape[1]))
        features, targets = features[targets != PADDING], targets[targets != PADDING]
        weights = model.output_weights().to(features.dtype)
        size = _CPU_CHUNK if features.is_cpu else len(targets)
        losses = [
            cross_entropy(model.logits(part, weights), words, reduction="sum")
            for part, words in zip(features.split(size), targets.split(size), strict=True)
        ]
        return torch.stack(losses).sum(), len(targets)

    @torch.no_grad()
    def _predicted_words(self, encoded: Encoded, starts: Tensor, wanted: Tensor) -> Tensor:
        """Return the decoder's inputs when it feeds on its own best guesses."""
        words, state = [starts], self.model.first_state(encoded, starts.shape[1])
        for needed in wanted[..., 1:].split(1, dim=-1):
            features, state = self.model.decode(encoded, words[-1], state)
            words.append(torch.full_like(starts, PADDING))
            words[-1][needed] = self.model.logits(features[needed]).max(dim=-1).indices
        # Autocast must not reuse the weights that it cast here, without their gradients.
        torch.clear_autocast_cache()
        return torch.cat(words, dim=-1)

    def _word_vectors(self) -> Tensor:
        """Return the embedding model's vectors, cut down to their main directions."""
        words = [spelling.lower() for spelling in self._lexicon.spellings]
        vectors = torch.from_numpy(self._embedder.embed(words))
        vectors -= vectors.mean(dim=0)
        _, directions = torch.linalg.eigh(vectors.T @ vectors)
        size = self._settings.embedding_size
        reduced = vectors @ directions[:, -size:]
        reduced = torch.nn.functional.pad(reduced, (0, size - reduced.shape[1]))
        return torch.nn.functional.normalize(reduced, dim=1)


def _phrases_of(examples: list[Augmented]) -> np.ndarray:
    """Return (documents, labels, places): a start token, the words, the end token, padding."""
    most = max(len(example.labels) for example in examples)
    longest = max(len(label) for example in examples for label in example.labels)
    phrases = np.full((len(examples), most, longest + 2), PADDING, dtype=np.int64)
    for block, example in zip(phrases, examples, strict=True):
        for row, start, label in zip(block, example.starts, example.labels, strict=False):
            row[: len(label) + 2] = start, *label, END
    return phrases


def check_size(documents: int, which: str = "the bank has", remedy: str = _GROW_THE_BANK) -> None:
    if documents < LEAST_DOCUMENTS:
        cause = f"a generator needs at least {LEAST_DOCUMENTS} documents, and {which} {documents:,}"
        raise CorpusError(cause, remedy)


def train_bank_generator(
    section: Section,
    preset: str,
    settings: GeneratorSettings,
    *,
    supplied: Mapping[int, Sequence[str]] | None,
    checkpoints: Checkpoints,
    device: torch.device,
    max_minutes: float | None,
    progress: bool,
) -> StoredGenerator:
    """Train on the labels `supplied` by the bank's rows, or else on silver labels."""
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
    if supplied is None:
        file = _only_silver_file(checkpoints.folder, f"{preset}-{identity}")
        labels: Sequence[Sequence[str]] = kept_labels(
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
    else:
        labels = [supplied[row] for row in rows]

    lexicon, examples = make_examples(section, rows, labels, settings)
    check_size(len(examples), "those with labels that it can learn are")
    held_out = min(int(_HELD_OUT_SHARE * len(examples)), _MOST_HELD_OUT)
    embedder = section.settings.embedder(device.type)
    section.vectors.check_model(section.tables, embedder)
    task = GeneratorTask(lexicon, examples[held_out:], examples[:held_out], settings, embedder)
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
    return StoredGenerator(settings, lexicon, weights, fingerprints[rows], training)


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
