"""A trained model, and its folder."""

from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch

from keyphrase_toolkit.core.errors import SettingError, StorageError
from keyphrase_toolkit.core.keys import KEY_VERSION
from keyphrase_toolkit.core.language import LANGUAGES
from keyphrase_toolkit.core.settings import PRESETS, check_choice
from keyphrase_toolkit.engine.storage import (
    MANIFEST,
    FolderFormat,
    FolderWriter,
    SavedFolder,
    save_folder,
)
from keyphrase_toolkit.engine.training.schedule import seeded
from keyphrase_toolkit.supervised.backbone import Backbone
from keyphrase_toolkit.supervised.tagger.network import TaggerNetwork
from keyphrase_toolkit.supervised.tagger.settings import TaggerSettings

TRAINING_FOLDER, VALID_FILE = "training", "valid.jsonl"
MODEL_FORMAT = FolderFormat(
    "model", 1, "Train one with `kptk train LABELLED --out MODEL`", (TRAINING_FOLDER,)
)


@dataclass(frozen=True, eq=False)
class SupervisedModel:
    preset: str
    language: str
    backbone: Backbone
    settings: TaggerSettings
    network: TaggerNetwork
    threshold: float
    seen: np.ndarray
    """Fingerprints of the documents that it, or a model that it went on from, was trained on."""
    training: dict[str, Any]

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
            manifest, entry = folder.manifest, folder.manifest["tagger"]
            preset = check_choice("preset", manifest["preset"], PRESETS)
            settings = TaggerSettings().changed_by(dict(entry["settings"]))
            backbone = Backbone.read(folder)
            with seeded(0, 0, torch.device("cpu")):
                encoder = backbone.encoder()
                network = TaggerNetwork(encoder, ranker=preset != "paper")
            weights = folder.tensors("tagger-weights")
            network.load_state_dict({name: torch.from_numpy(w) for name, w in weights.items()})
            return cls(
                preset,
                check_choice("language", manifest["language"], LANGUAGES),
                backbone,
                settings,
                network.eval(),
                float(entry["threshold"]),
                np.array(folder.array("seen")),
                dict(entry["training"]),
            )

    def save(self, path: Path) -> None:
        def write(folder: FolderWriter) -> None:
            self.backbone.write(folder)
            weights = self.network.state_dict()
            folder.tensors("tagger-weights", {name: w.cpu().numpy() for name, w in weights.items()})
            folder.array("seen", self.seen)

        save_folder(path, MODEL_FORMAT, {"key_version": KEY_VERSION, **self.description()}, write)

    def description(self) -> dict[str, Any]:
        return {
            "preset": self.preset,
            "language": self.language,
            "backbone": self.backbone.name,
            "tagger": {
                "threshold": self.threshold,
                "settings": asdict(self.settings),
                "training": self.training,
            },
        }
