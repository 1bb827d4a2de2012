"""Scoring a model's parts and the untrained tiers on held-out documents, and keeping the best."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import KptkWarning, ModelError
from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.core.settings import DEFAULT_TOP_K
from keyphrase_toolkit.evaluation.metrics import Gold
from keyphrase_toolkit.jobs.evaluate import evaluate
from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.ranking.pipeline import Pipeline, Pipelines
from keyphrase_toolkit.runtime.garbage import collector_paused
from keyphrase_toolkit.runtime.progress import LABELLING_BATCH, document_batches
from keyphrase_toolkit.supervised.built_in.model import BuiltInModel
from keyphrase_toolkit.supervised.correction.learner import HeldOut
from keyphrase_toolkit.supervised.extractor import extractor_of
from keyphrase_toolkit.supervised.fitting import rescorer_for
from keyphrase_toolkit.supervised.model import (
    ALTERNATIVES,
    BUILT_IN,
    JOINT,
    NETWORKS,
    UNSUPERVISED,
    SupervisedModel,
)
from keyphrase_toolkit.supervised.rescoring import PRIORS
from keyphrase_toolkit.text.languages import language_for
from phrase_bank.bank import PhraseBank
from phrase_bank.extractor import UnsupervisedExtractor

Scores = dict[str, dict[str, float]]
"""Each system's measures."""
Run = tuple[Pipelines, Batch]

MEASURES = ("present F1@5", "present F1@10", "present F1@M", "absent R@10", "absent F1@M")
SAVED = "supervised"
UNTRAINED = (BUILT_IN, UNSUPERVISED)

# Between two rankings, one document's scores differ by about this much by chance.
_SPREAD = {"present": 12, "absent": 15}
# The untrained tiers' bank learns from this many of the training texts, and the validation ones.
# More would add minutes, and well under a point.
_BANK_DOCUMENTS = 2000


def held_out_of(model: SupervisedModel, valid: Sequence[Document], device: str) -> HeldOut:
    extractor = extractor_of(model, Options(device=device))
    return HeldOut(model, list(map(extractor.batch, document_batches(valid, LABELLING_BATCH))))


def documents_of(folds: Sequence[HeldOut]) -> list[Document]:
    return [a.document for fold in folds for batch in fold.batches for a in batch.analyses]


@collector_paused()
def validated(
    model: SupervisedModel,
    folds: Sequence[HeldOut],
    train: Sequence[Document],
    baseline: bool,
    progress: bool,
) -> tuple[SupervisedModel, Scores]:
    """Return the model set to use what did best, and the table of scores."""
    valid = documents_of(folds)
    model = _with_joint_rescorers(model, folds) if valid else model
    scores = _trained_scores(model, folds, built_in=not baseline)
    if baseline and valid:
        scores |= _untrained_scores(model, valid, train, progress)
    return best_of(model, scores, len(valid))


def _with_joint_rescorers(model: SupervisedModel, folds: Sequence[HeldOut]) -> SupervisedModel:
    """Weigh the networks against the ranker, on documents that none of them has seen."""
    golds = [Gold(document, language_for(model.language)) for document in documents_of(folds)]
    rescorers = dict(model.rescorers)
    for kind, network in (("present", model.tagger), ("absent", model.generator)):
        if network and model.ranker:
            name, runs = f"joint {kind}", _runs(folds, model)[JOINT]
            pairs = [(getattr(pipelines, kind), batch) for pipelines, batch in runs]
            rescorers[name] = rescorer_for(name, pairs, golds, PRIORS[name])
    return replace(model, rescorers=rescorers)


def _trained_scores(model: SupervisedModel, folds: Sequence[HeldOut], *, built_in: bool) -> Scores:
    """Score each way in which the model can rank, on the kinds of phrase that it gives."""
    gives = {"present": model.tagger, "absent": model.generator or model.memory}
    scores = {}
    for name, runs in _runs(folds, model).items():
        if name not in UNTRAINED or (built_in and name == BUILT_IN):
            scores[name] = {
                measure: figure
                for measure, figure in _scores(runs, model.language).items()
                if name != NETWORKS or gives[measure.split()[0]]
            }
    return scores


def _untrained_scores(
    model: SupervisedModel, valid: Sequence[Document], train: Sequence[Document], progress: bool
) -> Scores:
    """Score the built-in model and the unsupervised tier as `kptk extract` would run them."""
    preset = "fast" if model.preset == "fast" else "default"
    texts = list(dict.fromkeys([*valid, *train[:_BANK_DOCUMENTS]]))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", KptkWarning)  # the split has counted other languages
            bank = PhraseBank.build(
                texts, preset=preset, language=model.language, embed_rare=False, progress=progress
            )
    except ModelError as error:  # a backbone in a folder needs no network
        message = f"the unsupervised tier is not scored: {error.cause}."
        warnings.warn(message, KptkWarning, stacklevel=3)
        return {}
    extractor = UnsupervisedExtractor(bank)
    built_in = BuiltInModel.shipped(preset, extractor.language)
    batches = list(map(extractor.batch, document_batches(valid, LABELLING_BATCH)))
    systems = {BUILT_IN: built_in.pipelines(preset)} if built_in.rankers else {}
    return {
        name: _scores([(pipelines, batch) for batch in batches], model.language)
        for name, pipelines in (systems | {UNSUPERVISED: extractor.pipelines}).items()
    }


def best_of(
    model: SupervisedModel, scores: Scores, documents: int
) -> tuple[SupervisedModel, Scores]:
    """Keep the first alternative that is within chance of the best, and add its scores."""
    uses: dict[str, str] = {}
    saved: dict[str, float] = {}
    for kind in Pipelines._fields:
        offered = [n for n in ALTERNATIVES if n in scores and (model.ranker or n == NETWORKS)]
        if kind == "absent":  # theirs need the bank and the whole suggester, which a model lacks
            offered = [name for name in offered if name not in UNTRAINED]
        means = {n: mean for n in offered if (mean := mean_of(scores[n], kind)) is not None}
        if means:
            least = max(means.values()) - _SPREAD[kind] / documents**0.5
            uses[kind] = next(name for name, mean in means.items() if mean >= least)
            saved |= {m: figure for m, figure in scores[uses[kind]].items() if m.startswith(kind)}
    others = scores if model.ranker else {n: scores[n] for n in UNTRAINED if n in scores}
    return replace(model, uses=uses if model.ranker else {}), {SAVED: saved, **others}


def mean_of(figures: Mapping[str, float], kind: str) -> float | None:
    """Return the one figure by which systems are compared on a kind of phrase."""
    of_kind = [figure for measure, figure in figures.items() if measure.startswith(kind)]
    return fmean(of_kind) if of_kind else None


def _runs(folds: Sequence[HeldOut], model: SupervisedModel) -> dict[str, list[Run]]:
    runs: dict[str, list[Run]] = {}
    for fold in folds:
        trained = replace(fold.model, rescorers=model.rescorers)
        parts = trained.parts_for(trained.preset)
        suggester = trained.ranker and trained.ranker.built_in.suggester
        for name, pipelines in trained.alternatives(parts).items():
            batches = (batch.changed(parts, suggester) for batch in fold.batches)
            runs.setdefault(name, []).extend((pipelines, batch) for batch in batches)
    return runs


def _scores(runs: Sequence[Run], language: str) -> dict[str, float]:
    """Return the measures, less those of a kind that no document has."""
    gold = [analysis.document for _, batch in runs for analysis in batch.analyses]
    if not any(document.keyphrases for document in gold):
        return {}
    decided: list[list[Keyphrase]] = []
    filled: list[list[Keyphrase]] = []
    for (present, absent), batch in runs:
        kinds = zip(_both_lengths(present, batch), _both_lengths(absent, batch), strict=True)
        for lists, (first, second) in zip((decided, filled), kinds, strict=True):
            lists += map(list.__add__, first, second)
    at_m, at_k = (
        evaluate(lists, gold, language=language, progress=False).figures
        for lists in (decided, filled)
    )
    return {m: at_m[m] if m.endswith("M") else at_k[m] for m in MEASURES if m in at_m}


def _both_lengths(pipeline: Pipeline, batch: Batch) -> list[list[list[Keyphrase]]]:
    """Return the lists whose length the pipeline decides, and those of ten."""
    table = pipeline.scored(batch, max(pipeline.count, DEFAULT_TOP_K))
    return [pipeline.selected(table, count) for count in (None, DEFAULT_TOP_K)]
