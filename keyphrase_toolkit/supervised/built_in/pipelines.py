"""The built-in model's pipelines: the unsupervised tier's candidates under learned scorers."""

import warnings
from functools import cache, partial
from pathlib import Path

import numpy as np

from keyphrase_toolkit.core.errors import KptkWarning, SettingError, spelled
from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.ranking.candidates import Candidates
from keyphrase_toolkit.ranking.concepts import by_concept, join_short_forms
from keyphrase_toolkit.ranking.duplicates import whole_terms
from keyphrase_toolkit.ranking.pipeline import Pipeline, Pipelines, source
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
    shipped_suggester,
)
from keyphrase_toolkit.text.languages import ENGLISH, Language
from phrase_bank.presets import PRESETS

VERSION = 1
"""Raise it with any change to the shipped weights."""
WORD_RANKER, TRANSFORMER_RANKER = (
    Path(__file__).with_name(f"{n}_ranker.safetensors") for n in ("word", "transformer")
)

# A bank's absent phrase is a keyphrase about this often, as a share of its score.
_BANK_PRECISION = 0.15
# With no number given, an absent phrase must be this likely to be offered.
_LEAST_OFFERED = 0.04


def built_in_pipelines(preset: str, language: Language) -> Pipelines | None:
    """Return them for a preset, or None with a warning where the model has nothing to add."""
    if preset not in _PRESENT:
        raise SettingError(
            f"the built-in model has no {preset} preset",
            f"Use {' or '.join(spelled('preset', name) for name in _PRESENT)}",
        )
    if language is not ENGLISH:
        message = (
            f"the built-in model knows only English, so {language.name} is labelled without it."
        )
        warnings.warn(message, KptkWarning, stacklevel=4)
        return None
    absent = Pipeline(
        sources=("suggester", f"{preset}_bank_absent"),
        variants={"spans": "no_spans"},
        pruning=(merge,),
        scorer=_either_chance,
        deciding=(Where("no_stock_phrase"), best_first, expected_f1, AtLeast(_LEAST_OFFERED)),
        selection=(best_first, First(checks=("is_absent", "new_concept"))),
        count=PRESETS[preset].absent.count,
    )
    return Pipelines(_PRESENT[preset](), absent)


def word_pipeline(ranker: Scorer) -> Pipeline:
    """Rank by word vectors and counts."""
    cheap = HAND_SET.without("shipped_similarity", "termhood", "log_word_uses")
    return PRESETS["default"].present.changed(
        pruning=(
            join_short_forms,
            Shortlist(Size(times=2, least=40), cheap),
            Where("fit"),
            by_concept,
        ),
        scorer=ranker,
        deciding=(best_first, expected_f1),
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


def _with_log_odds(words: Ranker, candidates: Candidates) -> Candidates:
    return candidates.with_columns(word_log_odds=words.log_odds(candidates))


_load = cache(Ranker.load)
_PRESENT = {
    "fast": lambda: word_pipeline(_load(WORD_RANKER)),
    "default": lambda: transformer_pipeline(_load(WORD_RANKER), _load(TRANSFORMER_RANKER)),
}


@source
def suggester(batch: Batch) -> Candidates:
    """Common keyphrases that the document's words suggest."""
    model = shipped_suggester()
    found = model.suggest(batch.analyses, min(2 * batch.count + 5, SHORTLIST))
    likely = found.probabilities >= LEAST_PROBABILITY
    labels = found.labels[likely].tolist()
    return Candidates(
        batch,
        found.owners[likely],
        key=[model.keys[label] for label in labels],
        text=[model.texts[label] for label in labels],
        suggested=found.probabilities[likely].astype(float),
        source="suggester",
        present=False,
    )


def _bank_absent(preset: str, batch: Batch) -> Candidates:
    """The unsupervised tier's best absent phrases."""
    table = Candidates.of_phrases(batch, PRESETS[preset].absent.phrases(batch, batch.count))
    columns = {name: table[name] for name in ("key", "text", "source", "present")}
    return Candidates(batch, table.owners, bank_score=table["score"], **columns)


source.update({f"{preset}_bank_absent": partial(_bank_absent, preset) for preset in _PRESENT})


def _either_chance(candidates: Candidates) -> np.ndarray:
    from_bank = _BANK_PRECISION * candidates.get("bank_score")
    return 1 - (1 - candidates.get("suggested")) * (1 - from_bank)
