"""A trained generator as a bank keeps it. Opening one does not import torch."""

from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from keyphrase_toolkit.index.lookup import hashes_of
from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder
from keyphrase_toolkit.text.languages import Language
from phrase_bank.generator.lexicon import Lexicon
from phrase_bank.generator.settings import GeneratorSettings


@dataclass(frozen=True, eq=False)
class StoredGenerator:
    settings: GeneratorSettings
    lexicon: Lexicon
    weights: dict[str, np.ndarray]
    seen: np.ndarray
    """The fingerprints of the documents that it was trained or validated on."""
    training: dict[str, Any]
    """`steps`, `best_step` and `valid_loss`."""

    @classmethod
    def read(cls, folder: SavedFolder, preset: str, language: Language) -> Self:
        entry = folder.manifest["generators"][preset]
        return cls(
            GeneratorSettings().changed_by(dict(entry["settings"])),
            Lexicon(folder.table(f"generator-{preset}-words"), language),
            folder.tensors(f"generator-{preset}-weights"),
            folder.array(f"generator-{preset}-seen"),
            dict(entry["training"]),
        )

    def write(self, folder: FolderWriter, preset: str) -> None:
        folder.table(f"generator-{preset}-words", self.lexicon.table)
        folder.tensors(f"generator-{preset}-weights", self.weights)
        folder.array(f"generator-{preset}-seen", self.seen)

    def description(self) -> dict[str, Any]:
        return {"settings": asdict(self.settings), "training": self.training}

    def knows_any(self, fingerprints: np.ndarray, terms: np.ndarray) -> bool:
        """Whether it learned from one of these documents, or has a word of these hashed terms."""
        stems = " ".join(map(self.lexicon.language.word_key, self.lexicon.words)).split()
        has_seen = np.isin(fingerprints, self.seen).any()
        return bool(has_seen or np.isin(terms, hashes_of(stems)).any())

    def info(self, fingerprints: np.ndarray) -> dict[str, Any]:
        unseen = int(np.isin(fingerprints, self.seen, invert=True).sum())
        return {"documents": len(self.seen), "unseen_documents": unseen, **self.training}
