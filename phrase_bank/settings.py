"""What a bank was built with in one language, and the models that this names."""

from dataclasses import dataclass, field, replace
from typing import Self

from keyphrase_toolkit.core.errors import SettingError, spelled
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.core.settings import DEVICES, check_choice, default_embedding_model
from keyphrase_toolkit.index.embedding import EMBEDDER_VERSION, Embedder, load_embedder
from keyphrase_toolkit.index.static_embedding import load_static_embedder
from keyphrase_toolkit.runtime.pretrained import lasting_name
from keyphrase_toolkit.text.language import LanguageChoice
from keyphrase_toolkit.text.languages import ENGLISH, language_for
from phrase_bank.mining.fast_tagger import load_fast_tagger
from phrase_bank.mining.tagger import PosTagger, load_tagger
from phrase_bank.presets import PRESETS


@dataclass(frozen=True)
class BankSettings:
    preset: str
    language: str
    embedding_model: str
    spacy_model: str | None
    embed_rare: bool
    embedder_version: int = field(default=1, repr=False)  # stored checkpoints hash the repr

    @classmethod
    def of(cls, options: Options, *, embed_rare: bool = False) -> Self:
        language = LanguageChoice.of(options.language).first
        preset = check_choice("preset", options.preset or "default", list(PRESETS))
        usual = default_embedding_model(language, static=PRESETS[preset].static)
        tagger = None if options.spacy_model is None else lasting_name(options.spacy_model)
        embedder = lasting_name(options.embedding_model or usual)
        return cls(preset, language, embedder, tagger, embed_rare, EMBEDDER_VERSION)

    def in_language(self, code: str, embedding_model: str | None = None) -> Self:
        """Return the settings for another language, with its usual model unless one is given."""
        model = embedding_model or default_embedding_model(code, static=self.static)
        return type(self)(self.preset, code, model, None, self.embed_rare, EMBEDDER_VERSION)

    @property
    def static(self) -> bool:
        return PRESETS[self.preset].static

    def serving(self, preset: str | None) -> Self:
        """Return the settings by which this bank labels with a preset; with none, its own."""
        preset = check_choice("preset", preset or self.preset, list(PRESETS))
        if preset not in PRESETS[self.preset].serves:
            raise SettingError(
                f"the bank was built with the {self.preset} preset, "
                f"and cannot serve the {preset} one",
                f"Leave out {spelled('preset')}, or build a bank with {spelled('preset', preset)}",
            )
        if PRESETS[preset].static and not self.static:
            model = default_embedding_model(self.language, static=True)
            return replace(self, preset=preset, embedding_model=model)
        return replace(self, preset=preset)

    def tagger(self) -> PosTagger:
        language = language_for(self.language)
        if self.static and language is ENGLISH and self.spacy_model is None:
            return load_fast_tagger()
        return load_tagger(self.spacy_model, language)

    def embedder(self, device: str = "auto") -> Embedder:
        if not self.static:
            return load_embedder(self.embedding_model, device, self.embedder_version)
        if check_choice("device", device, DEVICES) not in ("auto", "cpu"):
            raise SettingError(
                f"the {self.preset} preset runs on the CPU alone",
                f"Leave out {spelled('device')}, or use {spelled('preset', 'default')}",
            )
        return load_static_embedder(self.embedding_model)
