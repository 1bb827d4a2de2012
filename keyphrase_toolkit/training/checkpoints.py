"""A run's state on disk, as safetensors and JSON, and its log."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch

from keyphrase_toolkit.core.errors import SettingError, StorageError
from keyphrase_toolkit.storage.atomic import partial_name, replacing_file, reserved, write_errors
from keyphrase_toolkit.storage.folder import (
    MANIFEST,
    FolderFormat,
    FolderWriter,
    SavedFolder,
    save_folder,
)

Tensors = dict[str, torch.Tensor]

_FORMAT = FolderFormat("checkpoint", 1, "Begin again with --restart")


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

    def reserved(self) -> AbstractContextManager[None]:
        """Keeps a second run out of the folder."""
        cause = f"another process is training in {self.folder}"
        return reserved(self.folder, StorageError(cause, "Wait for it, or stop it"))

    def recipe(self) -> dict[str, Any] | None:
        """What the unfinished run was begun with, if there is one."""
        if not self._latest.exists():
            return None
        saved = SavedFolder(self._latest, _FORMAT)
        with saved.reading(MANIFEST):
            return dict(saved.manifest["recipe"])

    def check(self, recipe: Mapping[str, Any]) -> None:
        """Refuses to go on with a run that began with other values for any of these."""
        before = self.recipe() or recipe
        if changed := [name for name, value in recipe.items() if before.get(name) != value]:
            raise SettingError(
                f"{self.folder} holds an unfinished run, which differs in: {', '.join(changed)}",
                "Repeat its command to finish it, or discard it with --restart",
            )

    def save(
        self, recipe: Mapping[str, Any], state: RunState, parts: Mapping[str, Tensors]
    ) -> None:
        def write(folder: FolderWriter) -> None:
            for name, tensors in parts.items():
                folder.tensors(name, {key: t.detach().cpu().numpy() for key, t in tensors.items()})

        save_folder(self._latest, _FORMAT, {"recipe": recipe, "state": asdict(state)}, write)
        with replacing_file(self.folder / "log.jsonl") as log:
            log.writelines(f"{json.dumps(entry)}\n" for entry in state.log)

    @contextmanager
    def restoring(self) -> Iterator[tuple[RunState, dict[str, Tensors]]]:
        """Whatever does not fit, here or in the caller's block, is reported as damage."""
        saved = SavedFolder(self._latest, _FORMAT)
        with saved.reading(MANIFEST):
            parts = {
                name: {key: torch.tensor(array) for key, array in saved.tensors(name).items()}
                for name in saved.manifest["files"]
            }
            yield RunState(**saved.manifest["state"]), parts

    def discard(self) -> None:
        """The log stays."""
        if self._latest.exists():
            with write_errors(self._latest):
                shutil.rmtree(self._latest.rename(partial_name(self.folder)))
