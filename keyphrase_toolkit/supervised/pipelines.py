"""The pipelines that a trained model's parts and rescorers make."""

from collections.abc import Mapping
from operator import itemgetter

from keyphrase_toolkit.ranking.pipeline import Pipeline, Pipelines
from keyphrase_toolkit.ranking.selection import AtLeast, First, Size, Where, best_first, merge
from keyphrase_toolkit.supervised.features import absent_as_labelled
from keyphrase_toolkit.supervised.rescoring import Rescorer
from keyphrase_toolkit.supervised.sources import ModelParts
from keyphrase_toolkit.supervised.threshold import MOST_CHOSEN

MOST_ABSENT = 10
"""When a model with a memory decides the number."""

_ALL = 1_000_000
_DISTINCT = First(checks=("new_scoring_key",))
_ABSENT = {"spans": "no_spans", "source": "proposing_parts"}


def pipelines_of(parts: ModelParts, rescorers: Mapping[str, Rescorer]) -> Pipelines:
    """Return both pipelines. A rescorer that is still to be fitted gives one score to all."""
    unfitted = Rescorer({})
    return Pipelines(
        _present(parts, rescorers.get("present", unfitted)),
        _absent(parts, rescorers.get(parts.absent_rescorer, unfitted)),
    )


def _present(parts: ModelParts, rescorer: Rescorer) -> Pipeline:
    """Rank the tagger's phrases. The best is always kept, since a document with none is lost."""
    threshold = parts.tagger.threshold if parts.tagger and parts.ranker else 0.0
    tagged = Pipeline(
        sources=("tagger",) if parts.tagger else (),
        scorer=itemgetter("score"),
        deciding=(AtLeast(threshold, or_first=True),),
        selection=(First(),),
        count=MOST_CHOSEN,
    )
    if parts.memory is None:
        return tagged
    return tagged.changed(
        scorer=rescorer.scorer,
        deciding=(best_first, AtLeast(rescorer.threshold, or_first=True)),
        selection=(best_first, First()),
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
