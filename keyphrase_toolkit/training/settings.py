"""Hyperparameters, and changing them from a file or a dictionary."""

import json
import math
import tomllib
from collections.abc import Callable, Collection, Mapping
from dataclasses import Field, dataclass, field, fields, replace
from difflib import get_close_matches
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar

from keyphrase_toolkit.core.errors import SettingError, first_line
from keyphrase_toolkit.core.settings import check_choice

SettingsSource = str | PathLike[str] | Mapping[str, Any]
T = TypeVar("T")


def number(default: float, least: float, most: float = math.inf) -> Any:
    return field(default=default, metadata={"range": (least, most)})


def choice(*choices: str) -> Any:
    return field(default=choices[0], metadata={"choices": choices})


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    """What the loop needs. A model's settings extend it, so that one file reaches them all.

    What was stored before a setting existed takes its default. So a new setting's default is the
    earlier behaviour, and presets give it another value.
    """

    seed: int = number(0, 0, 2**63 - 1)
    epochs: int = number(30, 1)
    max_steps: int = number(0, 0)
    """0 sets no limit."""
    batch_size: int = number(64, 1)
    learning_rate: float = number(5e-4, 0, 1)
    schedule: str = choice("linear", "stepped")
    """Down to zero at the last step, or times `decay` every `decay_epochs`."""
    warm_up: float = number(0.05, 0, 1)
    """The share of the steps over which the rate first rises."""
    decay: float = number(0.8, 0, 1)
    decay_epochs: int = number(6, 1)
    weight_decay: float = number(0.0, 0, 1)
    clip_norm: float = number(1.0, 0)
    """0 leaves gradients as they are."""
    validations: int = number(12, 1)
    precision: str = choice("auto", "float32")

    def changed_by(self, source: SettingsSource | None) -> Self:
        """Return a copy with the changes in a dictionary, or in a TOML or JSON file."""
        return applied(source, self._with)

    def _with(self, changes: Mapping[str, Any]) -> Self:
        known = {setting.name: setting for setting in fields(self)}
        checked = {}
        for written, value in changes.items():
            name = check_known(written, known)
            checked[name] = _checked(known[name], value)
        return replace(self, **checked)


def applied(source: SettingsSource | None, change: Callable[[Mapping[str, Any]], T]) -> T:
    """Call `change` with the source's names and values. An error names the file."""
    if source is None or isinstance(source, Mapping):
        return change(source or {})
    if not isinstance(source, str | PathLike):
        raise SettingError(
            f"the settings are {type(source).__name__}", "Pass a dictionary or a file's path"
        )
    try:
        return change(_read(Path(source)))
    except SettingError as error:
        raise SettingError(f"{source}: {error.cause}", error.remedy) from error


def setting_name(written: object) -> str:
    return str(written).lower().replace("-", "_").replace(" ", "_")


def check_known(written: object, known: Collection[str]) -> str:
    if (name := setting_name(written)) not in known:
        close = get_close_matches(name, known, n=3)
        raise SettingError(
            f"there is no setting {written!r}", f"Use one of: {', '.join(close or known)}"
        )
    return name


def _read(path: Path) -> Mapping[str, Any]:
    parse = json.loads if path.suffix.lower() == ".json" else tomllib.loads
    remedy = "Give a TOML file with lines such as `batch_size = 32`, or a .json file of one object"
    try:
        settings = parse(path.read_text("utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise SettingError(first_line(error), remedy) from error
    if not isinstance(settings, dict):
        raise SettingError("it holds no names", remedy)
    return settings


def _checked(setting: Field[Any], value: Any) -> Any:
    if setting.type is str:
        return check_choice(setting.name, value, setting.metadata["choices"])
    if setting.type is bool:
        if not isinstance(value, bool):
            raise SettingError(f"{setting.name} is {value!r}", "Use true or false")
        return value
    least, most = setting.metadata["range"]
    whole = setting.type is int
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not is_number or not least <= value <= most or value == math.inf:
        limits = f"{least} or more" if most == math.inf else f"from {least} to {most}"
        raise SettingError(
            f"{setting.name} is {value!r}", f"Use a {'whole ' if whole else ''}number, {limits}"
        )
    return int(value) if whole else float(value)
