"""A trained model, and its folder."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import SettingError, StorageError
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.core.settings import PRESETS, check_choice, default_embedding_model
from keyphrase_toolkit.index.embedding import load_embedder
from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.storage.folder import (
    MANIFEST,
    FolderFormat,
    FolderWriter,
    SavedFolder,
    save_folder,
)
from keyphrase_toolkit.supervised.backbone import Backbone
from keyphrase_toolkit.supervised.generator.model import Generator
from keyphrase_toolkit.supervised.memory import LabelMemory
from keyphrase_toolkit.supervised.rescoring import Rescorer
from keyphrase_toolkit.supervised.sources import ModelParts
from keyphrase_toolkit.supervised.tagger.model import Tagger
from keyphrase_toolkit.text.keys import KEY_VERSION
from keyphrase_toolkit.text.languages import language_for

TRAINING_FOLDER, VALID_FILE = "training", "valid.jsonl"
MODEL_FORMAT = FolderFormat(
    "model", 1, "Train one with `kptk train LABELLED --out MODEL`", (TRAINING_FOLDER,)
)


class ModelPreset(NamedTuple):
    ranker: bool
    """Whether the tagger has a head that ranks runs of words, beside its tags."""
    memory: bool
    serves: tuple[str, ...]
    """The presets by which a model that was trained with this one can label."""


MODEL_PRESETS = {
    "default": ModelPreset(ranker=True, memory=True, serves=PRESETS),
    "paper": ModelPreset(ranker=False, memory=False, serves=("paper",)),
}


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
            backbone, ranker = Backbone.read(folder), MODEL_PRESETS[preset].ranker
            return cls(
                preset,
                language.code,
                backbone,
                Tagger.read(folder, backbone, ranker=ranker) if "tagger" in manifest else None,
                Generator.read(folder, backbone, language) if "generator" in manifest else None,
                LabelMemory.read(folder) if "memory" in manifest else None,
                {
                    name: Rescorer.read(entry)
                    for name, entry in manifest.get("rescorers", {}).items()
                },
                np.array(folder.array("seen")),
            )

    @property
    def parts(self) -> dict[str, Tagger | Generator | LabelMemory]:
        """Those that it has."""
        return {n: part for n in ("tagger", "generator", "memory") if (part := getattr(self, n))}

    def parts_for(
        self, preset: str, generator: bool = True, memory: bool = True, beam: int = 1
    ) -> ModelParts:
        """Return the parts that a preset uses, less those that are switched off."""
        uses = MODEL_PRESETS[preset]
        labels = self.memory if memory and uses.memory else None
        return ModelParts(
            self.tagger, self.generator if generator else None, labels, uses.ranker, beam
        )

    def batch(self, documents: Sequence[Document], parts: ModelParts) -> Batch:
        embedder = load_embedder(default_embedding_model(self.language), "cpu")
        return Batch(documents, language_for(self.language), embedder, Options(), [parts])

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
