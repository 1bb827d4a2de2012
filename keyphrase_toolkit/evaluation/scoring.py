"""One system's predictions against the gold."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError, SettingError
from keyphrase_toolkit.core.keyphrase import Prediction
from keyphrase_toolkit.evaluation.convention import Convention
from keyphrase_toolkit.evaluation.measurements import Measurements
from keyphrase_toolkit.evaluation.metrics import (
    ABSENT_CLASSES,
    KINDS,
    Gold,
    exact_measures,
    keyed,
    lists_by_kind,
)
from keyphrase_toolkit.evaluation.pairing import IdProblems, pair
from keyphrase_toolkit.evaluation.semantic import semantic_measures
from keyphrase_toolkit.evaluation.thresholds import Threshold, by_score
from keyphrase_toolkit.index.embedding import load_embedder
from keyphrase_toolkit.text.languages import Language


@dataclass(frozen=True)
class Evaluation:
    """`figures` are percentages by name, also reached as `evaluation["present F1@5"]`."""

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
        """What `kptk evaluate --json` prints."""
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
    """Holds the gold, so that several systems are scored on the same documents in one order."""

    def __init__(
        self,
        gold: Sequence[Document],
        convention: Convention,
        embedding_model: str | None,
        language: Language,
    ) -> None:
        if not language.spaced:
            convention = replace(convention, name=f"{convention.name}, by characters")
        self._language = language
        self._documents = gold
        self._convention = convention
        self._embedding_model = embedding_model
        golds = {row: Gold(d, language) for row, d in enumerate(gold) if d.keyphrases}
        self._golds = {row: gold for row, gold in golds.items() if gold.spellings}
        if not self._golds:
            raise CorpusError(
                "no document of the gold has keyphrases",
                "Give --gold the labelled documents, and name their column with --keyphrases-field",
            )

    def score(
        self, predictions: Sequence[Prediction], *, progress: bool
    ) -> tuple[Evaluation, Measurements]:
        paired, problems = pair(predictions, self._documents)
        golds = list(self._golds.values())
        guesses = [keyed(paired[row], self._language) for row in self._golds]
        measured = Measurements(self._convention)
        lists = []
        for gold, ranked in zip(golds, guesses, strict=True):
            lists.append(lists_by_kind(gold, ranked, self._convention))
            measured.add(exact_measures(gold, lists[-1], self._convention))
        if self._embedding_model:
            embedder = load_embedder(self._embedding_model)
            measured.add(semantic_measures(golds, guesses, embedder, progress=progress))
        evaluation = Evaluation(
            figures={name: measured.figure(name) for name in sorted(measured.names(), key=_place)},
            convention=self._convention,
            documents=len(golds),
            unlabelled=len(self._documents) - len(golds),
            documents_by_kind={k: measured.count(f"{k} R@M") for k in KINDS + ABSENT_CLASSES},
            by_score=tuple(
                row
                for kind in ("present", "absent")
                for row in by_score(kind, golds, [by_kind[kind] for by_kind in lists])
            ),
            ids=problems,
            embedding_model=self._embedding_model,
        )
        return evaluation, measured


def find_measure(wanted: str, evaluation: Evaluation) -> str:
    """The measure's own name, whatever the case and spacing of `wanted`."""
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
    groups = (*KINDS, *ABSENT_CLASSES)
    return next((place for place, g in enumerate(groups) if name.startswith(g)), len(groups))
