"""A run's state on disk, as safetensors and JSON, and its log."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import torch

from keyphrase_toolkit.core.errors import SettingError, StorageError, spelled
from keyphrase_toolkit.storage.atomic import partial_name, replacing_file, reserved, write_errors
from keyphrase_toolkit.storage.folder import (
    MANIFEST,
    FolderFormat,
    FolderWriter,
    SavedFolder,
    save_folder,
)
from keyphrase_toolkit.training.settings import TrainingSettings

Tensors = dict[str, torch.Tensor]
S = TypeVar("S", bound=TrainingSettings)


@dataclass
class RunState:
    steps: int
    """How many the run takes in all. It is settled before the first."""
    done: int = 0
    seconds: float = 0.0
    losses: list[float] = field(default_factory=list)
    """Those of the steps since the last validation."""
    best_step: int = 0
    log: list[dict[str, float]] = field(default_factory=list)


class Checkpoints:
    """One run's folder: `checkpoint/`, `log.jsonl`, and whatever else its trainer keeps there."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._latest = folder / "checkpoint"
        self._format = FolderFormat("checkpoint", 1, f"Begin again with {spelled('restart', True)}")

    def reserved(self) -> AbstractContextManager[None]:
        """Lock the folder against a second run."""
        cause = f"another process is training in {self.folder}"
        return reserved(self.folder, StorageError(cause, "Wait for it, or stop it"))

    def recipe(self) -> dict[str, Any] | None:
        """Return the settings and inputs of the unfinished run, if there is one."""
        if not self._latest.exists():
            return None
        saved = SavedFolder(self._latest, self._format)
        with saved.reading(MANIFEST):
            return dict(saved.manifest["recipe"])

    def as_begun(self, settings: S) -> S:
        """Return the settings, with the defaults of any that are newer than the unfinished run."""
        begun, defaults = self.recipe(), asdict(type(settings)())
        newer = {name: value for name, value in defaults.items() if begun and name not in begun}
        return replace(settings, **newer)

    def check(self, settings: TrainingSettings, inputs: Mapping[str, Any]) -> None:
        """Fail if the unfinished run began with other values for any of these."""
        recipe = {**asdict(settings), **inputs}
        before = asdict(type(settings)()) | (self.recipe() or recipe)
        if changed := [name for name, value in recipe.items() if before.get(name) != value]:
            raise SettingError(
                f"{self.folder} holds an unfinished run, which differs in: {', '.join(changed)}",
                f"Repeat its command to finish it, or discard it with {spelled('restart', True)}",
            )

    def save(
        self, recipe: Mapping[str, Any], state: RunState, parts: Mapping[str, Tensors]
    ) -> None:
        def write(folder: FolderWriter) -> None:
            for name, tensors in parts.items():
                folder.tensors(name, {key: t.detach().cpu().numpy() for key, t in tensors.items()})

        save_folder(self._latest, self._format, {"recipe": recipe, "state": asdict(state)}, write)
        with replacing_file(self.folder / "log.jsonl") as log:
            log.writelines(f"{json.dumps(entry)}\n" for entry in state.log)

    @contextmanager
    def restoring(self) -> Iterator[tuple[RunState, dict[str, Tensors]]]:
        """Yield the saved state and tensors. An error in the block is reported as damage."""
        saved = SavedFolder(self._latest, self._format)
        with saved.reading(MANIFEST):
            parts = {
                name: {key: torch.tensor(array) for key, array in saved.tensors(name).items()}
                for name in saved.manifest["files"]
            }
            yield RunState(**saved.manifest["state"]), parts

    def discard(self) -> None:
        """Remove the checkpoint, and keep the log."""
        if self._latest.exists():
            with write_errors(self._latest):
                shutil.rmtree(self._latest.rename(partial_name(self.folder)))
