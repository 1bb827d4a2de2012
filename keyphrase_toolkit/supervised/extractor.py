"""The supervised tier as an `Extractor`."""

import warnings
from collections.abc import Iterable, Iterator
from operator import length_hint
from os import PathLike
from pathlib import Path
from typing import Any, Self

from keyphrase_toolkit.core.document import Document, as_document, as_documents, fingerprint
from keyphrase_toolkit.core.errors import KptkWarning, SettingError
from keyphrase_toolkit.core.keyphrase import Keyphrase, LabelledDocument
from keyphrase_toolkit.core.settings import (
    DEFAULT_ABSENT_K,
    PRESETS,
    check_choice,
    check_list_settings,
)
from keyphrase_toolkit.engine.acceleration import use_onednn
from keyphrase_toolkit.engine.device import choose_device
from keyphrase_toolkit.engine.progress import document_batches, progress_bar
from keyphrase_toolkit.supervised.model import VALID_FILE, SupervisedModel
from keyphrase_toolkit.supervised.tagger.decoding import Findings, fill
from keyphrase_toolkit.supervised.tagger.inputs import passages_of
from keyphrase_toolkit.supervised.threshold import MOST_CHOSEN, chosen
from keyphrase_toolkit.supervised.wording import Wording

_BATCH = 64


class SupervisedExtractor:
    """Labels documents as those that a model was trained on were labelled. Made by `load`."""

    def __init__(
        self, model: SupervisedModel, folder: Path, preset: str, top_k: int | None, min_score: float
    ) -> None:
        self._model, self._folder, self._ranked = model, folder, preset != "paper"
        self._count = MOST_CHOSEN if top_k is None else top_k
        self._threshold = model.threshold if top_k is None and self._ranked else 0.0
        self._min_score = min_score
        self._seen = frozenset(model.seen.tolist())

    @classmethod
    def load(
        cls,
        path: str | PathLike[str],
        *,
        preset: str | None = None,
        top_k: int | None = None,
        absent_k: int = DEFAULT_ABSENT_K,
        min_score: float = 0.0,
        device: str = "auto",
    ) -> Self:
        """Open the folder that `train` wrote. With no `top_k`, the model decides how many.

        `preset` defaults to the model's. A tagger finds no absent phrases, whatever `absent_k` is.
        """
        check_list_settings(0 if top_k is None else top_k, absent_k, min_score)
        on_device = choose_device(device)
        model = SupervisedModel.load(path)
        preset = check_choice("preset", preset or model.preset, PRESETS)
        if preset != "paper" and model.network.ranker is None:
            raise SettingError(
                f"{path} was trained with the paper preset, and cannot serve the {preset} one",
                f"Leave out --preset, or train a model with --preset {preset}",
            )
        use_onednn(model.network.to(on_device).encoder)
        return cls(model, Path(path), preset, top_k, min_score)

    def info(self) -> dict[str, Any]:
        """The preset and the backbone, and the tagger's threshold, settings and training."""
        return self._model.description()

    def extract(self, document: str | Document) -> list[Keyphrase]:
        """The keyphrases of one document, best first."""
        return list(next(self.label([as_document(document)], progress=False)).keyphrases)

    def label(
        self, documents: Iterable[str | Document], *, progress: bool = True
    ) -> Iterator[LabelledDocument]:
        """One result for each document, in order, reading only a batch ahead."""
        warned = False
        with progress_bar("Labelling", "documents", length_hint(documents), show=progress) as bar:
            for batch in document_batches(as_documents(documents), _BATCH):
                warned = warned or self._warn_of_seen(batch)
                yield from self._label_batch(batch)
                bar.update(len(batch))

    def _label_batch(self, documents: list[Document]) -> Iterator[LabelledDocument]:
        model, ranked = self._model, self._ranked
        wordings = list(map(Wording.of, documents))
        findings = [Findings(wording, self._count, ranked=ranked) for wording in wordings]
        passages = (passages_of(w, model.backbone, model.settings, ranked=ranked) for w in wordings)
        fill(findings, passages, model.network, model.backbone.splitter)
        for document, own in zip(documents, findings, strict=True):
            kept = chosen(own.phrases(), self._threshold)
            yield LabelledDocument(document, tuple(p for p in kept if p.score >= self._min_score))

    def _warn_of_seen(self, documents: list[Document]) -> bool:
        seen = next((d for d in documents if fingerprint(d) in self._seen), None)
        if seen:
            message = (
                f"the model was trained on some of these documents, such as {seen.id[:60]!r}, and "
                f"scores on them overstate it. Evaluate on others: {self._folder / VALID_FILE}"
            )
            warnings.warn(message, KptkWarning, stacklevel=3)
        return seen is not None
