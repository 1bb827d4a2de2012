"""Training a subject model as one job, from a catalogue's records to the scores that it reports."""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from keyphrase_toolkit.core.document import Document, fingerprint
from keyphrase_toolkit.core.errors import CorpusError, KptkWarning, spelled
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.core.settings import DEFAULT_TOP_K
from keyphrase_toolkit.corpus.columns import Record
from keyphrase_toolkit.corpus.reading import Corpus, Source, read_corpus
from keyphrase_toolkit.jobs.evaluate import evaluate
from keyphrase_toolkit.jobs.term_ids import bare_ids, id_cells
from keyphrase_toolkit.jobs.train_summary import data_lines
from keyphrase_toolkit.jobs.validation import MEASURES, SAVED
from keyphrase_toolkit.ranking.extractor import PipelineExtractor
from keyphrase_toolkit.ranking.steering.labels import PreferredLabels
from keyphrase_toolkit.ranking.steering.terms import unqualified
from keyphrase_toolkit.supervised.extractor import extractor_of
from keyphrase_toolkit.supervised.model import UNSUPERVISED, VALID_FILE, SupervisedModel
from keyphrase_toolkit.supervised.split import MOST_VALID, Split, split_documents
from keyphrase_toolkit.supervised.subjects.training import train_subjects
from keyphrase_toolkit.text.languages import language_for
from phrase_bank.extractor import UnsupervisedExtractor

_MOST_HELD_OUT = 500
_TERM_MEASURES = ("terms F1@5", "terms nDCG@5", "terms R@10")
_SHOWN = 3


def records_of(source: Source) -> list[Record]:
    return list((source if isinstance(source, Corpus) else read_corpus(source)).records())


class SubjectTraining:
    """`start` gives the preset and the language, and its records if it is a subject model."""

    def __init__(
        self,
        records: Iterable[Record],
        labels: PreferredLabels,
        start: SupervisedModel,
        options: Options,
    ) -> None:
        self._labels, self._start, self._options = labels, start, options
        self._unknown: Counter[str] = Counter()
        self._seen = frozenset(start.seen.tolist() if start.subjects else ())
        self._documents = list(map(self._with_term_ids, records))

    @property
    def is_wanted(self) -> bool:
        """Records whose keywords are mostly no terms are there to teach free phrases."""
        known = sum(len(document.keyphrases) for document in self._documents)
        is_settled = self._options.vocabulary_only or bool(self._start.subjects)
        return known > 0 and (is_settled or known >= self._unknown.total())

    def split(self, valid: Source | None, *, hold_out: bool) -> Split:
        return split_documents(
            self._documents,
            None if valid is None else map(self._with_term_ids, records_of(valid)),
            most_valid=_MOST_HELD_OUT if valid is None else MOST_VALID,
            needs_present=False,
            may_hold_none=True,
            hold_out=hold_out,
            seen_before=self._seen,
            language=language_for(self._start.language),
        )

    def train(self, split: Split, seed: int, *, progress: bool) -> SupervisedModel:
        start, earlier = self._start, self._start.subjects
        new = [d for d in split.train if fingerprint(d) not in self._seen]
        if len(split.train) - len(new) == len(self._seen):  # all of its records are here again
            new, earlier = split.train, None
        if not new:
            raise CorpusError(
                f"the model given to {spelled('init')} has all these records already",
                f"Give others, or leave out {spelled('init')}",
            )
        subjects = train_subjects(
            new, self._options, split.language, start.preset, earlier, seed=seed, progress=progress
        )
        seen = np.array(sorted(self._seen.union(map(fingerprint, new))), np.uint64)
        return SupervisedModel(start.preset, start.language, seen=seen, subjects=subjects)

    def facts(self, model: SupervisedModel, split: Split, *, baseline: bool) -> dict[str, Any]:
        extractors = {SAVED: extractor_of(model, self._options)}
        if baseline and split.valid:
            given: dict[str, Any] = {"preset": model.preset, "language": model.language}
            extractors[UNSUPERVISED] = UnsupervisedExtractor(**self._options.given() | given)
        part = model.description()["subjects"]
        counts = {name: part[name] for name in ("present_phrases", "absent_phrases")}
        scores = {name: self._scores(each, split.valid) for name, each in extractors.items()}
        return {"data": split.summary | counts, "training": {}, "scores": scores, "uses": {}}

    def data_lines(self, split: Split) -> list[str]:
        documents, _, *skipped = data_lines(split.summary)
        if self._unknown:
            examples = ", ".join(repr(text[:60]) for text, _ in self._unknown.most_common(_SHOWN))
            skipped.append(
                f"Not in the vocabulary: {self._unknown.total():,} subjects, such as {examples}."
            )
        return [documents, *skipped]

    @staticmethod
    def saved_lines(model: SupervisedModel, facts: Mapping[str, Any], out: Path) -> list[str]:
        part, scores = model.description()["subjects"], facts["scores"]
        lines = [
            f"Saved {out}, with its vocabulary of {part['terms']:,} terms.",
            f"  The records have {part['terms_in_use']:,} of them. Others are found by name.",
        ]
        if measures := [m for m in _TERM_MEASURES if m in scores[SAVED]]:
            valid = facts["data"]["valid_documents"]
            rows = {n: "".join(f"{row[m]:15.1f}" for m in measures) for n, row in scores.items()}
            lines += [
                f"Validation scores, on the {valid:,} in {out / VALID_FILE}:",
                " " * 14 + "".join(f"{measure:>15}" for measure in measures),
                *(f"  {name:12}{row}" for name, row in rows.items()),
            ]
        return lines

    def _with_term_ids(self, record: Record) -> Document:
        """Ids in a column such as `subjects` count before labels, which two terms may share."""
        document, term_for = record.document, self._labels.term_for
        terms = [term for id in id_cells(record) if (term := term_for("", id))]
        covered = {name for term in terms for name in (term.label, unqualified(term.label))}
        for text in bare_ids(document.keyphrases):
            if text not in covered and (term := term_for(text)):
                terms.append(term)
            elif text not in covered and not covered:
                self._unknown[text] += 1
        rejected = (term.id for term in map(term_for, document.rejected) if term)
        ids = tuple(dict.fromkeys(term.id for term in terms))
        return replace(document, keyphrases=ids, rejected=tuple(rejected))

    def _scores(self, extractor: PipelineExtractor, valid: Sequence[Document]) -> dict[str, float]:
        if not valid:
            return {}
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", KptkWarning)  # of the baseline's limits, and languages
            results = extractor.changed(subjects=DEFAULT_TOP_K).label(valid, progress=False)
            figures = evaluate(
                [result.keyphrases for result in results],
                valid,
                vocabulary=self._options.vocabulary,
                language=self._start.language,
                progress=False,
            ).figures
        return {m: figures[m] for m in (*_TERM_MEASURES, *MEASURES) if m in figures}
