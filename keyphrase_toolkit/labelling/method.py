"""Either tier with its settings, as `kptk extract` is asked for it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.settings import (
    DEFAULT_ABSENT_K,
    DEFAULT_TOP_K,
    check_positive,
    default_embedding_model,
)
from keyphrase_toolkit.core.steering import Steering
from keyphrase_toolkit.engine.embedding import load_embedder
from keyphrase_toolkit.engine.storage import version_of
from keyphrase_toolkit.labelling.job import Labeller


@dataclass(frozen=True, kw_only=True)
class Method:
    model: Path | None
    bank: Path | None
    preset: str | None
    top_k: int | None
    absent_k: int | None
    min_score: float
    generator: bool
    memory: bool
    beam: int
    boost: float
    device: str
    language: str | None
    embedding_model: str | None
    spacy_model: str | None
    steering: Steering = field(default_factory=Steering)

    def recipe(self) -> dict[str, Any]:
        """All that decides the phrases. A file or a folder goes by its content, not its path."""
        settings = {name: value for name, value in vars(self).items() if name != "steering"}
        return {
            f"--{name}".replace("_", "-"): version_of(value) if isinstance(value, Path) else value
            for name, value in (settings | self.steering.recipe()).items()
        }

    def start(self, corpus: Iterable[Document]) -> Labeller:
        """Loads the model or the bank. With neither, learns a bank from the corpus."""
        return self._supervised(self.model) if self.model else self._unsupervised(corpus)

    def _supervised(self, model: Path) -> Labeller:
        from keyphrase_toolkit.supervised.extractor import SupervisedExtractor

        extractor = SupervisedExtractor.load(
            model,
            preset=self.preset,
            top_k=self.top_k,
            absent_k=self.absent_k,
            min_score=self.min_score,
            generator=self.generator,
            memory=self.memory,
            beam=self.beam,
            device=self.device,
            language=self.language,
            **vars(self.steering),
        )
        embedder = load_embedder(default_embedding_model(extractor.info()["language"]))
        return Labeller(extractor.label, embedder.forget_phrases)

    def _unsupervised(self, corpus: Iterable[Document]) -> Labeller:
        from keyphrase_toolkit.labelling.unsupervised import bank_for
        from phrase_bank.extractor import UnsupervisedExtractor

        check_positive("boost", self.boost)
        bank = bank_for(
            corpus,
            self.bank,
            preset=self.preset,
            language=self.language,
            embedding_model=self.embedding_model,
            spacy_model=self.spacy_model,
        )
        extractor = UnsupervisedExtractor(
            bank,
            preset=self.preset,
            top_k=DEFAULT_TOP_K if self.top_k is None else self.top_k,
            absent_k=DEFAULT_ABSENT_K if self.absent_k is None else self.absent_k,
            min_score=self.min_score,
            generator=self.generator,
            boost=self.boost,
            **vars(self.steering),
        )
        return Labeller(
            extractor.label, load_embedder(bank.info()["embedding_model"]).forget_phrases
        )
