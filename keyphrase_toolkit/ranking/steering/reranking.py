"""The pipeline that turns a tier's long lists into the short ones that the user asked for."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from scipy.special import expit, logit

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.core.settings import DEFAULT_TOP_K
from keyphrase_toolkit.ranking.batch import Batch, per_batch
from keyphrase_toolkit.ranking.candidates import Candidates, feature
from keyphrase_toolkit.ranking.pipeline import Pipeline, Pipelines, source
from keyphrase_toolkit.ranking.redundancy import MarginalRelevance
from keyphrase_toolkit.ranking.selection import SCORE_DIGITS, AtLeast, Where, best_first
from keyphrase_toolkit.ranking.steering.implied import implied_terms
from keyphrase_toolkit.ranking.steering.mapping import DocumentTerms
from keyphrase_toolkit.ranking.steering.terms import index_of
from keyphrase_toolkit.text.languages import Language

Lists = list[list[Keyphrase]]

# A tier embeds what it ranks, so a list that will lose little is fetched with little to spare.
_SPARE, _WIDE, _GROWTH = 2, 30, 4
# Relatedness from which a phrase begins to be on a seed's subject, and at which it fully is.
_NEAR, _ON_SUBJECT = 0.2, 0.7
_SEED_LOG_ODDS = 2.5


@dataclass(frozen=True)
class FirstPass:
    lists: Lists
    decided: Lists
    """What a tier that decides the number of phrases would have given."""


def steered_phrases(
    documents: Sequence[Document],
    batch_of: Callable[[Sequence[Document]], Batch],
    tier: Pipelines,
    options: Options,
) -> Lists:
    """Return each document's phrases. Those that the filters leave short are ranked again."""
    counts = [
        pipeline.count if count is None and not pipeline.deciding else count
        for pipeline, count in zip(tier, (options.top_k, options.absent_k), strict=True)
    ]
    second_pass = Pipeline(
        sources=("first_pass", "implied_by_meaning"),
        variants={"vector": "embedding"},
        pruning=(Where("allowed"), _each_term_once),
        scorer=_seeded,
        selection=(AtLeast(options.min_score), partial(_cut, counts)),
        count=1,
    )
    results: dict[int, list[Keyphrase]] = {}
    rows, fetched = list(range(len(documents))), _first_counts(options, *counts)
    while rows:
        batch = batch_of([documents[row] for row in rows])
        # A tier that decides has scored this many in any case.
        top_k = max(fetched[0], tier.present.count if tier.present.deciding else 0)
        lists = tier.phrases(batch, top_k, fetched[1])
        decided = tier.phrases(batch, *counts) if None in counts else []
        results.update(
            zip(rows, second_pass.phrases(batch.changed(FirstPass(lists, decided))), strict=True)
        )
        rows = [
            row
            for row, ranked in zip(rows, lists, strict=True)
            if _could_grow(results[row], ranked, counts, fetched, options)
        ]
        fetched = [_GROWTH * count for count in fetched]
    return list(results.values())


def _first_counts(options: Options, top_k: int | None, absent_k: int | None) -> list[int]:
    is_wide = options.diversity or options.seed_words or options.min_words > 1 or options.max_words

    def fetched(count: int | None, wide: object) -> int:
        return max(3 * (count or 0), _WIDE) if wide or count is None else count + _SPARE

    # Present phrases also lead to absent terms.
    present = fetched(DEFAULT_TOP_K if top_k == 0 else top_k, is_wide)
    return [present, 0 if absent_k == 0 else fetched(absent_k, is_wide or options.vocabulary_only)]


def _could_grow(
    kept: list[Keyphrase],
    ranked: list[Keyphrase],
    counts: list[int | None],
    fetched: list[int],
    options: Options,
) -> bool:
    for present, count, asked in zip((True, False), counts, fetched, strict=True):
        scores = [phrase.score for phrase in ranked if phrase.present == present]
        is_short = sum(phrase.present == present for phrase in kept) < (count or 0)
        if is_short and len(scores) >= asked and scores[-1] >= options.min_score:
            return not options.vocabulary_only  # for which the text was searched for every term
    return False


@source
def first_pass(batch: Batch) -> Candidates:
    """The tier's phrases, as a vocabulary's terms where they are, and the terms that it missed."""
    return Candidates.of_phrases(batch, _as_terms(batch)[0])


@source
def implied_by_meaning(batch: Batch) -> Candidates:
    """A vocabulary's terms that mean the same as the best phrases."""
    lists, terms = _as_terms(batch)
    if batch.options.vocabulary is None or batch.options.absent_k == 0:
        return Candidates(batch, [])
    index = index_of(batch.options.vocabulary, batch.language)
    return Candidates.of_phrases(batch, implied_terms(index, batch.embedder).of(terms, lists))


@per_batch
def _as_terms(batch: Batch) -> tuple[Lists, list[DocumentTerms]]:
    stopped = _keys_of(batch.options.stop_phrases, batch.language)
    lists = [[p for p in phrases if p.key not in stopped] for phrases in batch[FirstPass].lists]
    if batch.options.vocabulary is None:
        return lists, []
    index = index_of(batch.options.vocabulary, batch.language)
    terms = [DocumentTerms(analysis, index) for analysis in batch.analyses]
    return list(map(list, map(DocumentTerms.mapped, terms, lists))), terms


@feature
def allowed(candidates: Candidates) -> np.ndarray:
    """Whether a phrase is no stop phrase, and is of the length and the kind that are wanted."""
    options, language = candidates.batch.options, candidates.batch.language
    stopped = _keys_of(options.stop_phrases, language)
    split: Callable[[str], list[str]] = str.split if language.spaced else language.words_of
    return np.array(
        [
            key not in stopped
            and not (options.vocabulary_only and term_id is None)
            and options.min_words <= len(split(text)) <= (options.max_words or math.inf)
            for _, key, text, term_id in candidates.each("key", "text", "term_id")
        ]
    )


def _each_term_once(candidates: Candidates) -> Candidates:
    """Keep the best row for each term and each key. A present one, then a term, comes first."""
    owners, keys, terms = candidates.owners, candidates["key"], candidates["term_id"]
    is_free = np.array([term is None for term in terms])
    rows = np.lexsort((-candidates["score"], is_free, ~candidates["present"], owners)).tolist()
    for names in (np.where(is_free, keys, terms), keys):
        firsts: dict[tuple[object, ...], int] = {}
        for row in rows:
            firsts.setdefault((owners[row], names is keys or is_free[row], names[row]), row)
        rows = list(firsts.values())
    return candidates.take(np.array(rows))


def _seeded(candidates: Candidates) -> np.ndarray:
    """Raise the scores of the phrases that hold a seed word or are near one."""
    batch, seeds = candidates.batch, candidates.batch.options.seed_words
    if not seeds:
        return candidates["score"]
    vectors = batch.embedder.embed_phrases([seed.lower() for seed in seeds])
    related = batch.embedder.relatedness(candidates["vector"] @ vectors.T).max(axis=1)
    nearness = ((related - _NEAR) / (_ON_SUBJECT - _NEAR)).clip(0, 1)
    keys = _keys_of(seeds, batch.language)
    holds = [any(f" {seed} " in f" {key} " for seed in keys) for key in candidates["key"]]
    return expit(logit(candidates["score"]) + _SEED_LOG_ODDS * np.maximum(nearness, holds))


def _cut(counts: list[int | None], candidates: Candidates) -> Candidates:
    """Keep the best of each kind, or the most diverse."""
    batch, kinds = candidates.batch, []
    for present, count in zip((True, False), counts, strict=True):
        kind = candidates.take(candidates["present"] == present)
        if not len(kind):
            continue
        wanted = _as_good_as_decided(kind, present) if count is None else np.full(len(batch), count)
        if batch.options.diversity:
            kind = MarginalRelevance(batch.options.diversity)(kind, wanted)
        kind = best_first(kind) if len(kind) else kind
        places = np.arange(len(kind)) - np.searchsorted(kind.owners, kind.owners)
        kinds.append(kind.take(places < wanted[kind.owners]))
    return Candidates.joined(batch, kinds)


def _as_good_as_decided(candidates: Candidates, present: bool) -> np.ndarray:
    """Count each document's phrases that score as well as those that the tier decided on."""
    # A synonym makes a present phrase absent, so either kind sets the bar for those.
    bars = [
        min((phrase.score for phrase in phrases if phrase.present or not present), default=math.inf)
        for phrases in candidates.batch[FirstPass].decided
    ]
    enough = candidates["score"].round(SCORE_DIGITS) >= np.array(bars)[candidates.owners]
    return np.bincount(candidates.owners[enough], minlength=len(bars)).clip(min=int(present))


@lru_cache(maxsize=8)
def _keys_of(phrases: tuple[str, ...], language: Language) -> frozenset[str]:
    return frozenset(map(language.phrase_key, phrases))
