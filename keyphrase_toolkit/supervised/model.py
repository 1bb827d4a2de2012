"""A trained model, and its folder."""

from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np

from keyphrase_toolkit.core.errors import SettingError, StorageError
from keyphrase_toolkit.core.settings import PRESETS, check_choice
from keyphrase_toolkit.storage.folder import (
    MANIFEST,
    FolderFormat,
    FolderWriter,
    SavedFolder,
    save_folder,
)
from keyphrase_toolkit.supervised.backbone import Backbone
from keyphrase_toolkit.supervised.generator.writer import Generator
from keyphrase_toolkit.supervised.memory import LabelMemory
from keyphrase_toolkit.supervised.rescoring import Rescorer
from keyphrase_toolkit.supervised.tagger.reader import Tagger
from keyphrase_toolkit.text.keys import KEY_VERSION
from keyphrase_toolkit.text.languages import language_for

TRAINING_FOLDER, VALID_FILE = "training", "valid.jsonl"
MODEL_FORMAT = FolderFormat(
    "model", 1, "Train one with `kptk train LABELLED --out MODEL`", (TRAINING_FOLDER,)
)


@dataclass(frozen=True, eq=False)
class SupervisedModel:
    preset: str
    language: str
    backbone: Backbone
    tagger: Tagger | None
    generator: Generator | None
    memory: LabelMemory | None
    rescorers: dict[str, Rescorer]
    """With a memory: for `present` phrases; for absent ones by `memory`, `greedy` or `beam`."""
    seen: np.ndarray
    """Fingerprints of the documents that it, or a model that it went on from, was trained on."""

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        if not isinstance(path, str | PathLike):
            raise SettingError(f"the model is {type(path).__name__}", "Pass its folder's path")
        if not (Path(path) / MANIFEST).exists() and (Path(path) / TRAINING_FOLDER).is_dir():
            raise StorageError(
                f"{path} is not a model yet: its training has not finished",
                "Wait for `kptk train`, or repeat its command to go on",
            )
        folder = SavedFolder(Path(path), MODEL_FORMAT)
        with folder.reading(MANIFEST):
            manifest = folder.manifest
            preset = check_choice("preset", manifest["preset"], PRESETS)
            language = language_for(manifest["language"])
            backbone, ranker = Backbone.read(folder), preset != "paper"
            return cls(
                preset,
                language.code,
                backbone,
                Tagger.read(folder, backbone, ranker=ranker) if "tagger" in manifest else None,
                Generator.read(folder, backbone, language) if "generator" in manifest else None,
                LabelMemory.read(folder) if "memory" in manifest else None,
                {name: Rescorer.read(own) for name, own in manifest.get("rescorers", {}).items()},
                np.array(folder.array("seen")),
            )

    @property
    def parts(self) -> dict[str, Tagger | Generator | LabelMemory]:
        """Those that it has."""
        parts = {"tagger": self.tagger, "generator": self.generator, "memory": self.memory}
        return {n: p for n, p in parts.items() if isinstance(p, Tagger | Generator | LabelMemory)}

    def save(self, path: Path) -> None:
        def write(folder: FolderWriter) -> None:
            self.backbone.write(folder)
            for part in self.parts.values():
                part.write(folder)
            folder.array("seen", self.seen)

        save_folder(path, MODEL_FORMAT, {"key_version": KEY_VERSION, **self.description()}, write)

    def description(self) -> dict[str, Any]:
        return {
            "preset": self.preset,
            "language": self.language,
            "backbone": self.backbone.name,
            **{name: part.description() for name, part in self.parts.items()},
            "rescorers": {name: asdict(rescorer) for name, rescorer in self.rescorers.items()},
        }
