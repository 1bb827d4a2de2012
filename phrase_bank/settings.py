"""What a bank was built with, and the models that this names."""

from dataclasses import dataclass, replace
from typing import Self

from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.core.settings import (
    BANK_PRESETS,
    DEVICES,
    check_choice,
    default_embedding_model,
)
from keyphrase_toolkit.index.embedding import Embedder, load_embedder
from keyphrase_toolkit.index.static_embedding import load_static_embedder
from keyphrase_toolkit.text.languages import ENGLISH, language_for
from phrase_bank.mining.fast_tagger import load_fast_tagger
from phrase_bank.mining.tagger import PosTagger, load_tagger


@dataclass(frozen=True)
class BankSettings:
    preset: str
    language: str
    embedding_model: str
    spacy_model: str | None
    embed_rare: bool

    def serving(self, preset: str | None) -> Self:
        """The settings by which this bank labels with a preset; with none, its own."""
        preset = check_choice("preset", preset or self.preset, BANK_PRESETS)
        if self.preset == "fast" and preset != "fast":
            raise SettingError(
                f"the bank was built with the fast preset, and cannot serve the {preset} one",
                f"Leave out --preset, or build a bank with --preset {preset}",
            )
        if preset == "fast" and self.preset != "fast":
            model = default_embedding_model(self.language, preset)
            return replace(self, preset=preset, embedding_model=model)
        return replace(self, preset=preset)

    def tagger(self) -> PosTagger:
        language = language_for(self.language)
        if self.preset == "fast" and language is ENGLISH and self.spacy_model is None:
            return load_fast_tagger()
        return load_tagger(self.spacy_model, language)

    def embedder(self, device: str = "auto") -> Embedder:
        if self.preset != "fast":
            return load_embedder(self.embedding_model, device)
        if check_choice("device", device, DEVICES) not in ("auto", "cpu"):
            raise SettingError(
                "the fast preset runs on the CPU alone",
                "Leave out --device, or use --preset default",
            )
        return load_static_embedder(self.embedding_model)
