"""Training a supervised model as one job, from its data to the scores that it reports."""

import json
import sys
import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import (
    KptkWarning,
    ModelError,
    SettingError,
    StorageError,
    spelled,
)
from keyphrase_toolkit.core.options import Folder, Options
from keyphrase_toolkit.core.printable import printable
from keyphrase_toolkit.core.settings import (
    NETWORKS,
    check_choice,
    check_positive,
    default_backbone,
    default_embedding_model,
)
from keyphrase_toolkit.corpus.columns import as_record
from keyphrase_toolkit.corpus.predictions import PredictionSource
from keyphrase_toolkit.corpus.reading import Source, read_corpus
from keyphrase_toolkit.corpus.vocabulary import VocabularySource, read_options
from keyphrase_toolkit.index.embedding import load_embedder
from keyphrase_toolkit.jobs import train_summary as summary
from keyphrase_toolkit.jobs import validation
from keyphrase_toolkit.jobs.silver import labels_by_row
from keyphrase_toolkit.ranking.steering.labels import PreferredLabels
from keyphrase_toolkit.runtime.pretrained import lasting_name
from keyphrase_toolkit.storage.atomic import replacing_file
from keyphrase_toolkit.storage.folder import check_destination
from keyphrase_toolkit.supervised.correction.learner import HeldOut, Learner
from keyphrase_toolkit.supervised.model import (
    MODEL_FORMAT,
    MODEL_PRESETS,
    TRAINING_FOLDER,
    VALID_FILE,
    SupervisedModel,
)
from keyphrase_toolkit.supervised.split import MOST_VALID, Split, split_documents
from keyphrase_toolkit.text.language import AUTO, check_language, check_same_language
from keyphrase_toolkit.text.languages import language_for
from keyphrase_toolkit.text.languages.detection import language_of_most
from keyphrase_toolkit.training.settings import SettingsSource

PARTS = (*NETWORKS, "ranker")
ENOUGH_FOR_NETWORKS = 800
"""With fewer labelled documents they add nothing to the ranker."""

# With fewer validation documents, cross-validation says more.
_ENOUGH_HELD_OUT = 100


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
    """Train a model into a folder, and return its `data`, `training`, `scores` and `uses`.

    It corrects the built-in model's ranker. The tagger and the generator are trained too with
    many documents, or with a `backbone` or `settings`.

    Args:
        documents, valid: Whatever `read_corpus` takes. With no `valid`, a tenth is held out,
            except for the ranker alone.
        out: The model's folder. The same call resumes a stopped run there, unless `restart`.
        silver: Predictions, as for `evaluate`, that stand in for the documents' keyphrases.
        init: A model to go on from. It gives the default `backbone`, `preset` and `language`.
        backbone: A Hugging Face encoder's name or folder.
        preset, device: As for `extract`.
        language: The model's one language; by default that of most documents.
        only: "ranker", "tagger" or "generator", to train one part.
        vocabulary, vocabulary_only: Map the labels to preferred terms, and drop the others.
        settings, seed: Hyperparameters, as a dictionary or a file, and the seed of all choices.
        max_minutes: Plan the run to take about this long at most.
        overwrite: Whether to replace a model that is at `out`, once training ends.
        baseline: Whether to score the unsupervised tier too, which needs a bank.
        progress: False prints nothing.

    Example::

        facts = kptk.train("labelled.csv", "model", only="ranker", preset="fast")
        print(facts["scores"]["supervised"]["present F1@5"])
    """
    language = (
        None if language is None or str(language).lower() == AUTO else check_language(language)
    )
    if max_minutes is not None:
        check_positive("max_minutes", max_minutes)
    if not isinstance(out, str | PathLike):
        raise SettingError(f"out is {type(out).__name__}", "Pass the path of the model's folder")
    out = Path(out)
    _check_free(out, overwrite)
    steering = read_options(vocabulary=vocabulary, vocabulary_only=vocabulary_only, device=device)
    name = None if backbone is None else lasting_name(backbone)
    labelled: Sequence[Document] = _labelled(documents, silver)
    start = _start(init, preset, language, name, labelled)
    labels = PreferredLabels(steering, language_for(start.language))
    labelled = labels.relabelled(labelled)
    is_asked = bool(
        backbone or settings or start.backbone or (out / TRAINING_FOLDER / "tagger").exists()
    )
    parts = _parts(only, start.preset, is_asked, labelled)
    networks, plan = [part for part in parts if part in NETWORKS], None
    if networks:  # this imports torch, which the fast preset does without
        from keyphrase_toolkit.supervised import training

        plan = training.plan_for(start.preset, only, settings, seed, start)
    split = split_documents(
        labelled,
        None if valid is None else labels.relabelled(list(read_corpus(valid))),
        most_valid=plan.tagger.valid_documents if plan else MOST_VALID,
        needs_present="tagger" in parts,
        may_hold_none=not networks,
        hold_out=networks != [] or only is None,
        seen_before=frozenset(start.seen.tolist()),
        language=language_for(start.language),
    )
    _tell(summary.data_lines(split.summary), progress)

    with ExitStack() as reservations:
        if plan:
            name = name or (
                start.backbone.name
                if start.backbone
                else default_backbone(start.preset, start.language)
            )
            run = training.Training(plan, start, name, out / TRAINING_FOLDER, device)
            reservations.enter_context(run.reserved())
            _check_free(out, overwrite)  # another run may have ended meanwhile
            try:
                minutes = None if max_minutes is None else float(max_minutes)
                start = run.train(split, minutes, restart=restart, progress=progress)
            except KeyboardInterrupt:
                _tell(["Stopped. The same command goes on from here."], progress)
                raise
        model, folds = start, []
        is_cross_validated = not networks and valid is None and len(split.valid) < _ENOUGH_HELD_OUT
        if "ranker" in parts and (not networks or _has_embedder(model, device)):
            model, folds = Learner(Options(device=device), model).fit(
                split.train, held_out=is_cross_validated
            )
        if not is_cross_validated:
            folds = [validation.held_out_of(model, split.valid, device)]
        model, scores = _validated(model, folds, split, baseline=baseline, progress=progress)
        model.save(out, overwrite=overwrite)
        _write_labelled(split.valid, out / VALID_FILE)
        if plan:
            run.discard_checkpoints()

    described, scored = model.description(), validation.documents_of(folds)
    parts = [part for part in parts if part != "ranker" or model.ranker]
    lines = summary.saved_lines(described, parts, out)
    lines += summary.score_lines(
        scores, model.uses, len(scored), None if is_cross_validated else out / VALID_FILE
    )
    if silver is not None and valid is None:
        lines.append("Their labels are silver, so the scores show agreement, and not quality.")
    if any(document.partial for document in scored):
        lines.append("Some are partial, and what they leave out is scored as wrong.")
    _tell(lines, progress)
    for message in summary.shortfalls(
        scores, model.uses, parts if only or is_asked or start.preset == "paper" else ()
    ):
        warnings.warn(message, KptkWarning, stacklevel=2)
    trained = {name: described[name]["training"] for name in networks if name in described}
    return {"data": split.summary, "training": trained, "scores": scores, "uses": model.uses}


def _start(
    init: Folder | None,
    preset: str | None,
    language: str | None,
    backbone: str | None,
    documents: Sequence[Document],
) -> SupervisedModel:
    """Return the model to go on from, which may have no parts yet."""
    preset = preset and check_choice("preset", preset, list(MODEL_PRESETS))
    if init is None:
        return SupervisedModel(preset or "default", language or language_of_most(documents))
    earlier = SupervisedModel.load(init)
    check_same_language(language, earlier.language, f"the model given to {spelled('init')}")
    for option, trained, asked in (
        (spelled("preset"), earlier.preset, preset),
        (spelled("backbone"), earlier.backbone and earlier.backbone.name, backbone),
    ):
        if asked and trained and asked != trained:
            raise SettingError(
                f"{option} is {asked!r}, but the model given to {spelled('init')} has {trained!r}",
                f"Leave out {option}, or {spelled('init')}",
            )
    return earlier


def _parts(
    only: str | None, preset: str, networks_asked: bool, documents: Sequence[Document]
) -> list[str]:
    """Return those to train. The fast preset has no networks, and the paper's no ranker."""
    possible = {"fast": ("ranker",), "paper": NETWORKS}.get(preset, PARTS)
    if only is None:
        complete = sum(bool(d.keyphrases) and not d.partial for d in documents)
        with_networks = networks_asked or complete >= ENOUGH_FOR_NETWORKS or preset == "paper"
        return list(possible if with_networks else ("ranker",))
    if (part := check_choice("part", only, PARTS)) not in possible:
        raise SettingError(
            f"the {preset} preset has no {part}",
            f"Leave out {spelled('only')}, or use {spelled('preset', 'default')}",
        )
    return [part]


def _has_embedder(model: SupervisedModel, device: str) -> bool:
    """A backbone in a folder trains offline, so the ranker's model may be out of reach."""
    try:
        load_embedder(default_embedding_model(model.language), device).embed_phrases(["test"])
    except ModelError as error:
        warnings.warn(f"no ranker is trained: {error.cause}.", KptkWarning, stacklevel=3)
        return False
    return True


def _validated(
    model: SupervisedModel,
    folds: Sequence[HeldOut],
    split: Split,
    *,
    baseline: bool,
    progress: bool,
) -> tuple[SupervisedModel, validation.Scores]:
    valid = validation.documents_of(folds)
    model = validation.with_joint_rescorers(model, folds) if valid else model
    scores = validation.trained_scores(model, folds, built_in=not baseline)
    if baseline and valid:
        scores |= validation.untrained_scores(model, valid, split.train, progress)
    return validation.best_of(model, scores, len(valid))


def _check_free(out: Path, overwrite: bool) -> None:
    if check_destination(out, MODEL_FORMAT) and not overwrite:
        remedy = f"Choose another folder, or replace it with {spelled('overwrite', True)}"
        raise StorageError(f"{out} already holds a model", remedy)


def _labelled(source: Source, silver: PredictionSource | None) -> list[Document]:
    documents = list(read_corpus(source))
    if silver is None:
        return documents
    remedy = "Give the same input that `kptk extract` labelled"
    labels = labels_by_row((document.id for document in documents), silver, "input's", remedy)
    return [
        replace(d, keyphrases=tuple(labels.get(row, ())), rejected=(), partial=False)
        for row, d in enumerate(documents)
    ]


def _write_labelled(documents: Sequence[Document], path: Path) -> None:
    if not documents:
        path.unlink(missing_ok=True)  # that of the model which this one replaces
        return
    with replacing_file(path) as file:
        file.writelines(f"{json.dumps(as_record(document).cells)}\n" for document in documents)


def _tell(lines: Sequence[str], show: bool) -> None:
    if show:
        print(*map(printable, lines), sep="\n", file=sys.stderr)
