"""A trained generator as a bank keeps it. Opening one does not import torch."""

from dataclasses import asdict, dataclass
from typing import Any, Generic, TypeVar

import numpy as np
import pyarrow as pa

from keyphrase_toolkit.index.lookup import hashes_of
from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder
from keyphrase_toolkit.text.languages import Language
from phrase_bank.generator.lexicon import Lexicon
from phrase_bank.generator.settings import SUGGESTER, GeneratorSettings, SuggesterSettings

Settings = TypeVar("Settings", GeneratorSettings, SuggesterSettings)


@dataclass(frozen=True, eq=False)
class StoredGenerator(Generic[Settings]):
    settings: Settings
    words: pa.Table
    """The LSTM's lexicon, or the suggester's phrases."""
    weights: dict[str, np.ndarray]
    seen: np.ndarray
    """The fingerprints of the documents that it was trained or validated on."""
    training: dict[str, Any]
    """`steps`, `best_step` and `valid_loss`."""

    @staticmethod
    def read(folder: SavedFolder, preset: str) -> "StoredGenerator[Any]":
        entry = folder.manifest["generators"][preset]
        settings = dict(entry["settings"])
        kind: Any = SuggesterSettings if settings.get("network") == SUGGESTER else GeneratorSettings
        return StoredGenerator(
            kind().changed_by(settings),
            folder.table(f"generator-{preset}-words"),
            folder.tensors(f"generator-{preset}-weights"),
            folder.array(f"generator-{preset}-seen"),
            dict(entry["training"]),
        )

    def write(self, folder: FolderWriter, preset: str) -> None:
        folder.table(f"generator-{preset}-words", self.words)
        folder.tensors(f"generator-{preset}-weights", self.weights)
        folder.array(f"generator-{preset}-seen", self.seen)

    def description(self) -> dict[str, Any]:
        return {"settings": asdict(self.settings), "training": self.training}

    def knows_any(self, fingerprints: np.ndarray, terms: np.ndarray, language: Language) -> bool:
        """Whether it learned from one of these documents, or has a word of these hashed terms."""
        is_suggester = self.settings.network == SUGGESTER
        words = self.words["text"].to_pylist() if is_suggester else Lexicon(self.words).words
        stems = " ".join(map(language.phrase_key if is_suggester else language.word_key, words))
        has_seen = np.isin(fingerprints, self.seen).any()
        return bool(has_seen or np.isin(terms, hashes_of(stems.split())).any())

    def info(self, fingerprints: np.ndarray) -> dict[str, Any]:
        unseen = int(np.isin(fingerprints, self.seen, invert=True).sum())
        return {"documents": len(self.seen), "unseen_documents": unseen, **self.training}
