"""The model under review: its suggestions, fitting it again, and saving it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from keyphrase_toolkit.api.extractors import make_extractor
from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.core.settings import DEFAULT_TOP_K
from keyphrase_toolkit.jobs.train import train
from keyphrase_toolkit.ranking.extractor import PipelineExtractor
from keyphrase_toolkit.ranking.steering.labels import PreferredLabels
from keyphrase_toolkit.reviewing.labels import Judgement
from keyphrase_toolkit.supervised.correction.learner import Learner
from keyphrase_toolkit.supervised.model import SupervisedModel
from keyphrase_toolkit.supervised.subjects.training import train_subjects
from keyphrase_toolkit.text.languages import language_for

# A fit takes longer as the labels grow, and one more document changes it less.
_ALWAYS_FITTED, _GROWTH = 50, 1.1


class SubjectLearner:
    """What `Learner` is to free phrases, for the terms of a vocabulary."""

    def __init__(self, options: Options, start: SupervisedModel) -> None:
        self._options, self._start = options, start
        self._language = language_for(start.language)
        self._labels = PreferredLabels(options, self._language)

    def extractor(self, documents: Sequence[Document]) -> PipelineExtractor:
        start, options = self._start, self._options
        indexed = [
            replace(d, keyphrases=self._ids(d.keyphrases), rejected=self._ids(d.rejected))
            for d in documents
        ]
        if not any(document.keyphrases for document in indexed):
            return make_extractor(options)
        model = train_subjects(
            indexed, options, self._language, start.preset, start.subjects, seed=0, progress=False
        )
        return model.extractor(options, start.preset)

    def _ids(self, names: Sequence[str]) -> tuple[str, ...]:
        return tuple(term.id for term in map(self._labels.term_for, names) if term)


class Student:
    def __init__(self, options: Options) -> None:
        self._options = options
        start = (
            SupervisedModel.load(options.model)
            if options.model
            else SupervisedModel(options.preset or "default", options.language or "en")
        )
        held = start.subjects.vocabulary if start.subjects else None
        self.vocabulary = options.vocabulary or held
        self._learner = (
            SubjectLearner(
                replace(options, vocabulary=self.vocabulary, subjects=DEFAULT_TOP_K), start
            )
            if self.vocabulary
            else Learner(replace(options, top_k=DEFAULT_TOP_K), start)
        )
        self._learned: list[Document] = []
        self.extractor = self._learner.extractor([])

    def learn(self, judgements: Sequence[Judgement]) -> None:
        documents = self._documents(judgements)
        known = len(self._learned)
        can_wait = _ALWAYS_FITTED <= known <= len(documents) < _GROWTH * known
        if not can_wait and documents != self._learned:
            self.extractor, self._learned = self._learner.extractor(documents), documents

    def suggest(self, document: Document) -> tuple[Keyphrase, ...]:
        return self.extractor.label_batch([document])[0].keyphrases

    def save(self, judgements: Sequence[Judgement], out: Path) -> int:
        """Train as `kptk train --only ranker` does. Returns the number of documents."""
        options = self._options
        if not any(judgement.accepted for judgement in judgements):
            raise CorpusError("there is nothing to learn from yet", "Accept or add a phrase first")
        documents = self._documents(judgements)
        train(
            documents,
            out,
            only="ranker",
            init=options.model,
            preset=options.preset,
            language=options.language,
            vocabulary=self.vocabulary,
            vocabulary_only=bool(self.vocabulary),
            device=options.device,
            overwrite=True,
            baseline=False,
            progress=False,
        )
        return len(documents)

    def _documents(self, judgements: Sequence[Judgement]) -> list[Document]:
        return [j.labelled(term_ids=bool(self.vocabulary)) for j in judgements if j.teaches]
