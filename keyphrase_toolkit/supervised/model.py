"""A trained model, and its folder."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import SettingError, StorageError
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.core.settings import PRESETS, check_choice, default_embedding_model
from keyphrase_toolkit.index.embedding import load_embedder
from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.ranking.pipeline import Pipelines
from keyphrase_toolkit.storage.folder import (
    MANIFEST,
    FolderFormat,
    FolderWriter,
    SavedFolder,
    save_folder,
)
from keyphrase_toolkit.supervised.correction.ranker import UserRanker
from keyphrase_toolkit.supervised.memory import LabelMemory
from keyphrase_toolkit.supervised.pipelines import joint_pipelines, pipelines_of
from keyphrase_toolkit.supervised.rescoring import Rescorer
from keyphrase_toolkit.supervised.sources import ModelParts
from keyphrase_toolkit.supervised.subjects.model import SubjectModel
from keyphrase_toolkit.text.keys import KEY_VERSION
from keyphrase_toolkit.text.languages import Language, language_for
from phrase_bank import presets

if TYPE_CHECKING:
    from keyphrase_toolkit.supervised.backbone import Backbone
    from keyphrase_toolkit.supervised.generator.model import Generator
    from keyphrase_toolkit.supervised.tagger.model import Tagger

TRAINING_FOLDER, VALID_FILE = "training", "valid.jsonl"
MODEL_FORMAT = FolderFormat(
    "model", 2, "Train one with `kptk train LABELLED --out MODEL`", (TRAINING_FOLDER,)
)
ALTERNATIVES = JOINT, RANKER, NETWORKS, BUILT_IN, UNSUPERVISED = (
    *("together", "ranker", "networks", "built-in", "unsupervised"),
)
"""What a model may rank by, in order of preference."""


class ModelPreset(NamedTuple):
    ranker: bool
    """Whether the tagger has a head that ranks runs of words, beside its tags."""
    memory: bool
    serves: tuple[str, ...]
    """The presets by which a model that was trained with this one can label."""


MODEL_PRESETS = {
    "fast": ModelPreset(ranker=True, memory=True, serves=("fast",)),
    "default": ModelPreset(ranker=True, memory=True, serves=PRESETS),
    "paper": ModelPreset(ranker=False, memory=False, serves=("paper",)),
}


@dataclass(frozen=True, eq=False)
class SupervisedModel:
    preset: str
    language: str
    backbone: "Backbone | None" = None
    tagger: "Tagger | None" = None
    generator: "Generator | None" = None
    memory: LabelMemory | None = None
    rescorers: dict[str, Rescorer] = field(default_factory=dict)
    """For `present` phrases; for absent ones by `memory`, `greedy` or `beam`; and `joint` ones."""
    seen: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint64))
    """Fingerprints of the documents that it, or a model that it went on from, was trained on."""
    ranker: UserRanker | None = None
    uses: dict[str, str] = field(default_factory=dict)
    """For each kind of phrase, the name among `alternatives` that did best in validation."""
    subjects: SubjectModel | None = None
    """A model that has this part gives a vocabulary's terms, and has no other."""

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
            preset = check_choice("preset", manifest["preset"], list(MODEL_PRESETS))
            language, rescorers = language_for(manifest["language"]), manifest.get("rescorers", {})
            return cls(
                preset,
                language.code,
                **_networks(folder, preset, language) if "backbone" in manifest else {},
                memory=LabelMemory.read(folder) if "memory" in manifest else None,
                rescorers={name: Rescorer.read(entry) for name, entry in rescorers.items()},
                seen=np.array(folder.array("seen")),
                ranker=UserRanker.read(folder) if "ranker" in manifest else None,
                subjects=SubjectModel.read(folder, language) if "subjects" in manifest else None,
                uses={
                    kind: check_choice("ranking", name, ALTERNATIVES)
                    for kind, name in manifest.get("uses", {}).items()
                },
            )

    @property
    def parts(self) -> dict[str, Any]:
        """Those that it has."""
        names = ("ranker", "tagger", "generator", "memory", "subjects")
        return {name: part for name in names if (part := getattr(self, name))}

    @property
    def networks(self) -> list["Tagger | Generator"]:
        return [part for part in (self.tagger, self.generator) if part]

    def parts_for(
        self, preset: str, generator: bool = True, memory: bool = True, beam: int = 1
    ) -> ModelParts:
        """Return the parts that a preset uses, less those that are switched off."""
        uses = MODEL_PRESETS[preset]
        labels = self.memory if memory and uses.memory else None
        return ModelParts(
            self.tagger, self.generator if generator else None, labels, uses.ranker, beam
        )

    def alternatives(self, parts: ModelParts) -> dict[str, Pipelines]:
        """Return the pipelines that these parts allow, in order of preference."""
        networks = {NETWORKS: pipelines_of(parts, self.rescorers)} if self.backbone else {}
        # The paper's preset, and leaving out the memory, both mean the networks alone.
        if not self.ranker or (networks and not parts.memory):
            return networks
        ranker, unsupervised = (
            self.ranker.pipelines(self.preset, memory=parts.memory is not None),
            presets.PRESETS[self.preset],
        )
        return {
            **({JOINT: joint_pipelines(ranker, parts, self.rescorers)} if networks else {}),
            RANKER: ranker,
            **networks,
            BUILT_IN: self.ranker.built_in.pipelines(self.preset),
            UNSUPERVISED: Pipelines(unsupervised.present, unsupervised.absent),
        }

    def pipelines(self, parts: ModelParts) -> Pipelines:
        every = self.alternatives(parts)
        first = next(iter(every.values()))
        return Pipelines(
            *(
                getattr(every.get(self.uses.get(kind, ""), first), kind)
                for kind in Pipelines._fields
            )
        )

    def batch(self, documents: Sequence[Document], parts: ModelParts) -> Batch:
        embedder = load_embedder(default_embedding_model(self.language), "cpu")
        return Batch(documents, language_for(self.language), embedder, Options(), [parts])

    def save(self, path: Path, *, overwrite: bool = True) -> None:
        def write(folder: FolderWriter) -> None:
            for part in filter(None, (self.backbone, *self.parts.values())):
                part.write(folder)
            folder.array("seen", self.seen)

        save_folder(
            path,
            MODEL_FORMAT,
            {"key_version": KEY_VERSION, **self.description()},
            write,
            overwrite=overwrite,
        )

    def description(self) -> dict[str, Any]:
        return {
            "preset": self.preset,
            "language": self.language,
            **({"backbone": self.backbone.name} if self.backbone else {}),
            **(self.backbone.description() if self.backbone else {}),
            **{name: part.description() for name, part in self.parts.items()},
            "rescorers": {name: asdict(rescorer) for name, rescorer in self.rescorers.items()},
            **({"uses": self.uses} if self.uses else {}),
        }


def _networks(folder: SavedFolder, preset: str, language: Language) -> dict[str, Any]:
    # These import torch, which a model with no network does without.
    from keyphrase_toolkit.supervised.backbone import Backbone
    from keyphrase_toolkit.supervised.generator.model import Generator
    from keyphrase_toolkit.supervised.tagger.model import Tagger

    parts: dict[str, Any] = {"backbone": (backbone := Backbone.read(folder))}
    if "tagger" in folder.manifest:
        parts["tagger"] = Tagger.read(folder, backbone, ranker=MODEL_PRESETS[preset].ranker)
    if "generator" in folder.manifest:
        parts["generator"] = Generator.read(folder, backbone, language)
    return parts
