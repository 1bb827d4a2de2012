"""A user's ranker: its pipelines, and how it is stored."""

import json
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
from scipy.special import expit, logit

from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.ranking.candidates import Candidates, feature, owners_of
from keyphrase_toolkit.ranking.pipeline import Pipeline, Pipelines, source
from keyphrase_toolkit.ranking.selection import Scorer, Shortlist, Size, Step, Where, merge
from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder
from keyphrase_toolkit.supervised.built_in.model import BuiltInModel
from keyphrase_toolkit.supervised.correction.regression import Correction
from keyphrase_toolkit.supervised.correction.spelling import Spelling
from keyphrase_toolkit.supervised.features import absent_as_labelled
from keyphrase_toolkit.supervised.rescoring import PRIORS, Rescorer
from keyphrase_toolkit.supervised.sources import MEMORY, NO_NOUN_PHRASE, memory_of

KINDS = ("present", "absent")

_LEAST_CHANCE = 1e-4
_MEMORY_FOR_NEIGHBOURS = 500
_RECALLED = Size(times=2, least=20)


@dataclass(frozen=True, eq=False)
class UserRanker:
    """It holds a copy of the built-in model, so that no later release changes its results."""

    built_in: BuiltInModel
    present: Correction
    absent: Correction
    rates: dict[str, float]
    """By key: how often a label was given when the text had it. It never scores less."""
    spelling: Spelling
    documents: int

    @classmethod
    def untrained(cls, built_in: BuiltInModel) -> Self:
        return cls(built_in, Correction.none(), Correction.none(), {}, Spelling(), 0)

    @classmethod
    def read(cls, folder: SavedFolder) -> Self:
        entry = folder.manifest["ranker"]
        present, absent = (
            Correction(tuple(entry["features"][kind]), folder.tensors(f"{kind}-correction"))
            for kind in KINDS
        )
        rates = dict(json.loads(folder.file("label-rates").read_bytes()))
        built_in, spelling = BuiltInModel.read(folder, entry["built_in"]), entry["spelling"]
        return cls(built_in, present, absent, rates, Spelling(**spelling), int(entry["documents"]))

    def write(self, folder: FolderWriter) -> None:
        self.built_in.write(folder)
        folder.json("label-rates", json.dumps(self.rates))
        for kind in KINDS:
            folder.tensors(f"{kind}-correction", dict(getattr(self, kind).arrays))

    def description(self) -> dict[str, Any]:
        return {
            "documents": self.documents,
            "built_in": self.built_in.description(),
            "features": {kind: getattr(self, kind).features for kind in KINDS},
            "spelling": self.spelling._asdict(),
        }

    def pipelines(self, preset: str, *, memory: bool = True) -> Pipelines:
        """With the `memory`, the user's own labels are candidates too, in their spelling."""
        present, absent = self.built_in.pipelines(preset)
        present = _corrected(present, present.scorer, self.present)
        if not memory:
            return Pipelines(present, absent)
        present = present.changed(
            sources=(*present.sources, "labels_in_text"),
            pruning=(merge, *(sparing(step, "is_recalled") for step in present.pruning)),
            scorer=partial(_at_least, self.rates, present.scorer),
            selection=(*present.selection, self.spelling),
        )
        recalled = Shortlist(_RECALLED, _rough_chance, also=("suggested",))
        absent = _corrected(absent, _either_chance, self.absent).changed(
            sources=("neighbours_labels", "scattered_labels", "suggester"),
            variants={**absent.variants, "source": "proposing_parts"},
            pruning=(merge, recalled, absent_as_labelled, Where("supported")),
            # A phrase that the user keeps giving is no stock phrase to them.
            deciding=(Where("is_label_or_no_stock_phrase"), *absent.deciding[1:]),
            selection=(*absent.selection, self.spelling),
        )
        return Pipelines(present, absent)


def sparing(step: Step, column: str) -> Step:
    """Return a pruning step that, if it is a shortlist, also keeps the rows marked in a column."""
    return replace(step, also=(*step.also, column)) if isinstance(step, Shortlist) else step


def log_odds_of(scorer: Scorer, candidates: Candidates) -> np.ndarray:
    return logit(scorer(candidates).astype(float).clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE))


def _corrected(pipeline: Pipeline, start: Scorer, correction: Correction) -> Pipeline:
    return pipeline.changed(scorer=partial(_corrected_chance, start, correction))


def _corrected_chance(start: Scorer, correction: Correction, candidates: Candidates) -> np.ndarray:
    odds = candidates.columns["built_in_log_odds"] = log_odds_of(start, candidates)
    return expit(odds + correction.log_odds(candidates))


def _at_least(rates: dict[str, float], scorer: Scorer, candidates: Candidates) -> np.ndarray:
    return np.maximum(scorer(candidates), [rates.get(key, 0) for key in candidates["key"]])


def _rough_chance(candidates: Candidates) -> np.ndarray:
    in_text = candidates.get("is_scattered") / 20
    return np.expm1(candidates["log_label_votes"]) / 1000 + in_text


def _either_chance(candidates: Candidates) -> np.ndarray:
    """The chance that the memory or the suggester is right."""
    size = memory_of(candidates.batch).description()["documents"]
    # The priors are those of a large memory. In a small one, a label's lone voter is no neighbour.
    evidence = size / _MEMORY_FOR_NEIGHBOURS + np.expm1(candidates["log_label_documents"]) - 1
    trust = candidates["is_label"] * (1 - 1 / (1 + evidence.clip(min=0)))
    recalled = Rescorer(PRIORS["absent"]).scorer(candidates) * trust
    return 1 - (1 - recalled) * (1 - candidates.get("suggested"))


@feature
def log_suggested(candidates: Candidates) -> np.ndarray:
    return np.log1p(candidates.get("suggested") / 0.002)


@feature
def is_label_or_no_stock_phrase(candidates: Candidates) -> np.ndarray:
    return candidates["is_label"] | candidates["no_stock_phrase"]


@source
def labels_in_text(batch: Batch) -> Candidates:
    """The labels that were given more than once, wherever the text has their words."""
    by_stem = memory_of(batch).by_first_stem
    found = [
        [
            (key, places)
            for stem in analysis.stems
            for key in by_stem.get(stem, ())
            if (places := analysis.occurrences(key))
        ]
        for analysis in batch.analyses
    ]
    return Candidates(
        batch,
        owners_of(found),
        key=[key for pairs in found for key, _ in pairs],
        tagged=[places for pairs in found for _, places in pairs],
        is_recalled=1.0,
        source=MEMORY,
        **NO_NOUN_PHRASE,
    )
