"""Either tier with its settings, as `kptk extract` is asked for it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, tee
from operator import length_hint
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from keyphrase_toolkit.api.chunks import Chunks, labelled_chunks, unpack
from keyphrase_toolkit.core.document import Document, as_documents
from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.core.keyphrase import LabelledDocument
from keyphrase_toolkit.core.settings import (
    DEFAULT_ABSENT_K,
    DEFAULT_BOOST,
    DEFAULT_TOP_K,
    check_positive,
)
from keyphrase_toolkit.core.steering import Steering
from keyphrase_toolkit.ranking.extractor import BatchExtractor
from keyphrase_toolkit.runtime.cluster import LOCAL
from keyphrase_toolkit.runtime.progress import Again
from keyphrase_toolkit.runtime.workers import Workers
from keyphrase_toolkit.storage.folder import version_of
from keyphrase_toolkit.storage.scratch import Scratch
from keyphrase_toolkit.text.language import check_same_language

if TYPE_CHECKING:
    from phrase_bank.bank import PhraseBank

Folder = str | PathLike[str]
Labeller = Callable[[Iterable[Document], int], Chunks]
"""Takes documents, and the number of their first chunk."""


@dataclass(frozen=True, kw_only=True)
class Method:
    model: Path | None = None
    bank: "PhraseBank | Folder | None" = None
    preset: str | None = None
    top_k: int | None = None
    absent_k: int | None = None
    min_score: float = 0.0
    generator: bool = True
    memory: bool = True
    beam: int = 1
    boost: float = DEFAULT_BOOST
    device: str = "auto"
    language: str | None = None
    embedding_model: Folder | None = None
    spacy_model: Folder | None = None
    steering: Steering = field(default_factory=Steering)

    def recipe(self) -> dict[str, Any]:
        """All that decides the phrases. A file or a folder goes by its content, not its path."""
        settings = {name: value for name, value in vars(self).items() if name != "steering"}
        return {
            f"--{name}".replace("_", "-"): version_of(value) if isinstance(value, Path) else value
            for name, value in (settings | self.steering.recipe()).items()
        }

    def start(
        self, corpus: Iterable[str | Document], workers: Workers, *, progress: bool = True
    ) -> Labeller:
        """With neither a model nor a bank, this learns a bank from the corpus."""
        check_positive("boost", self.boost)
        if self.bank is not None and (self.embedding_model or self.spacy_model):
            raise SettingError(
                "a bank is always used with the models that built it",
                "Leave out --embedding-model and --spacy-model, or give them to `kptk bank build`",
            )
        if workers.ray not in (None, LOCAL) and not isinstance(self._source, str | PathLike):
            raise SettingError(
                "on a Ray cluster the bank must be in a folder that every machine can read",
                "Make one with `kptk bank build --ray ADDRESS`, and give it as --bank",
            )
        method, scratch = self, Scratch()
        if self._source is None:
            method = replace(self, bank=self._learn(corpus, workers, progress))
        if workers.in_this_process:
            extractor = method.extractor()
            return lambda *what: labelled_chunks(
                lambda: extractor, workers, *what, progress=progress
            )
        method, workers = method._portable(scratch), replace(workers, device=self.device)

        def label(documents: Iterable[Document], first: int) -> Chunks:
            with scratch:
                yield from labelled_chunks(
                    method.extractor, workers, documents, first, progress=progress
                )

        return label

    def label(
        self, documents: Iterable[str | Document], workers: Workers, *, progress: bool = True
    ) -> Iterator[LabelledDocument]:
        labeller = self.start(documents, workers, progress=progress)
        sent, kept = tee(as_documents(documents))
        chunks = labeller(Again(lambda: sent, length_hint(documents)), 0)
        lists = map(unpack, chain.from_iterable(chunks))
        return (LabelledDocument(own, phrases) for phrases, own in zip(lists, kept, strict=True))

    def extractor(self) -> BatchExtractor:
        return self._supervised(self.model) if self.model else self._unsupervised()

    @property
    def _source(self) -> "PhraseBank | Folder | None":
        return self.model or self.bank

    def _portable(self, scratch: Scratch) -> Self:
        """With a folder that another process can open."""
        if self.model:
            return replace(self, model=self.model.absolute())
        if isinstance(self.bank, str | PathLike):
            return replace(self, bank=Path(self.bank).absolute())
        self._bank().save(scratch.folder / "bank")
        return replace(self, bank=scratch.folder / "bank")

    def _learn(
        self, corpus: Iterable[str | Document], workers: Workers, progress: bool
    ) -> "PhraseBank":
        from phrase_bank.bank import PhraseBank, add_quietly

        bank = PhraseBank.build(
            [],
            preset=self.preset or "default",
            language="en" if self.language is None else self.language,
            embedding_model=self.embedding_model or None,
            spacy_model=self.spacy_model,
            embed_rare=False,
            device=self.device,
            progress=False,
        )
        add_quietly(bank, corpus, workers, self.device, progress=progress)
        return bank

    def _bank(self) -> "PhraseBank":
        from phrase_bank.bank import PhraseBank

        bank = self.bank
        return bank if isinstance(bank, PhraseBank) else PhraseBank.load(bank or "")

    def _supervised(self, model: Path) -> BatchExtractor:
        from keyphrase_toolkit.supervised.extractor import SupervisedExtractor

        return SupervisedExtractor.load(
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

    def _unsupervised(self) -> BatchExtractor:
        from phrase_bank.bank import language_of
        from phrase_bank.extractor import UnsupervisedExtractor

        bank = self._bank()
        check_same_language(self.language, language_of(bank).code, "the bank")
        return UnsupervisedExtractor(
            bank,
            preset=self.preset,
            top_k=DEFAULT_TOP_K if self.top_k is None else self.top_k,
            absent_k=DEFAULT_ABSENT_K if self.absent_k is None else self.absent_k,
            min_score=self.min_score,
            generator=self.generator,
            boost=self.boost,
            device=self.device,
            **vars(self.steering),
        )
