"""One system's predictions against the gold."""

from collections.abc import Sequence, Set
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError, SettingError, spelled
from keyphrase_toolkit.core.keyphrase import Prediction
from keyphrase_toolkit.evaluation.concepts import ConceptGold
from keyphrase_toolkit.evaluation.convention import Convention
from keyphrase_toolkit.evaluation.metrics import (
    ABSENT_CLASSES,
    KINDS,
    Gold,
    KeyedPhrase,
    Measurements,
    exact_measures,
    keyed_by,
    lists_by_kind,
    without_repeats,
)
from keyphrase_toolkit.evaluation.pairing import IdProblems, MappedPrediction, pair_predictions
from keyphrase_toolkit.evaluation.semantic import semantic_measures
from keyphrase_toolkit.evaluation.terms import TERMS, term_measures
from keyphrase_toolkit.index.embedding import load_embedder
from keyphrase_toolkit.text.languages import Language

_THRESHOLDS = (0.0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


@dataclass(frozen=True)
class Threshold:
    """What one minimum score keeps: percentages of all phrases, not means by document."""

    kind: str
    min_score: float
    precision: float
    recall: float
    coverage: float
    """The documents that keep a phrase of this kind."""
    phrases_per_document: float


@dataclass(frozen=True)
class Evaluation:
    """What `evaluate` returns. `evaluation["present F1@5"]` is one of `figures`, a percentage.

    >>> import keyphrase_toolkit as kptk
    >>> gold = [{"text": "Heat pumps warm a house.", "keyphrases": ["heat pump", "house"]}]
    >>> evaluation = kptk.evaluate([["heat pumps"]], gold)
    >>> evaluation.documents, evaluation["present P@M"]
    (1, 100.0)
    """

    figures: dict[str, float]
    convention: Convention
    documents: int
    """Those with gold keyphrases."""
    unlabelled: int
    """Those without, which are not scored."""
    documents_by_kind: dict[str, int]
    by_score: tuple[Threshold, ...]
    ids: IdProblems
    embedding_model: str | None

    def __getitem__(self, measure: str) -> float:
        return self.figures[measure]

    def to_dict(self) -> dict[str, Any]:
        """Return what `kptk evaluate --json` prints."""
        return {
            **describe_convention(self.convention),
            "documents": self.documents,
            "unlabelled": self.unlabelled,
            "documents_by_kind": self.documents_by_kind,
            "embedding_model": self.embedding_model,
            **self.figures,
            "by_score": list(map(asdict, self.by_score)),
            "ids": asdict(self.ids),
        }


def describe_convention(convention: Convention) -> dict[str, Any]:
    options = asdict(convention)
    return {"convention": options.pop("name"), "options": options}


class Evaluator:
    """Scores any number of systems against one gold, on the same documents in one order.

    `language` is one for all the documents, or one for each. With `term_ids`,
    a set for each document, it scores the terms of a `MappedPrediction` too.
    """

    def __init__(
        self,
        gold: Sequence[Document],
        convention: Convention,
        embedding_model: str | None,
        language: Language | Sequence[Language],
        term_ids: Sequence[Set[str]] = (),
    ) -> None:
        by_concept = convention.match == "concept"
        languages = [language] * len(gold) if isinstance(language, Language) else language
        if not (by_concept or all(each.spaced for each in languages)):
            convention = replace(convention, name=f"{convention.name}, by characters")
        self._documents = gold
        self._convention = convention
        self._embedding_model = embedding_model
        read = ConceptGold if by_concept else Gold
        golds = {row: read(d, languages[row]) for row, d in enumerate(gold) if d.keyphrases}
        self._golds = {row: gold for row, gold in golds.items() if gold.spellings}
        self._term_ids = {row: ids for row, ids in enumerate(term_ids) if ids}
        if not self._golds:
            raise CorpusError(
                "no document of the gold has keyphrases",
                f"Give {spelled('gold')} the labelled documents, and name their column with "
                f"{spelled('keyphrases_field')}",
            )

    def score(
        self, predictions: Sequence[Prediction], *, progress: bool
    ) -> tuple[Evaluation, Measurements]:
        paired, problems = pair_predictions(predictions, self._documents)
        golds = list(self._golds.values())
        phrases = [keyed_by(gold.key_of, paired[row].phrases) for row, gold in self._golds.items()]
        measured = Measurements(self._convention)
        lists = []
        for gold, ranked in zip(golds, phrases, strict=True):
            lists.append(lists_by_kind(gold, ranked, self._convention))
            measured.add(exact_measures(gold, lists[-1], self._convention))
        if self._embedding_model:
            embedder = load_embedder(self._embedding_model)
            measured.add(semantic_measures(golds, phrases, embedder, progress=progress))
        thresholds = [
            row
            for kind in ("present", "absent")
            for row in by_score(kind, [g.wanted[kind] for g in golds], [x[kind] for x in lists])
        ]
        kinds = [*KINDS, *ABSENT_CLASSES]
        if self._term_ids:
            thresholds += self._score_terms(paired, measured)
            kinds.append(TERMS)
        evaluation = Evaluation(
            figures={name: measured.figure(name) for name in sorted(measured.names(), key=_place)},
            convention=self._convention,
            documents=len(golds),
            unlabelled=len(self._documents) - len(golds),
            documents_by_kind={k: measured.count(f"{k} R@M") for k in kinds},
            by_score=tuple(thresholds),
            ids=problems,
            embedding_model=self._embedding_model,
        )
        return evaluation, measured

    def _score_terms(self, paired: Sequence[Prediction], measured: Measurements) -> list[Threshold]:
        lists = []
        for row, wanted in self._term_ids.items():
            prediction = paired[row]
            terms = prediction.terms if isinstance(prediction, MappedPrediction) else ()
            lists.append(without_repeats(keyed_by(str, terms)))
            measured.add(term_measures(wanted, lists[-1], self._convention))
        return by_score(TERMS, list(self._term_ids.values()), lists)


def find_measure(wanted: str, evaluation: Evaluation) -> str:
    """Return the name of the measure `wanted`, whatever the case and spacing."""
    names = {_plain(name): name for name in evaluation.figures}
    if _plain(wanted) not in names:
        raise SettingError(
            f"there is no measure {wanted!r} for this gold",
            'Use a name that `kptk evaluate --json` prints, such as "all F1@10"',
        )
    return names[_plain(wanted)]


def _plain(name: str) -> str:
    return "".join(name.lower().split())


def _place(name: str) -> int:
    groups = (*KINDS, *ABSENT_CLASSES, TERMS)
    return next((place for place, g in enumerate(groups) if name.startswith(g)), len(groups))


def by_score(
    kind: str, golds: Sequence[Set[str]], lists: Sequence[list[KeyedPhrase]]
) -> list[Threshold]:
    """Return a row for each threshold that keeps a phrase; none unless scores are 0 to 1."""
    rows = [
        (number, np.nan if phrase.score is None else phrase.score, phrase.key in gold)
        for number, (gold, ranked) in enumerate(zip(golds, lists, strict=True))
        for phrase in without_repeats(ranked)
    ]
    documents, scores, right = np.array(rows, dtype=float).reshape(-1, 3).T
    if not np.all((scores >= 0) & (scores <= 1)):
        return []
    wanted = sum(map(len, golds))
    return [
        Threshold(
            kind,
            threshold,
            precision=round(100 * float(right[kept].mean()), 2),
            recall=round(100 * float(right[kept].sum()) / max(wanted, 1), 2),
            coverage=round(100 * len(np.unique(documents[kept])) / len(golds), 2),
            phrases_per_document=round(int(kept.sum()) / len(golds), 2),
        )
        for threshold in _THRESHOLDS
        if (kept := scores >= threshold).any()
    ]
