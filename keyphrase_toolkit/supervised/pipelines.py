"""The pipelines that a trained model's parts and rescorers make, alone and together."""

from collections.abc import Mapping
from functools import partial
from operator import itemgetter

import numpy as np

from keyphrase_toolkit.ranking.candidates import Candidates, objects
from keyphrase_toolkit.ranking.concepts import by_concept, join_short_forms
from keyphrase_toolkit.ranking.duplicates import whole_terms
from keyphrase_toolkit.ranking.pipeline import Pipeline, Pipelines
from keyphrase_toolkit.ranking.selection import (
    AtLeast,
    First,
    Scorer,
    Size,
    Step,
    Where,
    best_first,
    merge,
)
from keyphrase_toolkit.supervised.correction.ranker import log_odds_of, sparing
from keyphrase_toolkit.supervised.features import absent_as_labelled
from keyphrase_toolkit.supervised.rescoring import Rescorer
from keyphrase_toolkit.supervised.sources import TAGGER, ModelParts
from keyphrase_toolkit.supervised.threshold import MOST_CHOSEN

MOST_ABSENT = 10
"""When a model with a memory decides the number."""

_LIKELY_TAGGED = 0.05
_ALL = 1_000_000
_DISTINCT = First(checks=("new_scoring_key",))
_ABSENT = {"spans": "no_spans", "source": "proposing_parts"}
_VECTORS = {"vector": "distilled_vector", "document_vector": "passages_vector"}


def pipelines_of(parts: ModelParts, rescorers: Mapping[str, Rescorer]) -> Pipelines:
    """Return the networks' own. A rescorer that is still to be fitted gives one score to all."""
    unfitted = Rescorer({})
    return Pipelines(
        _present(parts, rescorers.get("present", unfitted)),
        _absent(parts, rescorers.get(parts.absent_rescorer, unfitted)),
    )


def joint_pipelines(
    ranker: Pipelines, parts: ModelParts, rescorers: Mapping[str, Rescorer]
) -> Pipelines:
    """Return a ranker's, with the networks as further sources and features."""
    present, absent = ranker
    if parts.tagger:
        rescorer, (first, *pruning) = rescorers.get("joint present", Rescorer({})), present.pruning
        present = present.changed(
            sources=(*present.sources, "tagger"),
            pruning=(
                *(first, _mark_tagged, *(sparing(step, "is_tagged") for step in pruning)),
                partial(_with_log_odds, "ranker", present.scorer),
            ),
            scorer=rescorer.scorer,
            deciding=_at_least(rescorer.threshold),
        )
    if parts.generator or "joint absent" in rescorers:
        rescorer = rescorers.get("joint absent", Rescorer({}))
        memory = rescorers.get("memory", Rescorer({})).scorer.without("generator_log_probability")
        absent = absent.changed(
            sources=(*absent.sources, "generator") if parts.generator else absent.sources,
            variants={**absent.variants, **_VECTORS},
            pruning=(
                *(sparing(step, "is_generated") for step in absent.pruning),
                partial(_with_log_odds, "ranker", absent.scorer),
                # It knows no phrase by name, so it holds up better on another field's documents.
                partial(_with_log_odds, "memory", memory),
            ),
            scorer=rescorer.scorer,
            deciding=(AtLeast(rescorer.threshold),),
            count=MOST_ABSENT,
        )
    return Pipelines(present, absent)


def _at_least(threshold: float) -> tuple[Step, ...]:
    """A term takes its part's score first, as in the lists on which the threshold was tuned."""
    return whole_terms, best_first, AtLeast(threshold, or_first=True)


def _mark_tagged(candidates: Candidates) -> Candidates:
    is_tagged = candidates.get("score") >= _LIKELY_TAGGED
    sources = objects(np.where(is_tagged, TAGGER, candidates["source"]))
    return candidates.with_columns(is_tagged=is_tagged, source=sources)


def _with_log_odds(part: str, scorer: Scorer, candidates: Candidates) -> Candidates:
    return candidates.with_columns(**{f"{part}_log_odds": log_odds_of(scorer, candidates)})


def _present(parts: ModelParts, rescorer: Rescorer) -> Pipeline:
    """Rank the tagger's phrases. The best is always kept, since a document with none is lost."""
    threshold = parts.tagger.threshold if parts.tagger and parts.ranker else 0.0
    tagged = Pipeline(
        sources=("tagger",) if parts.tagger else (),
        variants={"occurrences": "tagged", "text": "best_spelling"},
        pruning=(join_short_forms, by_concept),
        scorer=itemgetter("score"),
        deciding=_at_least(threshold),
        selection=(whole_terms, best_first, First(checks=("no_near_duplicate",))),
        count=MOST_CHOSEN,
    )
    if parts.memory is None:
        return tagged
    return tagged.changed(
        scorer=rescorer.scorer,
        deciding=_at_least(rescorer.threshold),
    )


def _absent(parts: ModelParts, rescorer: Rescorer) -> Pipeline:
    """Rank absent phrases; with no memory, as the paper: each unit's best, or whole beams."""
    generated = Pipeline(
        sources=("generator",) if parts.generator else (),
        variants=_ABSENT,
        scorer=itemgetter("mean_probability"),
        deciding=(Where("is_best_of_unit"),),
        selection=(best_first, _DISTINCT),
        count=_ALL,
    )
    if parts.memory is None:
        return generated
    return generated.changed(
        sources=("neighbours_labels", "scattered_labels", *generated.sources),
        pruning=(merge, absent_as_labelled, Where("supported")),
        scorer=rescorer.scorer,
        deciding=(AtLeast(rescorer.threshold),),
        selection=(best_first, First(Size(times=2)), _DISTINCT),
        count=MOST_ABSENT,
    )
