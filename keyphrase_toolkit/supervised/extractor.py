"""The supervised tier as an `Extractor`."""

import warnings
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any, Self

from keyphrase_toolkit.core.document import Document, fingerprint
from keyphrase_toolkit.core.errors import KptkWarning, SettingError, spelled
from keyphrase_toolkit.core.keyphrase import LabelledDocument
from keyphrase_toolkit.core.options import Folder, Options, takes_options
from keyphrase_toolkit.core.settings import PRESETS, check_choice, default_embedding_model
from keyphrase_toolkit.index.embedding import load_embedder
from keyphrase_toolkit.ranking.extractor import PipelineExtractor
from keyphrase_toolkit.supervised.built_in.pipelines import VERSION, built_in_pipelines
from keyphrase_toolkit.text.language import check_same_language
from keyphrase_toolkit.text.languages import language_for
from phrase_bank.extractor import UnsupervisedExtractor


class SupervisedExtractor(PipelineExtractor):
    """Labels documents as an indexer would: by the built-in model, or by one of your own.

    Args:
        model: The folder that `train` wrote. With none, the built-in model ranks the candidates of
            the unsupervised tier, and takes its `bank` and `preset`.
        **options: The options of `extract`. With no `top_k` or `absent_k`, the model decides how
            many phrases a document gets.

    >>> extractor = SupervisedExtractor(preset="fast", top_k=1)
    >>> extractor.extract("We study tidal turbines in an estuary.")[0].text
    'tidal turbines'

    Example::

        extractor = kptk.SupervisedExtractor("model", top_k=3)
        print(extractor.extract("The heat pump failed."))
    """

    @takes_options
    def __init__(self, model: Folder | None = None, **options: Any) -> None:
        chosen = Options.of(model=model, **{"mode": "supervised"} | options)
        self._seen: set[int] = set()
        if model is None:
            self._open_built_in(chosen)
        else:
            self._open_trained(model, chosen)

    def _open_built_in(self, options: Options) -> None:
        given: dict[str, Any] = options.given() | {"mode": "unsupervised"}
        base = UnsupervisedExtractor(**given)
        pipelines = built_in_pipelines(base.preset, base.language) or base.pipelines
        self._info = {"preset": base.preset, "language": base.language.code, "built_in": VERSION}
        super().__init__(options, base.preset, pipelines, base.language, base.embedder, *base.parts)

    def _open_trained(self, model: Folder, options: Options) -> None:
        # These import torch, which the built-in model does without.
        from keyphrase_toolkit.runtime.device import choose_device, use_onednn
        from keyphrase_toolkit.supervised.model import MODEL_PRESETS, VALID_FILE, SupervisedModel
        from keyphrase_toolkit.supervised.pipelines import pipelines_of

        device = choose_device(options.device)
        trained = SupervisedModel.load(model)
        check_same_language(options.language, trained.language, f"the model {model}")
        preset = check_choice("preset", options.preset or trained.preset, PRESETS)
        if preset not in MODEL_PRESETS[trained.preset].serves:
            raise SettingError(
                f"{model} was trained with the {trained.preset} preset, "
                f"and cannot serve the {preset} one",
                f"Leave out {spelled('preset')}, or train a model with {spelled('preset', preset)}",
            )
        parts = trained.parts_for(preset, options.generator, options.memory, int(options.beam))
        if not (parts.tagger or parts.generator or parts.memory):
            raise SettingError(
                f"{model} has no tagger, and its other parts are switched off",
                f"Leave out {spelled('generator', False)}",
            )
        for network in [part.network for part in (trained.tagger, trained.generator) if part]:
            use_onednn(network.to(device).encoder)
        self._info = trained.description()
        self._valid_file, self._seen = Path(model) / VALID_FILE, set(trained.seen.tolist())
        embedder = load_embedder(default_embedding_model(trained.language), options.device)
        pipelines, language = pipelines_of(parts, trained.rescorers), language_for(trained.language)
        super().__init__(options, preset, pipelines, language, embedder, parts)

    @classmethod
    @takes_options
    def load(cls, path: Folder, **options: Any) -> Self:
        """Open the folder that `train` wrote, as `SupervisedExtractor(path, **options)` does."""
        return cls(path, **options)

    def info(self) -> dict[str, Any]:
        """Return the manifest's preset, backbone, and each part's settings and training."""
        return deepcopy(self._info)

    def label_batch(self, documents: Sequence[Document]) -> list[LabelledDocument]:
        if seen := next((d for d in documents if fingerprint(d) in self._seen), None):
            message = (
                f"the model was trained on some of these documents, such as {seen.id[:60]!r}, and "
                f"scores on them overstate it. Evaluate on others: {self._valid_file}"
            )
            warnings.warn(message, KptkWarning, stacklevel=3)
            self._seen.clear()  # once is enough
        return super().label_batch(documents)
