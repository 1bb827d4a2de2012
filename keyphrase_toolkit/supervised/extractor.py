"""The supervised tier as an `Extractor`."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, Self

from keyphrase_toolkit.core.document import Document, fingerprint
from keyphrase_toolkit.core.errors import KptkWarning, SettingError
from keyphrase_toolkit.core.keyphrase import LabelledDocument
from keyphrase_toolkit.core.settings import (
    MOST_BEAM,
    PRESETS,
    check_choice,
    check_list_settings,
    default_embedding_model,
)
from keyphrase_toolkit.core.steering import Steering
from keyphrase_toolkit.core.vocabulary import Terms
from keyphrase_toolkit.index.embedding import load_embedder
from keyphrase_toolkit.ranking.extractor import BatchExtractor
from keyphrase_toolkit.ranking.steering.steerer import Ranked, Steerer
from keyphrase_toolkit.runtime.device import choose_device, use_onednn
from keyphrase_toolkit.supervised.findings import Request, findings_in
from keyphrase_toolkit.supervised.model import VALID_FILE, SupervisedModel
from keyphrase_toolkit.supervised.threshold import MOST_CHOSEN
from keyphrase_toolkit.text.language import check_same_language
from keyphrase_toolkit.text.languages import language_for


class SupervisedExtractor(BatchExtractor):
    """Labels documents as those that a model was trained on were labelled. Made by `load`."""

    def __init__(
        self,
        model: SupervisedModel,
        folder: Path,
        request: Request,
        min_score: float,
        steering: Steering,
        device: str,
    ) -> None:
        self._model, self._folder, self._request = model, folder, request
        self._min_score, self._language = min_score, language_for(model.language)
        self._seen, self._device = frozenset(model.seen.tolist()), device
        self._steerer: Steerer | None = None
        if steering:
            self._embedder = load_embedder(default_embedding_model(model.language), device)
            self._steerer = Steerer(
                steering,
                self._language,
                self._embedder,
                top_k=request.top_k,
                absent_k=request.absent_k,
                min_score=min_score,
            )

    @classmethod
    def load(
        cls,
        path: str | PathLike[str],
        *,
        preset: str | None = None,
        language: str | None = None,
        top_k: int | None = None,
        absent_k: int | None = None,
        min_score: float = 0.0,
        generator: bool = True,
        memory: bool = True,
        beam: int = 1,
        device: str = "auto",
        diversity: float = 0.0,
        seed_words: Iterable[str] = (),
        stop_phrases: Iterable[str] = (),
        min_words: int = 1,
        max_words: int | None = None,
        vocabulary: Terms | None = None,
        vocabulary_only: bool = False,
    ) -> Self:
        """Open the folder that `train` wrote. With no `top_k` or `absent_k`, it decides how many.

        `preset` defaults to the model's, and `language` must be the model's. `generator` and
        `memory` use those parts if it has them. `beam` is the width of each unit's; 1 is greedy.
        The arguments from `diversity` on steer the lists; docs/steering.md explains them.
        """
        check_list_settings(
            0 if top_k is None else top_k, 0 if absent_k is None else absent_k, min_score
        )
        if not isinstance(beam, Integral) or not 1 <= beam <= MOST_BEAM:
            raise SettingError(f"beam is {beam!r}", f"Use a whole number from 1 to {MOST_BEAM}")
        steering = Steering.of(
            diversity=diversity,
            seed_words=seed_words,
            stop_phrases=stop_phrases,
            min_words=min_words,
            max_words=max_words,
            vocabulary=vocabulary,
            vocabulary_only=vocabulary_only,
        )
        on_device = choose_device(device)
        model = SupervisedModel.load(path)
        check_same_language(language, model.language, f"the model {path}")
        preset = check_choice("preset", preset or model.preset, PRESETS)
        if preset != "paper" and model.preset == "paper":
            raise SettingError(
                f"{path} was trained with the paper preset, and cannot serve the {preset} one",
                f"Leave out --preset, or train a model with --preset {preset}",
            )
        wanted = {"tagger": True, "generator": generator, "memory": memory and preset != "paper"}
        parts = [name for name in model.parts if wanted[name]]
        if not parts:
            raise SettingError(
                f"{path} has no tagger, and its other parts are switched off",
                "Leave out --no-generator",
            )
        for part in filter(None, (model.tagger, model.generator)):
            use_onednn(part.network.to(on_device).encoder)
        request = Request(parts, preset != "paper", int(beam), top_k, absent_k)
        return cls(model, Path(path), request, min_score, steering, device)

    def info(self) -> dict[str, Any]:
        """The preset, the backbone, and each part's settings and training, as in the manifest."""
        return self._model.description()

    def _label_batch(self, documents: list[Document]) -> Iterator[LabelledDocument]:
        self._warn_of_seen(documents)
        if self._steerer:
            yield from self._steerer.label(documents, self._ranked)
            return
        for finding in findings_in(documents, self._model, self._request):
            phrases = finding.phrases(self._model, self._request)
            kept = tuple(phrase for phrase in phrases if phrase.score >= self._min_score)
            yield LabelledDocument(finding.document, kept)

    def _ranked(self, documents: Sequence[Document], top_k: int, absent_k: int) -> list[Ranked]:
        # The tagger has scored this many in any case.
        wide = replace(self._request, top_k=max(top_k, MOST_CHOSEN), absent_k=absent_k)
        lists = []
        for finding in findings_in(documents, self._model, wide):
            found = LabelledDocument(finding.document, tuple(finding.phrases(self._model, wide)))
            decided = finding.phrases(self._model, self._request)
            lists.append(Ranked(found.present, found.absent, decided))
        return lists

    def _warn_of_seen(self, documents: list[Document]) -> None:
        seen = next((d for d in documents if fingerprint(d) in self._seen), None)
        if seen:
            message = (
                f"the model was trained on some of these documents, such as {seen.id[:60]!r}, and "
                f"scores on them overstate it. Evaluate on others: {self._folder / VALID_FILE}"
            )
            warnings.warn(message, KptkWarning, stacklevel=3)
            self._seen = frozenset()  # once is enough


def varied(
    loaded: SupervisedExtractor,
    top_k: int | None,
    absent_k: int | None,
    min_score: float,
    steering: Steering,
) -> SupervisedExtractor:
    """Another extractor on the same model. Not part of the public surface."""
    request = replace(loaded._request, top_k=top_k, absent_k=absent_k)
    return SupervisedExtractor(
        loaded._model, loaded._folder, request, min_score, steering, loaded._device
    )
