"""The presets of the unsupervised tier, as data: their sources, features, scorers and selection."""

from collections.abc import Mapping
from dataclasses import dataclass
from operator import itemgetter

from keyphrase_toolkit.core.settings import DEFAULT_ABSENT_K, DEFAULT_TOP_K
from keyphrase_toolkit.ranking.concepts import by_concept, join_short_forms
from keyphrase_toolkit.ranking.duplicates import whole_terms
from keyphrase_toolkit.ranking.pipeline import Linear, Pipeline
from keyphrase_toolkit.ranking.redundancy import RepeatPenalty
from keyphrase_toolkit.ranking.selection import (
    AtLeast,
    First,
    Shortlist,
    Size,
    Step,
    Where,
    best_first,
    by_score,
    merge,
)


@dataclass(frozen=True)
class Weights:
    """The twelve settings chosen on validation data, in log-odds; see recipes/fit_weights.py."""

    count: float = 0.35
    relatedness: float = 2.5
    static_relatedness: float = 1.1
    """Sums of word vectors deserve less trust than a transformer."""
    commonness: float = 0.5
    termhood: float = 0.5
    length: float = 0.3
    completeness: float = 0.55
    hints: float = 0.18
    """For the weaker signs: an early place, words that recur, titles, and repeats in a list."""
    posts: float = 1.5
    absent_votes: float = 0.7
    absent_relatedness: float = 7.0
    absent_coverage: float = 1.2


@dataclass(frozen=True, kw_only=True)
class Preset:
    present: Pipeline
    absent: Pipeline
    candidates: Pipeline
    """What a user's own scorer is given."""
    serves: tuple[str, ...] = ("fast", "default", "paper")
    """The presets by which a bank that was built with this one can label."""
    static: bool = False
    """Whether word vectors and a small tagger stand in for the networks. It has no generator."""
    whole_beam: bool = False
    """Whether the generator gives its beam's width of phrases, and not all that are likely."""
    silver_count: int = 5
    silver_checks: tuple[str, ...] = ()
    """Silver labels are the first five that pass these, among the best `silver_count`."""


_VECTORS = {"vector": "stored_vector", "document_vector": "passages_vector"}
_PRESENT = _VECTORS | {
    "text": "best_spelling",
    "commonness": "present_commonness",
    "document_frequency": "holders",
}
_ABSENT = _VECTORS | {"key": "bank_key", "text": "bank_spelling", "spans": "no_spans"}
# Candidates below these places hardly ever reach the top ten. The second is for a transformer.
_SHORTLIST, _EMBEDDED = Size(times=2, least=24), Size(times=2, least=20)
_COSTLY = ("relatedness", "termhood", "log_word_uses")
_COSTLY_ABSENT = ("relatedness", "coverage", "commonness", "termhood")
_OFFERABLE = ("may_be_offered", "asserts_nothing", "new_concept")
# Below this a guess is noise. It is what keeps a small bank quiet.
_LEAST_ABSENT_SCORE = 0.1


def presets_with(w: Weights) -> Mapping[str, Preset]:
    # A bias only places the scores on the scale; it changes no order.
    present = {
        "bias": -0.5,
        "log_prominence": w.count,
        "recurring_term": w.count,
        "relatedness": w.relatedness,
        "commonness": -w.commonness,
        "termhood": w.termhood,
        "extra_words": -w.length,
        "log_completeness": w.completeness,
        "log_earliness": w.hints,
        "log_word_uses": w.hints,
        "log_title_rate": w.hints,
        "unique_in_post": -w.posts,
        "complaint": 1.0,  # by reading, since no data set has gold for them
    }
    absent = {
        "bias": -3.5,
        "log_votes": w.absent_votes,
        "relatedness": w.absent_relatedness,
        "coverage": w.absent_coverage,
        "log_titles": w.count,
        "termhood": w.termhood,
        "commonness": -w.commonness,
    }
    default = _default(Linear(present), Linear(absent), w)
    present = present | {"relatedness": w.static_relatedness}
    # Sums of words find "research" related to any paper.
    absent = absent | {"bias": -4.7, "lone_word": -w.posts, "termhood": 2 * w.termhood}
    absent |= {"relatedness": w.absent_relatedness / 2, "coverage": 2 * w.absent_coverage}
    fast = _fast(Linear(present), Linear(absent), w, default)
    return {"fast": fast, "default": default, "paper": _paper()}


def _shortlisting(present: Linear) -> tuple[Step, ...]:
    cheap = present.without(*_COSTLY)
    return join_short_forms, Shortlist(_SHORTLIST, cheap), Where("fit"), by_concept


def _default(present: Linear, absent: Linear, w: Weights) -> Preset:
    counted = absent.without(*_COSTLY_ABSENT).weights
    rough = Linear({**counted, "stored_relatedness": w.absent_relatedness})
    ranked = Pipeline(
        sources=("noun_phrases",),
        variants=_PRESENT | {"vector": "distilled_vector"},
        pruning=(*_shortlisting(present), Shortlist(_EMBEDDED, present.without("relatedness"))),
        scorer=present,
        selection=(
            whole_terms,
            RepeatPenalty(w.hints, checks=("no_padding", "no_near_duplicate")),
            best_first,
        ),
        count=DEFAULT_TOP_K,
    )
    return Preset(
        present=ranked,
        candidates=ranked.changed(
            variants=_PRESENT,
            pruning=(Where("fit"), join_short_forms, by_concept),
            selection=(best_first, First()),
        ),
        absent=Pipeline(
            sources=("scattered", "neighbours", "nearest", "generated_shareable"),
            variants=_ABSENT | {"source": "strongest_source"},
            pruning=(
                Where("has_noun_phrases"),
                merge,
                Shortlist(Size(times=15, least=150), rough, also=("generator_probability",)),
                Where("no_stock_phrase"),
            ),
            scorer=absent,
            deciding=(Where("related_enough"), AtLeast(_LEAST_ABSENT_SCORE)),
            selection=(
                by_score,
                First(Size(times=2, least=20), _OFFERABLE),
                RepeatPenalty(w.hints, by_words=True),
                best_first,
            ),
            count=DEFAULT_ABSENT_K,
        ),
    )


def _fast(present: Linear, absent: Linear, w: Weights, default: Preset) -> Preset:
    sums = {"document_vector": "document_word_sum"}
    cheap = absent.without(*_COSTLY_ABSENT)
    return Preset(
        present=default.present.changed(
            variants=_PRESENT | sums | {"vector": "phrase_word_sum"},
            pruning=_shortlisting(present),
            scorer=present,
        ),
        candidates=default.candidates,
        absent=default.absent.changed(
            sources=("few_neighbours",),
            variants={**default.absent.variants, **sums, "vector": "embedding"},
            pruning=(
                Where("has_noun_phrases"),
                Shortlist(Size(times=3, least=30), cheap),
                Where("no_stock_phrase"),
            ),
            scorer=absent,
            selection=(RepeatPenalty(w.hints, checks=_OFFERABLE), best_first),
        ),
        serves=("fast",),
        static=True,
    )


def _paper() -> Preset:
    present = Pipeline(
        sources=("plain_noun_phrases", "generated_present"),
        variants=_PRESENT | {"document_frequency": "plain_holders"},
        pruning=(join_short_forms, by_concept),
        scorer=itemgetter("merged_rank_score"),
        selection=(whole_terms, best_first, First(checks=("no_near_duplicate",))),
        count=DEFAULT_TOP_K,
    )
    absent = Pipeline(
        sources=("plain_scattered", "generated_absent"),
        variants=_ABSENT | {"count": "absent_count", "document_frequency": "estimated_holders"},
        pruning=(Where("has_noun_phrases"), merge, Where("count"), Where("no_stock_phrase")),
        scorer=itemgetter("merged_rank_score"),
        selection=(best_first, First(checks=("is_absent", "new_concept"))),
        count=DEFAULT_ABSENT_K,
    )
    return Preset(
        present=present,
        candidates=present.changed(selection=(best_first, First())),
        absent=absent,
        whole_beam=True,
        silver_count=30,
        silver_checks=("not_nested",),
    )


PRESETS = presets_with(Weights())
