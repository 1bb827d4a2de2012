"""Which networks a run trains, and with what settings."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import partial
from typing import Any

from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.core.settings import NETWORKS, check_choice
from keyphrase_toolkit.supervised.generator import settings as generating
from keyphrase_toolkit.supervised.model import SupervisedModel
from keyphrase_toolkit.supervised.tagger import settings as tagging
from keyphrase_toolkit.training.settings import (
    SettingsSource,
    applied,
    check_known,
    setting_name,
)


@dataclass(frozen=True)
class Plan:
    preset: str
    networks: tuple[str, ...]
    tagger: tagging.TaggerSettings
    generator: generating.GeneratorSettings


def plan_for(
    preset: str,
    only: str | None,
    settings: SettingsSource | None,
    seed: int | None,
    earlier: SupervisedModel | None,
) -> Plan:
    networks = NETWORKS if only is None else (check_choice("part", only, NETWORKS),)
    generator, shape = generating.PRESET_SETTINGS[preset], {}
    if earlier and earlier.generator:
        shape = {name: getattr(earlier.generator.settings, name) for name in generating.SHAPE}
    plan = Plan(preset, networks, tagging.PRESET_SETTINGS[preset], generator.changed_by(shape))
    plan = applied(settings, partial(_changed, plan))
    plan = _changed(plan, {} if seed is None else {"seed": seed})
    for name, own in shape.items():
        if "generator" in networks and (asked := getattr(plan.generator, name)) != own:
            raise SettingError(
                f"{name} is {asked!r}, but the model given to --init has {own!r}",
                f"Leave out {name}, or --init",
            )
    return plan


def _changed(plan: Plan, changes: Mapping[str, Any]) -> Plan:
    """A setting reaches each network that has it, unless it is under the name of one."""
    named = {setting_name(name): value for name, value in changes.items()}
    tables = {network: named.pop(network, {}) for network in NETWORKS}
    has = {network: {own.name for own in fields(getattr(plan, network))} for network in NETWORKS}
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
