"""The built-in model's weights: those that ship, or the copy in a user's model."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

from keyphrase_toolkit.core.errors import SettingError, spelled
from keyphrase_toolkit.ranking.pipeline import Pipelines
from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder
from keyphrase_toolkit.supervised.built_in.pipelines import absent_pipeline, present_pipeline
from keyphrase_toolkit.supervised.built_in.ranker import Ranker
from keyphrase_toolkit.supervised.built_in.suggester import Suggester, shipped_suggester
from keyphrase_toolkit.text.languages import ENGLISH, Language

VERSION = 1
"""Raise it with any change to the shipped weights."""
WORD_RANKER, TRANSFORMER_RANKER, GENERAL_RANKER = (
    Path(__file__).with_name(f"{n}_ranker.safetensors") for n in ("word", "transformer", "general")
)
_RANKERS = {"fast": (WORD_RANKER,), "default": (WORD_RANKER, TRANSFORMER_RANKER)}
GENERAL_LANGUAGES = ("fr",)
"""Those in which the general ranker is measured to beat the unsupervised tier."""

_load = cache(Ranker.load)


@dataclass(frozen=True, eq=False)
class BuiltInModel:
    rankers: tuple[Ranker, ...]
    """Each ranks the best of the one before. With none, the unsupervised tier's scorer does."""
    suggester: Suggester | None
    version: int = VERSION

    @classmethod
    def shipped(cls, preset: str, language: Language) -> Self:
        if preset not in _RANKERS:
            raise SettingError(
                f"the built-in model has no {preset} preset",
                f"Use {' or '.join(spelled('preset', name) for name in _RANKERS)}",
            )
        if language is not ENGLISH:
            return cls((_load(GENERAL_RANKER),) if language.code in GENERAL_LANGUAGES else (), None)
        return cls(tuple(map(_load, _RANKERS[preset])), shipped_suggester())

    @classmethod
    def read(cls, folder: SavedFolder, entry: dict[str, Any]) -> Self:
        rankers = (Ranker.load(folder.file(f"ranker-{n}")) for n in range(entry["rankers"]))
        suggester = Suggester(folder.tensors("suggester")) if entry["suggester"] else None
        return cls(tuple(rankers), suggester, int(entry["version"]))

    def write(self, folder: FolderWriter) -> None:
        for number, ranker in enumerate(self.rankers):
            folder.file(f"ranker-{number}", "safetensors", ranker.save)
        if self.suggester:
            folder.file("suggester", "safetensors", self.suggester.save)

    def description(self) -> dict[str, Any]:
        return {
            "version": self.version,
            "rankers": len(self.rankers),
            "suggester": self.suggester is not None,
        }

    def pipelines(self, preset: str) -> Pipelines:
        return Pipelines(present_pipeline(self.rankers, preset), absent_pipeline(preset))
