"""Fitting a user's ranker to labelled documents, at once or again as more are labelled."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from math import ceil
from typing import NamedTuple, TypeVar

import numpy as np

from keyphrase_toolkit.core.document import Document, fingerprint
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.ranking.extractor import PipelineExtractor
from keyphrase_toolkit.ranking.pipeline import Pipeline
from keyphrase_toolkit.runtime.garbage import collector_paused
from keyphrase_toolkit.runtime.progress import LABELLING_BATCH, document_batches
from keyphrase_toolkit.supervised.built_in.compression import compressed
from keyphrase_toolkit.supervised.built_in.model import BuiltInModel
from keyphrase_toolkit.supervised.built_in.ranker import side_by_side
from keyphrase_toolkit.supervised.correction.labels import Rows, label_counts, label_rates
from keyphrase_toolkit.supervised.correction.ranker import UserRanker, log_odds_of
from keyphrase_toolkit.supervised.correction.regression import Correction, Examples, Priors
from keyphrase_toolkit.supervised.correction.spelling import Spelling
from keyphrase_toolkit.supervised.extractor import extractor_of
from keyphrase_toolkit.supervised.memory import LabelMemory
from keyphrase_toolkit.supervised.model import SupervisedModel
from keyphrase_toolkit.supervised.sources import ModelParts
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.languages import ENGLISH, language_for

T = TypeVar("T")

FOLDS = 5
# More documents than these hardly move the correction. The memory holds them all.
_MOST_FITTED, _ENOUGH_HELD_OUT, _MOST_SPELLED = 3000, 600, 300

# Chosen on the train and valid splits of five sets.
_ANY_LANGUAGE = dict.fromkeys(
    ("built_in_log_odds", "places", "word_statistics", "word_classes", "log_completeness"), 0.2
)
PRESENT = Priors(_ANY_LANGUAGE | {"relatedness": 0.5})
PRESENT_IN_ENGLISH = Priors(_ANY_LANGUAGE | {"centrality": 0.2, "word_vectors": 0.25})
_OF_ABSENT = (
    *("built_in_log_odds", "log_suggested", "is_label", "log_label_documents", "log_label_votes"),
    *("log_voters", "nearest_voter", "often_absent", "single", "word_matches"),
    *("lift", "label_similarity", "proven_similarity"),
)
ABSENT = Priors(dict.fromkeys(_OF_ABSENT, 0.2), head=0.1, word=0.1, given=0.0)


class HeldOut(NamedTuple):
    """Documents, and a model that was not trained on them."""

    model: SupervisedModel
    batches: list[Batch]


class Learner:
    """It starts from the `model` of the options, or else from the built-in one."""

    def __init__(self, options: Options, start: SupervisedModel | None = None) -> None:
        if start is None and options.model is not None:
            start = SupervisedModel.load(options.model)
        self._options = options
        self._start = start or SupervisedModel(
            options.preset or "default", options.language or "en"
        )
        self._language = language_for(self._start.language)
        self._ranker = self._start.ranker or UserRanker.untrained(
            BuiltInModel.shipped(self._start.preset, self._language)
        )
        self._priors = {"present": PRESENT_IN_ENGLISH if self._language is ENGLISH else PRESENT}
        self._priors["absent"] = ABSENT
        self._widths: dict[str, list[int]] = {}
        self._present: dict[int, Rows] = {}

    def extractor(self, documents: Sequence[Document]) -> PipelineExtractor:
        """Return one that has learned from these. Only new documents' candidates are computed."""
        model = self.fit(documents, held_out=False)[0] if documents else self._start
        if not model.parts:
            model = replace(model, ranker=self._ranker)
        return extractor_of(model, self._options)

    @collector_paused()
    def fit(
        self, documents: Sequence[Document], *, held_out: bool = True
    ) -> tuple[SupervisedModel, list[HeldOut]]:
        """Return the model and, with `held_out`, the folds of its cross-validation."""
        fitted = documents[:_MOST_FITTED]
        folds = [fitted[n::FOLDS] for n in range(min(FOLDS, len(fitted)))]
        reader = extractor_of(
            replace(self._start, ranker=self._ranker), Options(device=self._options.device)
        )
        batches = [list(map(reader.batch, document_batches(f, LABELLING_BATCH))) for f in folds]
        analyses = [[a for batch in fold for a in batch.analyses] for fold in batches]
        present = [self._present_rows(fold) for fold in batches]
        ranker = self._with_smaller_suggester(list(chain(*analyses)))

        # A document's absent candidates come from a memory that does not hold it.
        scored = range(min(len(folds), ceil(_ENOUGH_HELD_OUT / len(folds[0]))))
        rest = documents[_MOST_FITTED:]
        scored = scored if len(folds) > 1 else range(0)
        memories = [self._memory([*chain(*_without(analyses, n)), *rest]) for n in scored]
        absent = [self._absent_rows(ranker, memories[n], batches[n]) for n in scored]

        pairs = [pair for rows in chain(*present) for pair in rows.spellings()]
        spelling = Spelling.of(pairs[:_MOST_SPELLED], self._language) if pairs else ranker.spelling

        def model(without: int | None, memory: LabelMemory) -> SupervisedModel:
            known = list(chain(*_without(analyses, without)))
            corrected = replace(
                ranker,
                present=ranker.present + self._fit("present", _without(present, without), known),
                absent=ranker.absent + self._fit("absent", _without(absent, without), []),
                rates=ranker.rates | label_rates(known),
                spelling=spelling,
                documents=ranker.documents + len(documents),
            )
            return replace(self._start, ranker=corrected, memory=memory, uses={})

        seen = np.union1d(self._start.seen, np.array(list(map(fingerprint, documents)), np.uint64))
        whole = replace(model(None, self._memory([*chain(*analyses), *rest])), seen=seen)
        return whole, [HeldOut(model(n, memories[n]), batches[n]) for n in scored if held_out]

    def _with_smaller_suggester(self, analyses: Sequence[Analysis]) -> UserRanker:
        """Beside a network, its size does not matter."""
        built_in = self._ranker.built_in
        if self._start.ranker or self._start.backbone or not built_in.suggester:
            return self._ranker
        smaller = compressed(built_in.suggester, analyses)
        return replace(self._ranker, built_in=replace(built_in, suggester=smaller))

    def _memory(self, documents: Sequence[Analysis | Document]) -> LabelMemory:
        """Return a memory of the documents, unless the model that it goes on from has more."""
        earlier = self._start.memory
        if earlier and earlier.description()["documents"] > len(documents):
            return earlier
        return LabelMemory.build(documents, self._language, progress=False)

    def _present_rows(self, batches: Sequence[Batch]) -> list[Rows]:
        pipeline = self._ranker.pipelines(self._start.preset, memory=False).present
        for batch in batches:
            new = [a for a in batch.analyses if fingerprint(a.document) not in self._present]
            if new:
                part = batch if len(new) == len(batch) else batch.changed(analyses=new, cache={})
                for rows in self._rows("present", pipeline, part):
                    self._present[fingerprint(rows.analysis.document)] = rows
        return [
            known._replace(analysis=analysis)  # its labels may have changed
            for batch in batches
            for analysis in batch.analyses
            if (known := self._present.get(fingerprint(analysis.document)))
        ]

    def _absent_rows(
        self, ranker: UserRanker, memory: LabelMemory, batches: Sequence[Batch]
    ) -> list[Rows]:
        pipeline, parts = (
            ranker.pipelines(self._start.preset).absent,
            ModelParts(None, None, memory),
        )
        views = (batch.changed(parts, ranker.built_in.suggester) for batch in batches)
        return [rows for batch in views for rows in self._rows("absent", pipeline, batch)]

    def _rows(self, kind: str, pipeline: Pipeline, batch: Batch) -> Iterator[Rows]:
        table = pipeline.candidates(batch)
        if not len(table):
            return
        offset = log_odds_of(pipeline.scorer, table)
        features = [table.get(name) for name in self._priors[kind].features]
        self._widths[kind] = [column[0].size for column in features]
        columns = side_by_side(features), offset, table["key"], table["text"], table["concept"]
        for analysis, rows in zip(batch.analyses, table.by_document(), strict=True):
            yield Rows(analysis, *(column[rows] for column in columns))

    def _fit(self, kind: str, folds: Sequence[list[Rows]], known: list[Analysis]) -> Correction:
        parts = [rows for rows in chain(*folds) if len(rows.keys)]
        if not parts:
            return Correction.none()
        given = label_counts(known)
        examples = Examples.joined(rows.examples(given) for rows in parts)
        return Correction.fit(examples, self._priors[kind], self._widths[kind], given)


def _without(folds: Sequence[list[T]], number: int | None) -> list[list[T]]:
    return [fold for n, fold in enumerate(folds) if n != number]
