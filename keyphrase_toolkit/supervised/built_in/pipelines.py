"""The built-in model's pipelines: the unsupervised tier's candidates under learned scorers."""

from keyphrase_toolkit.ranking.concepts import by_concept, join_short_forms
from keyphrase_toolkit.ranking.pipeline import Pipeline
from keyphrase_toolkit.ranking.selection import First, Shortlist, Size, Where, best_first
from keyphrase_toolkit.supervised.built_in import features  # noqa: F401 (it registers them)
from phrase_bank.presets import PRESETS

FAST = PRESETS["fast"].present


def word_pipeline(ranker) -> Pipeline:
    return FAST.changed(
        variants={
            **FAST.variants,
            "vector": "shipped_vector",
            "document_vector": "shipped_document_vector",
        },
        pruning=(
            join_short_forms,
            Shortlist(
                Size(times=2, least=40),
                FAST.scorer.without("relatedness", "termhood", "log_word_uses"),
            ),
            Where("fit"),
            by_concept,
        ),
        scorer=ranker,
        selection=(best_first, First(checks=("no_near_duplicate",))),
    )
