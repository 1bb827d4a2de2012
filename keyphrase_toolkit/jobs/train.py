"""Training a supervised model as one job: its data, settings, checkpoints, saving and scores."""

import json
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import SettingError, StorageError, spelled
from keyphrase_toolkit.core.options import Folder
from keyphrase_toolkit.core.printable import printable
from keyphrase_toolkit.core.settings import (
    PRESETS,
    check_choice,
    check_positive,
    default_backbone,
)
from keyphrase_toolkit.corpus.predictions import PredictionSource
from keyphrase_toolkit.corpus.reading import Source, read_corpus
from keyphrase_toolkit.corpus.vocabulary import VocabularySource, read_options
from keyphrase_toolkit.jobs.silver import labels_by_row
from keyphrase_toolkit.jobs.training_report import (
    data_lines,
    saved_lines,
    score_lines,
    supervised_scores,
    unsupervised_scores,
)
from keyphrase_toolkit.ranking.steering.labels import PreferredLabels
from keyphrase_toolkit.runtime.device import choose_device
from keyphrase_toolkit.runtime.pretrained import lasting_name
from keyphrase_toolkit.storage.atomic import replacing_file
from keyphrase_toolkit.storage.folder import check_destination
from keyphrase_toolkit.supervised.model import (
    MODEL_FORMAT,
    TRAINING_FOLDER,
    VALID_FILE,
    SupervisedModel,
)
from keyphrase_toolkit.supervised.plan import plan_for
from keyphrase_toolkit.supervised.split import split_documents
from keyphrase_toolkit.supervised.training import first_encoders, teach
from keyphrase_toolkit.text.language import check_language, check_same_language
from keyphrase_toolkit.text.languages import language_for
from keyphrase_toolkit.training.checkpoints import Checkpoints
from keyphrase_toolkit.training.settings import SettingsSource


def train(
    documents: Source,
    out: Folder,
    *,
    valid: Source | None = None,
    silver: PredictionSource | None = None,
    init: Folder | None = None,
    backbone: Folder | None = None,
    preset: str | None = None,
    only: str | None = None,
    language: str | None = None,
    vocabulary: VocabularySource | None = None,
    vocabulary_only: bool = False,
    settings: SettingsSource | None = None,
    seed: int | None = None,
    max_minutes: float | None = None,
    device: str = "auto",
    restart: bool = False,
    overwrite: bool = False,
    baseline: bool = True,
    progress: bool = True,
) -> dict[str, Any]:
    """Train a model into the folder `out`, and return its `data`, `training` and `scores`.

    `documents` and `valid` are whatever `read_corpus` takes. `silver` is whatever `evaluate` takes
    as predictions, and stands in for the documents' own keyphrases. `only` is "tagger" or
    "generator". `language` defaults to that of `init`, or else English. `vocabulary` maps the
    labels to its preferred terms, and `vocabulary_only` drops the others. The same call resumes a
    stopped run. `baseline=False` does not score the unsupervised tier, and `progress=False` prints
    nothing.
    """
    language = None if language is None else check_language(language)
    if max_minutes is not None:
        check_positive("max_minutes", max_minutes)
    if not isinstance(out, str | PathLike):
        raise SettingError(f"out is {type(out).__name__}", "Pass the path of the model's folder")
    out, on_device = Path(out), choose_device(device)
    _check_free(out, overwrite)
    steering = read_options(vocabulary=vocabulary, vocabulary_only=vocabulary_only)
    earlier = None if init is None else SupervisedModel.load(init)
    preset = check_choice("preset", preset or (earlier.preset if earlier else "default"), PRESETS)
    plan = plan_for(preset, only, settings, seed, earlier)
    name = None if backbone is None else lasting_name(backbone)
    if earlier:
        _check_fits(earlier, preset, name)
        check_same_language(language, earlier.language, "the model given to --init")
    language = language or (earlier.language if earlier else "en")
    labels = PreferredLabels(steering, language_for(language))
    split = split_documents(
        labels.relabelled(_labelled(documents, silver)),
        None if valid is None else labels.relabelled(list(read_corpus(valid))),
        most_valid=plan.tagger.valid_documents,
        needs_present="tagger" in plan.networks,
        seen_before=frozenset(earlier.seen.tolist() if earlier else ()),
        language=language_for(language),
    )
    _tell(data_lines(split.summary), progress)
    if name is None:
        name = earlier.backbone.name if earlier else default_backbone(preset, language)
    start = first_encoders(plan, name, earlier)

    runs = {network: Checkpoints(out / TRAINING_FOLDER / network) for network in plan.networks}
    with ExitStack() as reservations:
        # One run at a time, whichever networks it trains; and another may have ended meanwhile.
        reservations.enter_context(Checkpoints(out / TRAINING_FOLDER).reserved())
        _check_free(out, overwrite)
        for checkpoints in runs.values():
            reservations.enter_context(checkpoints.reserved())
            if restart:
                checkpoints.discard()
        try:
            model, validated = teach(
                split,
                plan,
                *start,
                earlier,
                checkpoints=runs,
                device=on_device,
                max_minutes=None if max_minutes is None else float(max_minutes),
                progress=progress,
            )
        except KeyboardInterrupt:
            _tell(["Stopped. The same command goes on from here."], progress)
            raise
        model.save(out)
        _write_labelled(split.valid, out / VALID_FILE)
        for checkpoints in runs.values():
            checkpoints.discard()

    described = model.description()
    training = {name: described[name]["training"] for name in runs if name in described}
    _tell(saved_lines(described, plan.networks, out), progress)
    scores = {"supervised": supervised_scores(model, validated)}
    if baseline:
        scores |= unsupervised_scores(split, progress)
    facts = {"data": split.summary, "training": training, "scores": scores}
    _tell(
        score_lines(facts, out / VALID_FILE, against_silver=silver is not None and valid is None),
        progress,
    )
    return facts


def _check_free(out: Path, overwrite: bool) -> None:
    if check_destination(out, MODEL_FORMAT) and not overwrite:
        remedy = f"Choose another folder, or replace it with {spelled('overwrite', True)}"
        raise StorageError(f"{out} already holds a model", remedy)


def _check_fits(earlier: SupervisedModel, preset: str, backbone: str | None) -> None:
    for option, own, asked in (
        ("--preset", earlier.preset, preset),
        ("--backbone", earlier.backbone.name, backbone),
    ):
        if asked is not None and asked != own:
            raise SettingError(
                f"{option} is {asked!r}, but the model given to --init has {own!r}",
                f"Leave out {option}, or --init",
            )


def _labelled(source: Source, silver: PredictionSource | None) -> list[Document]:
    documents = list(read_corpus(source))
    if silver is None:
        return documents
    remedy = "Give the same input that `kptk extract` labelled"
    labels = labels_by_row((document.id for document in documents), silver, "input's", remedy)
    return [replace(d, keyphrases=tuple(labels.get(row, ()))) for row, d in enumerate(documents)]


def _write_labelled(documents: Sequence[Document], path: Path) -> None:
    with replacing_file(path) as file:
        for d in documents:
            line = {"id": d.id, "title": d.title, "text": d.text, "keyphrases": d.keyphrases}
            file.write(f"{json.dumps(line)}\n")


def _tell(lines: Sequence[str], show: bool) -> None:
    if show:
        print(*map(printable, lines), sep="\n", file=sys.stderr)
