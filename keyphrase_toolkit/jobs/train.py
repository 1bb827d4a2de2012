"""Training a supervised model as one job, from its data to the scores that it reports."""

import json
import sys
import warnings
from collections.abc import Mapping, Sequence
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
from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.core.options import Folder
from keyphrase_toolkit.core.printable import printable
from keyphrase_toolkit.core.settings import (
    DEFAULT_TOP_K,
    PRESETS,
    check_choice,
    check_positive,
    default_backbone,
)
from keyphrase_toolkit.corpus.predictions import PredictionSource
from keyphrase_toolkit.corpus.reading import Source, read_corpus
from keyphrase_toolkit.corpus.vocabulary import VocabularySource, read_options
from keyphrase_toolkit.jobs.evaluate import evaluate
from keyphrase_toolkit.jobs.silver import labels_by_row
from keyphrase_toolkit.ranking.batch import Batch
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
from keyphrase_toolkit.supervised.pipelines import pipelines_of
from keyphrase_toolkit.supervised.split import Split, split_documents
from keyphrase_toolkit.supervised.training import first_encoders, plan_for, train_model
from keyphrase_toolkit.text.language import check_language, check_same_language
from keyphrase_toolkit.text.languages import language_for
from keyphrase_toolkit.training.checkpoints import Checkpoints
from keyphrase_toolkit.training.settings import SettingsSource

# With fewer validation documents, differences of several points are chance.
_FEW = 100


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
    """Train a model into a folder, and return its `data`, `training` and `scores`.

    Args:
        documents, valid: Whatever `read_corpus` takes. With no `valid`, a tenth is held out.
        out: The model's folder. The same call resumes a stopped run there, unless `restart`.
        silver: Predictions, as for `evaluate`, that stand in for the documents' keyphrases.
        init: A model to go on from. It gives the default `backbone`, `preset` and `language`.
        backbone: A Hugging Face encoder's name or folder.
        preset, language, device: As for `extract`.
        only: "tagger" or "generator", to train one network.
        vocabulary, vocabulary_only: Map the labels to preferred terms, and drop the others.
        settings, seed: Hyperparameters, as a dictionary or a file, and the seed of all choices.
        max_minutes: Plan the run to take about this long at most.
        overwrite: Whether to replace a model that is at `out`, once training ends.
        baseline: Whether to score the unsupervised tier too.
        progress: False prints nothing.

    Example::

        facts = kptk.train("labelled.csv", "model", settings={"max_steps": 2}, baseline=False)
        print(facts["scores"]["supervised"]["present F1@5"])
    """
    language = None if language is None else check_language(language)
    if max_minutes is not None:
        check_positive("max_minutes", max_minutes)
    if not isinstance(out, str | PathLike):
        raise SettingError(f"out is {type(out).__name__}", "Pass the path of the model's folder")
    out, on_device = Path(out), choose_device(device)
    if check_destination(out, MODEL_FORMAT) and not overwrite:
        raise StorageError(
            f"{out} already holds a model",
            f"Choose another folder, or replace it with {spelled('overwrite', True)}",
        )
    steering = read_options(vocabulary=vocabulary, vocabulary_only=vocabulary_only)
    earlier = None if init is None else SupervisedModel.load(init)
    preset = check_choice("preset", preset or (earlier.preset if earlier else "default"), PRESETS)
    plan = plan_for(preset, only, settings, seed, earlier)
    name = None if backbone is None else lasting_name(backbone)
    if earlier:
        _check_fits(earlier, preset, name)
        check_same_language(language, earlier.language, f"the model given to {spelled('init')}")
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
        for checkpoints in runs.values():
            reservations.enter_context(checkpoints.reserved())
            if restart:
                checkpoints.discard()
        try:
            model, validated = train_model(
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


def _check_fits(earlier: SupervisedModel, preset: str, backbone: str | None) -> None:
    for option, trained, asked in (
        (spelled("preset"), earlier.preset, preset),
        (spelled("backbone"), earlier.backbone.name, backbone),
    ):
        if asked is not None and asked != trained:
            raise SettingError(
                f"{option} is {asked!r}, but the model given to {spelled('init')} has {trained!r}",
                f"Leave out {option}, or {spelled('init')}",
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


def data_lines(summary: Mapping[str, Any]) -> list[str]:
    phrases = summary["present_phrases"] + summary["absent_phrases"]
    present = summary["present_phrases"] / phrases
    origin = "held out" if summary["held_out"] else "given"
    return [
        f"Documents: {summary['documents']:,} to train on, and {summary['valid_documents']:,} "
        f"{origin} for validation.",
        f"Keyphrases: {phrases / summary['documents']:.1f} a document; {present:.0%} present in "
        f"the text and {1 - present:.0%} absent.",
        *(f"Skipped: {count:,} {reason}." for reason, count in summary["skipped"].items()),
    ]


def saved_lines(model: Mapping[str, Any], networks: Sequence[str], out: Path) -> list[str]:
    lines = [f"Saved {out}."]
    for network in networks:
        if network not in model:
            lines.append(f"  {network}: none, as no document has an absent phrase for it to learn.")
            continue
        training = model[network]["training"]
        lines.append(
            f"  {network}: step {training['best_step']:,} of {training['steps']:,} "
            f"({training['epochs']:g} epochs on {training['documents']:,} documents)."
        )
    if memory := model.get("memory"):
        lines.append(f"  memory: {memory['labels']:,} labels of {memory['documents']:,} documents.")
    return lines


def score_lines(facts: Mapping[str, Any], valid: Path, *, against_silver: bool) -> list[str]:
    data, measures = facts["data"], facts["scores"]["supervised"]
    lines = [
        f"Validation scores, on the {data['valid_documents']:,} in {valid}:",
        " " * 14 + "".join(f"{measure:>15}" for measure in measures),
        *(
            f"  {tier:12}" + "".join(f"{scores[measure]:15.1f}" for measure in measures)
            for tier, scores in facts["scores"].items()
        ),
        f"Scores at 5 and 10 are with {spelled('top_k', DEFAULT_TOP_K)} and "
        f"{spelled('absent_k', DEFAULT_TOP_K)}. These documents also tuned the model, which "
        "favours it a little.",
    ]
    if against_silver:
        lines.append("Their labels are silver, so the scores show agreement, and not quality.")
    elif data["valid_documents"] < _FEW:
        lines.append("They are few, so a difference of several points may be chance.")
    return lines


MEASURES = ("present F1@5", "present F1@10", "present F1@M", "absent R@10", "absent F1@M")

# The unsupervised tier's bank learns from this many of the training texts, and the validation
# ones. More would add minutes, and well under a point.
_BANK_DOCUMENTS = 2000


def supervised_scores(model: SupervisedModel, batches: Sequence[Batch]) -> dict[str, float]:
    """Score the validation documents, on the kinds of phrase that the model gives."""
    pipelines = pipelines_of(model.parts_for(model.preset), model.rescorers)
    valid = [analysis.document for batch in batches for analysis in batch.analyses]
    at_m, at_k = (
        _scores(
            [found for b in batches for found in pipelines.phrases(b, k, k)], valid, model.language
        )
        for k in (None, DEFAULT_TOP_K)
    )
    gives = {"present": model.tagger, "absent": model.generator or model.memory}
    return {
        measure: at_m[measure] if measure.endswith("M") else at_k[measure]
        for measure in at_m
        if gives[measure.split()[0]]
    }


def unsupervised_scores(split: Split, progress: bool) -> dict[str, dict[str, float]]:
    from keyphrase_toolkit.api.labelling import label
    from phrase_bank.bank import PhraseBank

    texts = split.valid + split.train[:_BANK_DOCUMENTS]
    language = split.language.code
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", KptkWarning)  # the split has counted other languages
            bank = PhraseBank.build(texts, language=language, embed_rare=False, progress=progress)
            results = list(label(split.valid, bank=bank, absent_k=DEFAULT_TOP_K, progress=progress))
    except ModelError as error:  # the model is saved, and a backbone in a folder needs no network
        message = f"the unsupervised tier is not scored: {error.cause}."
        warnings.warn(message, KptkWarning, stacklevel=3)
        return {}
    return {
        "unsupervised": _scores([result.keyphrases for result in results], split.valid, language)
    }


def _scores(
    lists: Sequence[Sequence[Keyphrase]], gold: Sequence[Document], language: str
) -> dict[str, float]:
    """Return the measures, less those of a kind that no document has."""
    figures = evaluate(lists, gold, language=language, progress=False).figures
    return {measure: figures[measure] for measure in MEASURES if measure in figures}
