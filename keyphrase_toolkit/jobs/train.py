"""Training a supervised model as one job, from its data to the scores that it reports."""

import json
import sys
import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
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
from keyphrase_toolkit.core.packages import missing_packages_named
from keyphrase_toolkit.core.printable import printable
from keyphrase_toolkit.core.settings import (
    NETWORKS,
    check_choice,
    check_positive,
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
from keyphrase_toolkit.jobs.train_subjects import SubjectTraining, records_of
from keyphrase_toolkit.ranking.steering.labels import PreferredLabels
from keyphrase_toolkit.runtime.pretrained import lasting_name
from keyphrase_toolkit.storage.atomic import replacing_file
from keyphrase_toolkit.storage.folder import check_destination
from keyphrase_toolkit.supervised.correction.learner import HeldOut, Learner
from keyphrase_toolkit.supervised.model import (
    MODEL_FORMAT,
    MODEL_PRESETS,
    RANKER,
    TRAINING_FOLDER,
    VALID_FILE,
    SupervisedModel,
)
from keyphrase_toolkit.supervised.split import MOST_VALID, Split, split_documents
from keyphrase_toolkit.text.language import AUTO, check_language, check_same_language
from keyphrase_toolkit.text.languages import language_for
from keyphrase_toolkit.text.languages.detection import language_of_most
from keyphrase_toolkit.training.settings import SettingsSource

PARTS = (*NETWORKS, RANKER)
ENOUGH_FOR_NETWORKS = 800
"""With fewer labelled documents they add nothing to the ranker."""

# With fewer validation documents, cross-validation says more.
_ENOUGH_HELD_OUT = 100


@missing_packages_named()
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
        vocabulary, vocabulary_only: Learn to give its terms as subjects. With a network, or if
            most labels are no terms, map the labels to preferred terms, and drop the others.
        settings, seed: Hyperparameters, as a dictionary or a file, and the seed of all choices.
        max_minutes: Plan the run to take about this long at most.
        overwrite: Whether to replace a model that is at `out`, once training ends.
        baseline: Whether to score the unsupervised tier too, which needs a bank.
        progress: False prints nothing.

    Example::

        facts = kptk.train("labelled.csv", "model", only="ranker", preset="fast")
        print(facts["scores"]["supervised"]["present F1@5"])
    """
    if max_minutes is not None:
        check_positive("max_minutes", max_minutes)
    if not isinstance(out, str | PathLike):
        raise SettingError(f"out is {type(out).__name__}", "Pass the path of the model's folder")
    out = Path(out)
    _check_free(out, overwrite)
    steering = read_options(vocabulary=vocabulary, vocabulary_only=vocabulary_only, device=device)
    backbone = None if backbone is None else lasting_name(backbone)
    records = records_of(documents)
    labelled: Sequence[Document] = _labelled([record.document for record in records], silver)
    model = _start(init, preset, language, backbone, labelled)
    if model.subjects and vocabulary is None:
        steering = replace(steering, vocabulary=model.subjects.vocabulary)
    labels = PreferredLabels(steering, language_for(model.language))
    is_begun = (out / TRAINING_FOLDER / "tagger" / "checkpoint").exists()
    is_asked = bool(backbone or settings or is_begun or model.backbone or model.preset == "paper")
    if steering.vocabulary and only in (None, RANKER) and not is_asked:
        job = SubjectTraining(
            map(as_record, labelled) if silver else records, labels, model, steering
        )
        if job.is_wanted:
            split = job.split(valid, hold_out=only is None)
            _tell(job.data_lines(split), progress)
            model = job.train(split, seed or 0, progress=progress)
            _save(model, split, out, overwrite)
            facts = job.facts(model, split, baseline=baseline)
            _tell(job.saved_lines(model, facts, out), progress)
            return facts

    model, labelled = replace(model, subjects=None), labels.relabelled(labelled)
    parts, plan = _parts(only, model.preset, is_asked, labelled), None
    if parts != [RANKER]:  # this imports torch, which the fast preset does without
        from keyphrase_toolkit.supervised.training import plan_for, trained_networks

        resumed = None if restart else out / TRAINING_FOLDER
        plan = plan_for(model.preset, only, settings, seed, model, resumed)
    split = split_documents(
        labelled,
        None if valid is None else labels.relabelled(list(read_corpus(valid))),
        most_valid=plan.tagger.valid_documents if plan else MOST_VALID,
        needs_present="tagger" in parts,
        may_hold_none=not plan,
        hold_out=bool(plan) or only is None,
        seen_before=frozenset(model.seen.tolist()),
        language=language_for(model.language),
    )
    _tell(summary.data_lines(split.summary), progress)

    folds: list[HeldOut] = []
    is_cross_validated = not plan and valid is None and len(split.valid) < _ENOUGH_HELD_OUT
    with ExitStack() as stack:
        if plan:
            run = trained_networks(
                *(split, plan, model, backbone, out / TRAINING_FOLDER),
                on_reserved=partial(_check_free, out, overwrite),  # another run may have ended
                device=device,
                max_minutes=max_minutes and float(max_minutes),
                restart=restart,
                progress=progress,
            )
            model = stack.enter_context(run)
        if RANKER in parts and (not plan or _has_embedder(model, device)):
            start = model if only else replace(model, memory=None)
            learner = Learner(Options(device=device), start)
            model, folds = learner.fit(split.train, held_out=is_cross_validated)
        if not is_cross_validated:
            folds = [validation.held_out_of(model, split.valid, device)]
        model, scores = validation.validated(model, folds, split.train, baseline, progress)
        _save(model, split, out, overwrite)

    described, scored = model.description(), validation.documents_of(folds)
    valid_file = None if is_cross_validated else out / VALID_FILE
    _tell(summary.saved_lines(described, parts, out), progress)
    is_silver = silver is not None and valid is None
    _tell(summary.score_lines(scores, model.uses, scored, valid_file, is_silver), progress)
    for message in summary.shortfalls(scores, model.uses, parts if only or is_asked else ()):
        warnings.warn(message, KptkWarning, stacklevel=2)
    trained = {n: described[n]["training"] for n in NETWORKS if n in parts and n in described}
    return {"data": split.summary, "training": trained, "scores": scores, "uses": model.uses}


def _start(
    init: Folder | None,
    preset: str | None,
    language: str | None,
    backbone: str | None,
    documents: Sequence[Document],
) -> SupervisedModel:
    """Return the model to go on from, which may have no parts yet."""
    language = None if str(language).lower() == AUTO else language and check_language(language)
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
    possible = {"fast": (RANKER,), "paper": NETWORKS}.get(preset, PARTS)
    if only is None:
        complete = sum(bool(d.keyphrases) and not d.partial for d in documents)
        with_networks = networks_asked or complete >= ENOUGH_FOR_NETWORKS
        return list(possible if with_networks else (RANKER,))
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


def _check_free(out: Path, overwrite: bool) -> None:
    if check_destination(out, MODEL_FORMAT) and not overwrite:
        remedy = f"Choose another folder, or replace it with {spelled('overwrite', True)}"
        raise StorageError(f"{out} already holds a model", remedy)


def _labelled(documents: list[Document], silver: PredictionSource | None) -> list[Document]:
    if silver is None:
        return documents
    remedy = "Give the same input that `kptk extract` labelled"
    labels = labels_by_row((document.id for document in documents), silver, "input's", remedy)
    return [
        replace(d, keyphrases=tuple(labels.get(row, ())), rejected=(), partial=False)
        for row, d in enumerate(documents)
    ]


def _save(model: SupervisedModel, split: Split, out: Path, overwrite: bool) -> None:
    model.save(out, overwrite=overwrite)
    documents, path = split.valid, out / VALID_FILE
    if not documents:
        path.unlink(missing_ok=True)  # that of the model which this one replaces
        return
    with replacing_file(path) as file:
        file.writelines(f"{json.dumps(as_record(document).cells)}\n" for document in documents)


def _tell(lines: Sequence[str], show: bool) -> None:
    if show:
        print(*map(printable, lines), sep="\n", file=sys.stderr)
