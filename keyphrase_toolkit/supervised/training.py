"""From settings and a split to a model: the networks, the memory, and what is fitted last."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from keyphrase_toolkit.core.document import fingerprint
from keyphrase_toolkit.core.errors import CorpusError, ModelError, SettingError, spelled
from keyphrase_toolkit.core.settings import NETWORKS, check_choice, default_backbone
from keyphrase_toolkit.runtime.device import choose_device
from keyphrase_toolkit.supervised.backbone import Backbone, pretrained_backbone
from keyphrase_toolkit.supervised.fitting import fitted
from keyphrase_toolkit.supervised.generator.training import train_generator
from keyphrase_toolkit.supervised.memory import LabelMemory
from keyphrase_toolkit.supervised.model import MODEL_PRESETS, SupervisedModel
from keyphrase_toolkit.supervised.run import TrainingRun
from keyphrase_toolkit.supervised.settings import (
    GENERATOR_PRESETS,
    SHAPE,
    TAGGER_PRESETS,
    GeneratorSettings,
    TaggerSettings,
)
from keyphrase_toolkit.supervised.split import Split
from keyphrase_toolkit.supervised.subwords import Splitter
from keyphrase_toolkit.supervised.tagger.training import train_tagger
from keyphrase_toolkit.training.checkpoints import Checkpoints, Tensors
from keyphrase_toolkit.training.settings import SettingsSource, applied, check_known, setting_name


@dataclass(frozen=True)
class Plan:
    """Which networks a run trains, and with what settings."""

    preset: str
    networks: tuple[str, ...]
    tagger: TaggerSettings
    generator: GeneratorSettings


def plan_for(
    preset: str,
    only: str | None,
    settings: SettingsSource | None,
    seed: int | None,
    earlier: SupervisedModel | None,
    resumed: Path | None = None,
) -> Plan:
    """`resumed` is the training folder, whose unfinished generator keeps its variant."""
    networks = NETWORKS if only is None else (check_choice("part", only, NETWORKS),)
    generator, shape = GENERATOR_PRESETS[preset], {}
    if begun := resumed and Checkpoints(resumed / "generator").recipe():
        generator = generator.changed_by({"variant": begun["variant"]})
    if earlier and earlier.generator:
        shape = {name: getattr(earlier.generator.settings, name) for name in SHAPE}
    plan = Plan(preset, networks, TAGGER_PRESETS[preset], generator.changed_by(shape))
    plan = applied(settings, partial(_changed, plan))
    plan = _changed(plan, {} if seed is None else {"seed": seed})
    for name, trained in shape.items():
        if "generator" in networks and (asked := getattr(plan.generator, name)) != trained:
            raise SettingError(
                f"{name} is {asked!r}, but the model given to {spelled('init')} has {trained!r}",
                f"Leave out {name}, or {spelled('init')}",
            )
    return plan


def _changed(plan: Plan, changes: Mapping[str, Any]) -> Plan:
    """Apply each setting to every network that has it, unless it is under the name of one."""
    named = {setting_name(name): value for name, value in changes.items()}
    tables = {network: named.pop(network, {}) for network in NETWORKS}
    has = {
        network: {setting.name for setting in fields(getattr(plan, network))}
        for network in NETWORKS
    }
    known = sorted(set.union(*has.values()))
    for name in named:
        check_known(name, known)
    changed = {}
    for network in NETWORKS:
        if not isinstance(tables[network], Mapping):
            raise SettingError(
                f"{network} is {tables[network]!r}", f"Put its settings under [{network}]"
            )
        shared = {n: value for n, value in named.items() if n in has[network]}
        changed[network] = getattr(plan, network).changed_by(shared).changed_by(tables[network])
    return Plan(plan.preset, plan.networks, **changed)


def _first_encoders(
    plan: Plan, name: str, earlier: SupervisedModel
) -> tuple[Backbone, dict[str, Tensors]]:
    """Return each network's encoder from the earlier model, or else the pretrained one."""
    encoders = {
        network: part.network.encoder.state_dict()
        for network in plan.networks
        if (part := getattr(earlier, network, None))
    }
    if earlier.backbone and len(encoders) == len(plan.networks):
        return earlier.backbone, encoders
    backbone, weights = pretrained_backbone(name)
    if earlier.backbone and not backbone.fits(earlier.backbone):
        init = spelled("init")
        raise ModelError(
            f"the backbone {name!r} has changed since the model given to {init} was trained",
            f"Train with {spelled('only')} the network that the model has, or leave out {init}",
        )
    return backbone, dict.fromkeys(plan.networks, weights) | encoders


@contextmanager
def trained_networks(
    split: Split,
    plan: Plan,
    earlier: SupervisedModel,
    backbone: str | None,
    folder: Path,
    *,
    on_reserved: Callable[[], None],
    device: str,
    max_minutes: float | None,
    restart: bool,
    progress: bool,
) -> Iterator[SupervisedModel]:
    """Yield the model. Its checkpoints in the folder stay until the block has ended well."""
    # To a network, every phrase that a document does not list is wrong.
    if not (whole := [document for document in split.train if not document.partial]):
        raise CorpusError(
            "the tagger and the generator cannot learn from partial documents",
            f"Train with {spelled('only', 'ranker')}",
        )
    usual = earlier.backbone.name if earlier.backbone else None
    name = backbone or usual or default_backbone(plan.preset, earlier.language)
    on_device, start = choose_device(device), _first_encoders(plan, name, earlier)
    runs = {network: Checkpoints(folder / network) for network in plan.networks}
    with ExitStack() as reservations:
        # One run at a time, whichever networks it trains.
        reservations.enter_context(Checkpoints(folder).reserved())
        on_reserved()
        for checkpoints in runs.values():
            reservations.enter_context(checkpoints.reserved())
            if restart:
                checkpoints.discard()
        try:
            yield _trained(
                *(replace(split, train=whole), plan, *start, earlier),
                checkpoints=runs,
                device=on_device,
                max_minutes=max_minutes,
                progress=progress,
            )
        except KeyboardInterrupt:
            if progress:
                print("Stopped. The same command goes on from here.", file=sys.stderr)
            raise
        for checkpoints in runs.values():
            checkpoints.discard()


def _trained(
    split: Split,
    plan: Plan,
    backbone: Backbone,
    encoders: Mapping[str, Tensors],
    earlier: SupervisedModel,
    *,
    checkpoints: Mapping[str, Checkpoints],
    device: torch.device,
    max_minutes: float | None,
    progress: bool,
) -> SupervisedModel:
    """Return the model. The memory is built with the generator.

    What is not trained is kept from the earlier model.
    """
    # A stopped run, or the earlier model, goes on with the subwords that it began with.
    begun = [recipe for run in checkpoints.values() if (recipe := run.recipe())]
    if begun := begun or ([earlier.backbone.description()] if earlier.backbone else []):
        splitter = Splitter(backbone.splitter.tokenizer, begun[0].get("subwords_version", 1))
        backbone = replace(backbone, splitter=splitter)
    tagger, generator, memory = earlier.tagger, earlier.generator, earlier.memory
    sharing = len(plan.networks) if split.summary["absent_phrases"] else 1
    minutes = None if max_minutes is None else max_minutes / sharing
    run_in = partial(
        TrainingRun,
        split,
        backbone,
        plan.preset,
        device=device,
        max_minutes=minutes,
        progress=progress,
    )
    count = 0
    if "tagger" in plan.networks:
        tagger = train_tagger(
            run_in(checkpoints["tagger"]), plan.tagger, encoders["tagger"], tagger
        )
        count = tagger.training["documents"]
    if "generator" in plan.networks:
        run = run_in(checkpoints["generator"])
        if trained := train_generator(run, plan.generator, encoders["generator"], generator):
            generator, count = trained, max(count, trained.training["documents"])
        elif "tagger" not in plan.networks:
            raise CorpusError(
                "no document to train on has an absent keyphrase that the generator can write",
                "Give more labelled documents, or raise the setting unit_length",
            )
        if MODEL_PRESETS[plan.preset].memory:
            memory = LabelMemory.build(split.train, split.language, progress=progress)
            count = len(split.train)

    seen = np.array(list(map(fingerprint, split.train[:count])), dtype=np.uint64)
    seen = np.union1d(seen, earlier.seen)
    parts: dict[str, Any] = {"tagger": tagger, "generator": generator, "memory": memory}
    model = replace(earlier, backbone=backbone, **parts, rescorers={}, seen=seen, uses={})
    for part in model.networks:
        part.network.to(device)
    return fitted(model, split.valid, progress=progress)
