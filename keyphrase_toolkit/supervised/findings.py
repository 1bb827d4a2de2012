"""What a model's parts find in documents, and the lists that are made of it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.supervised.absence import Absence, distinct
from keyphrase_toolkit.supervised.evidence import Evidence, absent_evidence, present_evidence
from keyphrase_toolkit.supervised.generator.drafts import Written, plain_list, written_in
from keyphrase_toolkit.supervised.generator.inputs import opening_of
from keyphrase_toolkit.supervised.memory import LabelMemory, Votes
from keyphrase_toolkit.supervised.model import SupervisedModel
from keyphrase_toolkit.supervised.rescoring import Rescorer
from keyphrase_toolkit.supervised.threshold import MOST_CHOSEN, chosen
from keyphrase_toolkit.supervised.wording import Wording
from keyphrase_toolkit.text.analysis import _terms_of as terms_of
from keyphrase_toolkit.text.languages import ENGLISH, Language, language_for

MOST_ABSENT = 10
"""When the model decides the number."""


@dataclass(frozen=True)
class Request:
    """Which parts to use, and how many phrases to give. None leaves the number to the model."""

    parts: Collection[str]
    ranked: bool = True
    beam: int = 1
    top_k: int | None = None
    absent_k: int | None = None

    @property
    def absent_rescorer(self) -> str:
        return "memory" if "generator" not in self.parts else "beam" if self.beam > 1 else "greedy"


class Finding:
    """One document's."""

    def __init__(self, document: Document, language: Language = ENGLISH) -> None:
        self.document, self.wording = document, Wording.of(document, language)
        self.tagged: list[Keyphrase] = []
        self.written: dict[int, list[Written]] = {}
        """By the beam's width."""
        self._votes: Votes | None = None

    @cached_property
    def absence(self) -> Absence:
        return Absence(self.document, self.wording)

    def present_evidence(self, memory: LabelMemory) -> Evidence:
        return present_evidence(self.tagged, memory, self._votes_in(memory))

    def absent_evidence(self, memory: LabelMemory, request: Request) -> Evidence:
        written = self.written[request.beam] if "generator" in request.parts else []
        return absent_evidence(written, memory, self._votes_in(memory), self.wording, self.absence)

    def phrases(self, model: SupervisedModel, request: Request) -> list[Keyphrase]:
        memory = model.memory if "memory" in request.parts else None
        return [*self._present(model, memory, request), *self._absent(model, memory, request)]

    def _present(
        self, model: SupervisedModel, memory: LabelMemory | None, request: Request
    ) -> list[Keyphrase]:
        if model.tagger is None or "tagger" not in request.parts:
            return []
        phrases, threshold = self.tagged, model.tagger.threshold if request.ranked else 0.0
        if memory:
            rescorer = model.rescorers["present"]
            phrases = rescorer.ranked(self.present_evidence(memory), len(phrases))
            threshold = rescorer.threshold
        return chosen(phrases, threshold) if request.top_k is None else phrases[: request.top_k]

    def _absent(
        self, model: SupervisedModel, memory: LabelMemory | None, request: Request
    ) -> list[Keyphrase]:
        if request.absent_k == 0:
            return []
        if memory is None:
            written = self.written[request.beam] if "generator" in request.parts else []
            return plain_list(written, request.absent_k)
        rescorer = model.rescorers[request.absent_rescorer]
        phrases = absent_list(rescorer, self.absent_evidence(memory, request), request.absent_k)
        return [p for p in phrases if request.absent_k or p.score >= rescorer.threshold]

    def _votes_in(self, memory: LabelMemory) -> Votes:
        self._votes = self._votes or memory.votes(self.wording)
        return self._votes


def absent_list(rescorer: Rescorer, evidence: Evidence, count: int | None) -> list[Keyphrase]:
    count = count or MOST_ABSENT
    return list(distinct(rescorer.ranked(evidence, 2 * count)))[:count]


def findings_in(
    documents: Sequence[Document],
    model: SupervisedModel,
    request: Request,
    beams: Sequence[int] = (),
) -> list[Finding]:
    """Runs the networks that the request needs: the generator with its beam, or each of `beams`."""
    language, tagger, generator = language_for(model.language), model.tagger, model.generator
    findings = [Finding(document, language) for document in documents]
    if tagger and "tagger" in request.parts and request.top_k != 0:
        count, wordings = max(request.top_k or 0, MOST_CHOSEN), [own.wording for own in findings]
        lists = tagger.phrases(wordings, count, ranked=request.ranked)
        for own, tagged in zip(findings, lists, strict=True):
            own.tagged = tagged
    if generator and "generator" in request.parts and request.absent_k != 0:
        splitter, beams = model.backbone.splitter, beams or [request.beam]
        openings = [opening_of(own.wording, splitter, generator.settings)[0] for own in findings]
        for own, by_beam in zip(findings, generator.drafts(openings, beams), strict=True):
            # Function words alone give no ground for a guess.
            has_words = any(terms_of(word.form, language) for word in own.wording.words)
            for beam, drafts in zip(beams, by_beam, strict=True):
                own.written[beam] = written_in(drafts * has_words, generator.lexicon, own.absence)
    return findings
