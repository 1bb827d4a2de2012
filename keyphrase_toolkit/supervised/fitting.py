"""What is fitted on the validation documents, once the networks are trained."""

from collections.abc import Sequence
from dataclasses import replace

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.runtime.progress import document_batches, progress_bar
from keyphrase_toolkit.supervised.findings import Finding, Request, absent_list, findings_in
from keyphrase_toolkit.supervised.memory import LabelMemory
from keyphrase_toolkit.supervised.model import SupervisedModel
from keyphrase_toolkit.supervised.rescoring import Rescorer
from keyphrase_toolkit.supervised.threshold import MOST_CHOSEN, best_threshold

_BATCH = 64
# The paper's. Its rescorer serves every width but 1.
_BEAM = 5


def fitted(
    model: SupervisedModel, valid: Sequence[Document], *, progress: bool
) -> tuple[SupervisedModel, list[Finding]]:
    """The model with its thresholds and rescorers, and what it found in each document."""
    request, memory = Request(model.parts, ranked=model.preset != "paper"), model.memory
    findings: list[Finding] = []
    with progress_bar("Validating", "documents", len(valid), show=progress) as bar:
        for batch in document_batches(valid, _BATCH):
            findings += findings_in(batch, model, request, (1, _BEAM) if memory else (1,))
            bar.update(len(batch))

    tagger, rescorers = model.tagger, {}
    if tagger:
        golds, lists = [own.absence.gold for own in findings], [own.tagged for own in findings]
        tuned = best_threshold(golds, lists, () if request.ranked else [0.0])
        training = {**tagger.training, "valid_f1": tuned.f1}
        tagger = replace(tagger, threshold=tuned.threshold, training=training)
    if memory:
        requests = [Request(["memory"])]
        requests += [request, replace(request, beam=_BEAM)] if model.generator else []
        rescorers = {own.absent_rescorer: _for_absent(findings, memory, own) for own in requests}
        if tagger:
            rescorers["present"] = _for_present(findings, memory)
    return replace(model, tagger=tagger, rescorers=rescorers), findings


def _for_present(findings: Sequence[Finding], memory: LabelMemory) -> Rescorer:
    golds = [own.absence.gold for own in findings]
    evidence = [own.present_evidence(memory) for own in findings]
    rescorer = Rescorer.fit(evidence, golds, "present")
    lists = [rescorer.ranked(own, MOST_CHOSEN) for own in evidence]
    return replace(rescorer, threshold=best_threshold(golds, lists).threshold)


def _for_absent(findings: Sequence[Finding], memory: LabelMemory, request: Request) -> Rescorer:
    golds = [own.absence.gold for own in findings]
    evidence = [own.absent_evidence(memory, request) for own in findings]
    rescorer = Rescorer.fit(evidence, golds, "absent")
    lists = [absent_list(rescorer, own, None) for own in evidence]
    tuned = best_threshold(golds, lists, kind="absent")
    # With no right phrase to go by, it gives only those that are likelier right than wrong.
    return replace(rescorer, threshold=tuned.threshold if tuned.f1 else 0.5)
