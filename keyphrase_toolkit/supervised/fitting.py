"""What is fitted on the validation documents, once the networks are trained."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.evaluation.metrics import Gold
from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.ranking.pipeline import Pipeline
from keyphrase_toolkit.runtime.progress import LABELLING_BATCH, document_batches, progress_bar
from keyphrase_toolkit.supervised.model import SupervisedModel
from keyphrase_toolkit.supervised.pipelines import pipelines_of
from keyphrase_toolkit.supervised.rescoring import PRIORS, Rescorer
from keyphrase_toolkit.supervised.sources import ModelParts
from keyphrase_toolkit.supervised.threshold import best_threshold

# The paper's. Its rescorer serves every width but 1.
_BEAM = 5


def fitted(model: SupervisedModel, valid: Sequence[Document], *, progress: bool) -> SupervisedModel:
    """Return the model with its networks' thresholds and rescorers."""
    parts, batches = model.parts_for(model.preset), []
    beams = [replace(parts, beam=beam) for beam in (1, _BEAM)] if parts.generator else []
    with progress_bar("Validating", "documents", len(valid), show=progress) as bar:
        for documents in document_batches(valid, LABELLING_BATCH):
            batches.append(model.batch(documents, parts))
            for wider in beams if parts.memory else []:  # the networks run now, under the bar
                pipelines_of(wider, {}).absent.candidates(batches[-1].changed(wider))
            pipelines_of(parts, {}).present.candidates(batches[-1])
            bar.update(len(documents))
    golds = [Gold(document, batches[0].language) for document in valid]

    tagger, rescorers = model.tagger, {}
    if tagger:
        alone = replace(parts, memory=None)
        lists = _lists(pipelines_of(alone, {}).present, batches, alone)
        tuned = best_threshold(golds, lists, () if parts.ranker else [0.0])
        training = {**tagger.training, "valid_f1": tuned.f1}
        tagger = replace(tagger, threshold=tuned.threshold, training=training)
    if parts.memory:
        for used in (replace(parts, generator=None), *beams):
            rescorers[used.absent_rescorer] = fitted_rescorer("absent", used, batches, golds)
        if tagger:
            rescorers["present"] = fitted_rescorer("present", parts, batches, golds)
    return replace(model, tagger=tagger, rescorers=rescorers)


def fitted_rescorer(
    kind: str,
    parts: ModelParts,
    batches: Sequence[Batch],
    golds: Sequence[Gold],
    priors: Mapping[str, Mapping[str, float]] = PRIORS,
) -> Rescorer:
    """Fit it on documents that neither the networks nor the memory have seen."""
    pipeline: Pipeline = getattr(pipelines_of(parts, {}), kind)
    runs = [(pipeline, batch.changed(parts)) for batch in batches]
    return rescorer_for(kind, runs, golds, priors[kind])


def rescorer_for(
    name: str,
    runs: Sequence[tuple[Pipeline, Batch]],
    golds: Sequence[Gold],
    priors: Mapping[str, float],
) -> Rescorer:
    """Fit a rescorer, whose name ends in its kind, to what each pipeline finds in its batch."""
    kind, right, remaining = name.split()[-1], [], iter(golds)
    tables = [pipeline.candidates(batch) for pipeline, batch in runs]
    for table in tables:
        batch_golds = [next(remaining) for _ in table.batch.analyses]
        if len(table):
            phrases = zip(map(batch_golds.__getitem__, table.owners), table["text"], strict=True)
            right += [gold.key_of(text) in gold.wanted[kind] for gold, text in phrases]
    rescorer = Rescorer.fit(list(filter(len, tables)), right, name, priors)
    lists = [
        found
        for (pipeline, _), t in zip(runs, tables, strict=True)
        for found in pipeline.selected(
            t.with_columns(score=rescorer.scorer(t)) if len(t) else t, pipeline.count
        )
    ]
    tuned = best_threshold(golds, lists, kind=kind)
    # With no right absent phrase to go by, it gives only those that are likelier right than wrong.
    return replace(rescorer, threshold=tuned.threshold if tuned.f1 or kind == "present" else 0.5)


def _lists(
    pipeline: Pipeline, batches: Sequence[Batch], parts: ModelParts
) -> list[list[Keyphrase]]:
    return [
        found
        for batch in batches
        for found in pipeline.phrases(batch.changed(parts), pipeline.count)
    ]
