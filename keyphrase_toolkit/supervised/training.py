"""Teaching the tagger, from a split to the model that is stored."""

import json
import math
import time
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Self

import numpy as np
import torch

from keyphrase_toolkit.core.document import Document, fingerprint
from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.engine.progress import progress_bar
from keyphrase_toolkit.engine.training.checkpoints import Checkpoints, Tensors
from keyphrase_toolkit.engine.training.loop import train
from keyphrase_toolkit.engine.training.schedule import seeded
from keyphrase_toolkit.supervised.backbone import Backbone, pretrained_backbone
from keyphrase_toolkit.supervised.model import SupervisedModel
from keyphrase_toolkit.supervised.split import Split
from keyphrase_toolkit.supervised.tagger.inputs import passages_of
from keyphrase_toolkit.supervised.tagger.network import NEW_LAYERS, TaggerNetwork
from keyphrase_toolkit.supervised.tagger.settings import (
    TaggerSettings,
    epochs_for,
    learning_rate_for,
)
from keyphrase_toolkit.supervised.tagger.task import Example, TaggerTask, Validation, examples_of
from keyphrase_toolkit.supervised.wording import Wording

# Of a time limit, preparing examples may take this share. On a CPU that is still more of them than
# the rest of the time can learn from.
_SHARE_FOR_EXAMPLES = {"cpu": 0.1, "other": 0.4}
_LEAST_PREPARED = 200
# Validation during a run reads a document for every four that it trains on, within these bounds.
_LEAST_WATCHED, _MOST_WATCHED = 100, 500
# It is rarer where time is short, and where so few documents would choose a step by chance.
_MINUTES_PER_VALIDATION, _DOCUMENTS_PER_VALIDATION = 2, 25


@dataclass(frozen=True, eq=False)
class Start:
    """What training begins from: a pretrained encoder, or a whole model."""

    backbone: Backbone
    weights: Tensors
    seen: np.ndarray

    @classmethod
    def pretrained(cls, name: str) -> Self:
        backbone, weights = pretrained_backbone(name)
        weights = {f"encoder.{key}": tensor for key, tensor in weights.items()}
        return cls(backbone, weights, np.empty(0, dtype=np.uint64))

    @classmethod
    def trained(cls, model: SupervisedModel) -> Self:
        return cls(model.backbone, model.network.state_dict(), model.seen)

    def checksum(self) -> int:
        checksum = 0
        for name in sorted(self.weights):
            checksum = zlib.crc32(self.weights[name].numpy().tobytes(), checksum)
        return checksum


def teach(
    split: Split,
    start: Start,
    preset: str,
    language: str,
    settings: TaggerSettings,
    *,
    checkpoints: Checkpoints,
    device: torch.device,
    max_minutes: float | None,
    progress: bool,
) -> tuple[SupervisedModel, list[list[Keyphrase]]]:
    """The model, and its phrases for each validation document before the threshold."""
    seconds = math.inf if max_minutes is None else 60 * max_minutes
    deadline = time.monotonic() + seconds
    settings = _settled(settings, split, start, max_minutes)
    inputs = {
        "preset": preset,
        "max_minutes": max_minutes,
        "the first weights": start.checksum(),
        "the documents or their labels": _checksum(split.train + split.valid),
    }
    checkpoints.check({**asdict(settings), **inputs})
    begun = checkpoints.recipe()

    backbone, ranked = start.backbone, preset != "paper"
    share = _SHARE_FOR_EXAMPLES.get(device.type, _SHARE_FOR_EXAMPLES["other"])
    until = math.inf if begun else time.monotonic() + share * seconds
    documents = split.train[: begun["documents"] if begun else None]
    examples, count = _prepare(documents, backbone, settings, ranked, until, progress)
    watched = split.valid[: min(max(count // 4, _LEAST_WATCHED), _MOST_WATCHED)]
    network = _network(start, settings, ranked, device)
    state = train(
        TaggerTask(
            network, backbone, examples, Validation(watched, backbone, settings, ranked=ranked)
        ),
        settings,
        device=device,
        checkpoints=checkpoints,
        inputs={**inputs, "documents": count},
        deadline=deadline,
        merit=_merit,
        rate_factors=dict.fromkeys(NEW_LAYERS, settings.new_layers_rate),
        progress=progress,
    )
    _, tuned, lists = Validation(split.valid, backbone, settings, ranked=ranked).of(network)
    own = np.array(list(map(fingerprint, documents[:count])), dtype=np.uint64)
    training = {
        "documents": count,
        "steps": state.steps,
        "epochs": state.log[-1]["epoch"],
        "best_step": state.best_step,
        "valid_f1": tuned.f1,
    }
    seen = np.union1d(start.seen, own)
    model = SupervisedModel(
        preset, language, backbone, settings, network, tuned.threshold, seen, training
    )
    return model, lists


def _settled(
    settings: TaggerSettings, split: Split, start: Start, max_minutes: float | None
) -> TaggerSettings:
    validations = min(settings.validations, math.ceil(len(split.valid) / _DOCUMENTS_PER_VALIDATION))
    if max_minutes is not None:
        validations = min(validations, math.ceil(max_minutes / _MINUTES_PER_VALIDATION))
    new_layers = not len(start.seen)
    epochs = settings.epochs or epochs_for(
        len(split.train), settings.batch_size, new_layers=new_layers
    )
    rate = settings.learning_rate or learning_rate_for(start.backbone.width)
    return replace(settings, epochs=epochs, learning_rate=rate, validations=validations)


def _prepare(
    documents: Sequence[Document],
    backbone: Backbone,
    settings: TaggerSettings,
    ranked: bool,
    until: float,
    progress: bool,
) -> tuple[list[Example], int]:
    """The examples, and how many of the documents there was time for."""
    examples: list[Example] = []
    count = 0
    with progress_bar("Preparing", "documents", len(documents), show=progress) as bar:
        for count, document in enumerate(documents, start=1):
            wording = Wording.of(document)
            passages = passages_of(wording, backbone, settings, ranked=ranked)
            examples += examples_of(wording, document.keyphrases, passages)
            bar.update()
            if count >= _LEAST_PREPARED and time.monotonic() > until:
                break
    if not any(example.tags.any() for example in examples):
        raise CorpusError(
            "no keyphrase occurs as whole words in the text that the tagger reads",
            "Give more labelled documents",
        )
    return examples, count


def _network(
    start: Start, settings: TaggerSettings, ranked: bool, device: torch.device
) -> TaggerNetwork:
    # On a CPU the fused attention is the slower one to train, at least in bfloat16.
    attention = "eager" if device.type == "cpu" else None
    with seeded(settings.seed, 0, torch.device("cpu")):
        encoder = start.backbone.encoder(dropout=settings.dropout, attention=attention)
        network = TaggerNetwork(encoder, ranker=ranked)
    network.load_state_dict(start.weights, strict=False)
    encoder.get_input_embeddings().requires_grad_(settings.train_embeddings)
    if settings.recompute and encoder.supports_gradient_checkpointing:
        renamed = getattr(encoder, "activation_checkpointing_enable", None)  # transformers 5
        (renamed or encoder.gradient_checkpointing_enable)()
    return network


def _merit(figures: Mapping[str, float]) -> float:
    """The weighted loss rises long before F1 stops doing so. Of equals, the later one is kept."""
    return figures["valid_f1"] + 1e-9 * figures["step"]


def _checksum(documents: Sequence[Document]) -> int:
    checksum = 0
    for document in documents:
        line = json.dumps([document.title, document.text, document.keyphrases])
        checksum = zlib.crc32(line.encode(), checksum)
    return checksum
