"""The supervised tier as an `Extractor`."""

import warnings
from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any, Self

from keyphrase_toolkit.core.document import Document, fingerprint
from keyphrase_toolkit.core.errors import KptkWarning, SettingError, spelled
from keyphrase_toolkit.core.keyphrase import LabelledDocument
from keyphrase_toolkit.core.options import Folder, Options, takes_options
from keyphrase_toolkit.core.settings import check_choice, default_embedding_model
from keyphrase_toolkit.index.embedding import load_embedder
from keyphrase_toolkit.ranking.extractor import PipelineExtractor
from keyphrase_toolkit.ranking.pipeline import Pipelines
from keyphrase_toolkit.supervised.built_in.model import VERSION, BuiltInModel
from keyphrase_toolkit.supervised.model import MODEL_PRESETS, VALID_FILE, SupervisedModel
from keyphrase_toolkit.text.language import check_same_language
from keyphrase_toolkit.text.languages import Language, language_for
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
            opened = built_in_extractor(chosen)
            self._info = {
                "preset": opened.preset,
                "language": opened.language.code,
                "built_in": VERSION,
            }
        else:
            trained = SupervisedModel.load(model)
            opened, self._info = extractor_of(trained, chosen), trained.description()
            self._valid_file, self._seen = Path(model) / VALID_FILE, set(trained.seen.tolist())
        vars(self).update(vars(opened))

    @classmethod
    @takes_options
    def load(cls, path: Folder, **options: Any) -> Self:
        """Open the folder that `train` wrote, as `SupervisedExtractor(path, **options)` does."""
        return cls(path, **options)

    def info(self) -> dict[str, Any]:
        """Return the manifest's preset, and each part's settings and training."""
        return deepcopy(self._info)

    def label_batch(self, documents: Sequence[Document]) -> list[LabelledDocument]:
        if seen := next((d for d in documents if fingerprint(d) in self._seen), None):
            message = (
                f"the model was trained on some of these documents, such as {seen.id[:60]!r}, and "
                "scores on them overstate it. Evaluate on others"
                + (f": {self._valid_file}" if self._valid_file.exists() else ".")
            )
            warnings.warn(message, KptkWarning, stacklevel=3)
            self._seen.clear()  # once is enough
        return super().label_batch(documents)


def built_in_extractor(options: Options) -> PipelineExtractor:
    given: dict[str, Any] = options.given() | {"mode": "unsupervised"}
    base = UnsupervisedExtractor(**given)
    pipelines_for = partial(_built_in_pipelines, base.preset)
    return PipelineExtractor(
        options,
        base.preset,
        pipelines_for(base.language) or base.pipelines,
        base.language,
        base.embedder,
        *base.parts,
        readers=base.readers,
        pipelines_for=pipelines_for,
    )


def _built_in_pipelines(preset: str, language: Language) -> Pipelines | None:
    """Return None, with a warning, where the model has nothing to add."""
    if (built_in := BuiltInModel.shipped(preset, language)).rankers:
        return built_in.pipelines(preset)
    message = (
        f"the built-in model is not known to help in {language.name}, so the unsupervised tier "
        "labels it. `kptk train` learns from your own labels in any language."
    )
    warnings.warn(message, KptkWarning, stacklevel=4)
    return None


def extractor_of(model: SupervisedModel, options: Options) -> PipelineExtractor:
    name = f"the model {options.model}"
    check_same_language(options.language, model.language, name)
    preset = check_choice("preset", options.preset or model.preset, list(MODEL_PRESETS))
    serves = MODEL_PRESETS[model.preset].serves if model.backbone else (model.preset,)
    serves = model.subjects.presets if model.subjects else serves
    if preset not in serves:
        raise SettingError(
            f"{name} was trained with the {model.preset} preset, and cannot serve the {preset} one",
            f"Leave out {spelled('preset')}, or train a model with {spelled('preset', preset)}",
        )
    if model.subjects:
        return model.subjects.extractor(options, preset)
    parts = model.parts_for(preset, options.generator, options.memory, int(options.beam))
    if model.backbone and not (parts.tagger or parts.generator or parts.memory):
        raise SettingError(
            f"{name} has no tagger, and its other parts are switched off",
            f"Leave out {spelled('generator', False)}",
        )
    for part in model.networks:
        from keyphrase_toolkit.runtime.device import choose_device, use_onednn

        use_onednn(part.network.to(choose_device(options.device)).encoder)
    pipelines, language = model.pipelines(parts), language_for(model.language)
    if not model.ranker:
        embedder = load_embedder(default_embedding_model(model.language), options.device)
        return PipelineExtractor(options, preset, pipelines, language, embedder, parts)
    base = UnsupervisedExtractor(
        preset=model.preset, language=model.language, device=options.device
    )
    others = (*base.parts, model.ranker.built_in.suggester)
    return PipelineExtractor(options, preset, pipelines, language, base.embedder, parts, *others)
