"""From a split to the model that is stored: the networks, the memory, and what is fitted last."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np
import torch

from keyphrase_toolkit.core.document import fingerprint
from keyphrase_toolkit.core.errors import CorpusError, ModelError
from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.supervised.backbone import Backbone, pretrained_backbone
from keyphrase_toolkit.supervised.fitting import fitted
from keyphrase_toolkit.supervised.generator.training import teach_generator
from keyphrase_toolkit.supervised.lesson import Lesson
from keyphrase_toolkit.supervised.memory import LabelMemory
from keyphrase_toolkit.supervised.model import MODEL_PRESETS, SupervisedModel
from keyphrase_toolkit.supervised.plan import Plan
from keyphrase_toolkit.supervised.split import Split
from keyphrase_toolkit.supervised.subwords import Splitter
from keyphrase_toolkit.supervised.tagger.training import teach_tagger
from keyphrase_toolkit.training.checkpoints import Checkpoints, Tensors


def first_encoders(
    plan: Plan, name: str, earlier: SupervisedModel | None
) -> tuple[Backbone, dict[str, Tensors]]:
    """Each network's own in the earlier model, or else the pretrained one."""
    encoders = {
        network: part.network.encoder.state_dict()
        for network in plan.networks
        if (part := getattr(earlier, network, None))
    }
    if earlier and len(encoders) == len(plan.networks):
        return earlier.backbone, encoders
    backbone, weights = pretrained_backbone(name)
    if earlier and not backbone.fits(earlier.backbone):
        raise ModelError(
            f"the backbone {name!r} has changed since the model given to --init was trained",
            "Train with --only the network that the model has, or leave out --init",
        )
    return backbone, dict.fromkeys(plan.networks, weights) | encoders


def teach(
    split: Split,
    plan: Plan,
    backbone: Backbone,
    encoders: Mapping[str, Tensors],
    earlier: SupervisedModel | None,
    *,
    checkpoints: Mapping[str, Checkpoints],
    device: torch.device,
    max_minutes: float | None,
    progress: bool,
) -> tuple[SupervisedModel, list[Batch]]:
    """What is not trained is kept from the earlier model. The memory goes with the generator."""
    # A stopped run, or the earlier model, goes on with the subwords that it began with.
    begun = [recipe for run in checkpoints.values() if (recipe := run.recipe())]
    if begun := begun or ([earlier.backbone.description()] if earlier else []):
        splitter = Splitter(backbone.splitter.tokenizer, begun[0].get("subwords_version", 1))
        backbone = replace(backbone, splitter=splitter)
    tagger, generator, memory = (
        getattr(earlier, n, None) for n in ("tagger", "generator", "memory")
    )
    sharing = len(plan.networks) if split.summary["absent_phrases"] else 1
    minutes = None if max_minutes is None else max_minutes / sharing
    lesson = partial(
        Lesson, split, backbone, plan.preset, device=device, max_minutes=minutes, progress=progress
    )
    count = 0
    if "tagger" in plan.networks:
        own = lesson(checkpoints=checkpoints["tagger"])
        tagger = teach_tagger(own, plan.tagger, encoders["tagger"], tagger)
        count = tagger.training["documents"]
    if "generator" in plan.networks:
        own = lesson(checkpoints=checkpoints["generator"])
        if taught := teach_generator(own, plan.generator, encoders["generator"], generator):
            generator, count = taught, max(count, taught.training["documents"])
        elif "tagger" not in plan.networks:
            raise CorpusError(
                "no document to train on has an absent keyphrase that the generator can write",
                "Give more labelled documents, or raise the setting unit_length",
            )
        if MODEL_PRESETS[plan.preset].memory:
            memory = LabelMemory.build(split.train, split.language, progress=progress)
            count = len(split.train)

    seen = np.array(list(map(fingerprint, split.train[:count])), dtype=np.uint64)
    seen = np.union1d(seen, earlier.seen if earlier else seen)
    for part in filter(None, (tagger, generator)):
        part.network.to(device)
    language = split.language.code
    model = SupervisedModel(plan.preset, language, backbone, tagger, generator, memory, {}, seen)
    return fitted(model, split.valid, progress=progress)
