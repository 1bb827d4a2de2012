"""The built-in model's pipelines: the unsupervised tier's candidates under learned scorers."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.ranking.candidates import Candidates
from keyphrase_toolkit.ranking.concepts import by_concept, join_short_forms
from keyphrase_toolkit.ranking.duplicates import whole_terms
from keyphrase_toolkit.ranking.pipeline import Linear, Pipeline, source
from keyphrase_toolkit.ranking.selection import (
    AtLeast,
    First,
    Scorer,
    Shortlist,
    Size,
    Where,
    best_first,
    expected_f1,
    merge,
)
from keyphrase_toolkit.supervised.built_in.features import HAND_SET
from keyphrase_toolkit.supervised.built_in.ranker import Ranker
from keyphrase_toolkit.supervised.built_in.suggester import (
    LEAST_PROBABILITY,
    SHORTLIST,
    Suggester,
    shipped_suggester,
)
from keyphrase_toolkit.supervised.sources import SUGGESTER
from keyphrase_toolkit.text.languages import ENGLISH
from phrase_bank.presets import PRESETS

# A bank's absent phrase is a keyphrase about this often, as a share of its score.
_BANK_PRECISION = 0.15
# With no number given, an absent phrase must be this likely to be offered.
_LEAST_OFFERED = 0.04


def present_pipeline(rankers: Sequence[Ranker], preset: str) -> Pipeline:
    if not rankers:
        return word_pipeline(PRESETS[preset].present.scorer, preset)
    if rankers[0].offset == "unsupervised_log_odds":
        return general_pipeline(rankers[0], preset)
    return transformer_pipeline(*rankers) if len(rankers) == 2 else word_pipeline(rankers[0])


def absent_pipeline(preset: str) -> Pipeline:
    return Pipeline(
        sources=("suggester", f"{preset}_bank_absent"),
        variants={"spans": "no_spans"},
        pruning=(merge,),
        scorer=_either_chance,
        deciding=(Where("no_stock_phrase"), best_first, expected_f1, AtLeast(_LEAST_OFFERED)),
        selection=(best_first, First(checks=("is_absent", "new_concept"))),
        count=PRESETS[preset].absent.count,
    )


def word_pipeline(ranker: Scorer, preset: str = "default") -> Pipeline:
    """Rank by word vectors and counts."""
    cheap = HAND_SET.without("shipped_similarity", "termhood", "log_word_uses")
    return PRESETS[preset].present.changed(
        pruning=(
            join_short_forms,
            Shortlist(Size(times=2, least=40), cheap),
            Where("fit"),
            by_concept,
        ),
        scorer=ranker,
        deciding=(whole_terms, best_first, expected_f1),
        selection=(whole_terms, best_first, First(checks=("no_near_duplicate",))),
        count=20,
    )


def transformer_pipeline(words: Ranker, ranker: Scorer) -> Pipeline:
    """Rank the best of those again, with the transformer's view of them."""
    first = word_pipeline(words)
    best = Shortlist(Size(plus=10), lambda candidates: candidates["word_log_odds"])
    return first.changed(
        pruning=(*first.pruning, partial(_with_log_odds, words), best), scorer=ranker
    )


def general_pipeline(ranker: Scorer, preset: str) -> Pipeline:
    """Correct the preset's own scores, by features that do not depend on the language."""
    pipeline = word_pipeline(ranker, preset)
    return pipeline.changed(pruning=(*pipeline.pruning, partial(_with_unsupervised, preset)))


def _with_unsupervised(preset: str, candidates: Candidates) -> Candidates:
    scorer = PRESETS[preset].present.scorer
    assert isinstance(scorer, Linear)
    odds = scorer.without("termhood").log_odds(candidates)  # only English has it
    return candidates.with_columns(unsupervised_log_odds=odds)


def _with_log_odds(words: Ranker, candidates: Candidates) -> Candidates:
    return candidates.with_columns(word_log_odds=words.log_odds(candidates))


@source
def suggester(batch: Batch) -> Candidates:
    """Common keyphrases that the document's words suggest. A user's model brings its own."""
    if batch.language is not ENGLISH:
        return Candidates(batch, [])
    model = batch[Suggester] if Suggester in batch else shipped_suggester()
    found = model.suggest(batch.analyses, min(2 * batch.count + 5, SHORTLIST))
    likely = found.probabilities >= LEAST_PROBABILITY
    labels = found.labels[likely].tolist()
    return Candidates(
        batch,
        found.owners[likely],
        key=[model.keys[label] for label in labels],
        text=[model.texts[label] for label in labels],
        suggested=found.probabilities[likely].astype(float),
        source=SUGGESTER,
        present=False,
    )


def _bank_absent(preset: str, batch: Batch) -> Candidates:
    """The unsupervised tier's best absent phrases."""
    table = Candidates.of_phrases(batch, PRESETS[preset].absent.phrases(batch, batch.count))
    columns = {name: table[name] for name in ("key", "text", "source", "present")}
    return Candidates(batch, table.owners, bank_score=table["score"], **columns)


for _preset in PRESETS:
    source[f"{_preset}_bank_absent"] = partial(_bank_absent, _preset)


def _either_chance(candidates: Candidates) -> np.ndarray:
    from_bank = _BANK_PRECISION * candidates.get("bank_score")
    return 1 - (1 - candidates.get("suggested")) * (1 - from_bank)
