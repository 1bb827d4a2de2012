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
from keyphrase_toolkit.ranking.steering.evidence import index_for, vectors_for
from keyphrase_toolkit.ranking.steering.implied import implied_terms
from keyphrase_toolkit.ranking.steering.mapping import DocumentTerms, terms_of
from keyphrase_toolkit.ranking.steering.meaning import warn_of_limits
from keyphrase_toolkit.ranking.steering.subjects import MEANING, SUBJECTS, SYNONYM, SubjectPipelines
from keyphrase_toolkit.text.concepts import phrase_concept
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
    """The present phrases that a tier which decides their number would have given."""


def steered_phrases(
    documents: Sequence[Document],
    batch_of: Callable[[Sequence[Document]], Batch],
    tier: Pipelines,
    options: Options,
) -> Lists:
    """Return each document's phrases. Filters alone leave a list as it is unless they cut it."""
    if isinstance(tier, SubjectPipelines):
        return _subjects(batch_of(documents), tier.present)
    if options.subjects:
        batch = batch_of(documents)
        warn_of_limits(index_for(batch), batch.embedder)
        return _subjects(batch, SUBJECTS)
    if options.diversity or options.seed_words or options.vocabulary:
        is_wide = bool(options.diversity or options.seed_words)
        return _ranked_again(documents, batch_of, tier, options, is_wide)
    batch = batch_of(documents)
    lists = tier.phrases(batch, options.top_k, options.absent_k)
    cut_kinds = [
        {p.present for p in phrases if p.score >= options.min_score and not _is_allowed(p, batch)}
        for phrases in lists
    ]
    rows = [row for row, kinds in enumerate(cut_kinds) if kinds]
    is_wide = bool(options.min_words > 1 or options.max_words)
    again = _ranked_again([documents[row] for row in rows], batch_of, tier, options, is_wide)
    for row, phrases in zip(rows, again, strict=True):
        lists[row] = [
            phrase
            for present in (True, False)
            for phrase in (phrases if present in cut_kinds[row] else lists[row])
            if phrase.present == present
        ]
    return lists


def _subjects(batch: Batch, ranking: Pipeline) -> Lists:
    """Return the best terms as one list, or as a model's present and absent phrases."""
    options = batch.options
    counts = [options.subjects] if options.subjects else [options.top_k, options.absent_k]
    is_filtered = options.stop_phrases or options.min_words > 1 or options.max_words
    if options.subjects and not (is_filtered or options.diversity or options.seed_words):
        return ranking.phrases(batch, options.subjects)
    decided = [] if options.subjects else ranking.phrases(batch)
    wanted = sum(count or 0 for count in counts)
    lists = ranking.phrases(batch, _GROWTH * _with_spare(wanted, True)) if wanted else decided
    second_pass = Pipeline(
        sources=("ranked_terms",),
        variants={"vector": "embedding"},
        pruning=(Where("allowed"),),
        scorer=_seeded,
        selection=(AtLeast(options.min_score), partial(_cut_subjects, counts)),
        count=1,
    )
    return second_pass.phrases(batch.changed(FirstPass(lists, decided)))


def _ranked_again(
    documents: Sequence[Document],
    batch_of: Callable[[Sequence[Document]], Batch],
    tier: Pipelines,
    options: Options,
    is_wide: bool,
) -> Lists:
    """Choose from longer lists, and from still longer ones where the filters leave too few."""
    decides = options.top_k is None and bool(tier.present.deciding)
    top_k = tier.present.count if options.top_k is None else options.top_k
    absent_k = tier.absent.count if options.absent_k is None else options.absent_k
    counts = [None if decides else top_k, absent_k]
    second_pass = Pipeline(
        sources=("first_pass", "implied_by_meaning"),
        variants={"vector": "embedding"},
        pruning=(Where("allowed"), _each_term_once),
        scorer=_seeded,
        selection=(AtLeast(options.min_score), partial(_cut, counts)),
        count=1,
    )
    # Present phrases also lead to absent terms.
    fetched = [
        _WIDE if decides else _with_spare(top_k or DEFAULT_TOP_K, is_wide),
        _with_spare(absent_k, is_wide or options.vocabulary_only),
    ]
    results: dict[int, list[Keyphrase]] = {}
    rows = list(range(len(documents)))
    while rows:
        batch = batch_of([documents[row] for row in rows])
        # A tier that decides has scored this many in any case.
        present = tier.present.phrases(
            batch, max(fetched[0], tier.present.count if tier.present.deciding else 0)
        )
        # Only the most that it may give is raised, so what it withholds stays withheld.
        absent = tier.absent.changed(count=fetched[1]).phrases(
            batch, None if options.absent_k is None else fetched[1]
        )
        lists = [first + second for first, second in zip(present, absent, strict=True)]
        decided = tier.present.phrases(batch) if decides else []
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


def _with_spare(count: int, is_wide: bool) -> int:
    return count and (max(3 * count, _WIDE) if is_wide else count + _SPARE)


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
def ranked_terms(batch: Batch) -> Candidates:
    return Candidates.of_phrases(batch, batch[FirstPass].lists)


@source
def implied_by_meaning(batch: Batch) -> Candidates:
    """A vocabulary's terms that mean the same as the best phrases."""
    lists, terms = _as_terms(batch)
    if batch.options.vocabulary is None or batch.options.absent_k == 0:
        return Candidates(batch, [])
    warn_of_limits(index_for(batch), batch.embedder)
    vectors = vectors_for(batch)
    return Candidates.of_phrases(batch, implied_terms(vectors, terms, lists) if vectors else [])


@per_batch
def _as_terms(batch: Batch) -> tuple[Lists, list[DocumentTerms]]:
    lists = [
        [p for p in phrases if not _is_stopped(p, batch)] for phrases in batch[FirstPass].lists
    ]
    if batch.options.vocabulary is None:
        return lists, []
    terms = terms_of(batch)
    lists = [list(named.mapped(phrases)) for named, phrases in zip(terms, lists, strict=True)]
    if batch.options.vocabulary_only:  # beside free phrases, terms keep the tier's scale
        lists = list(map(DocumentTerms.weighed, terms, lists))
    return lists, terms


@feature
def allowed(candidates: Candidates) -> np.ndarray:
    return np.array(
        [_is_allowed(p, candidates.batch) for phrases in candidates.phrases() for p in phrases]
    )


@feature
def stopped(candidates: Candidates) -> np.ndarray:
    return np.array(
        [_is_stopped(p, candidates.batch) for phrases in candidates.phrases() for p in phrases]
    )


def _is_allowed(phrase: Keyphrase, batch: Batch) -> bool:
    """Whether a phrase is no stop phrase, and is of the length and the kind that are wanted."""
    options, language = batch.options, batch.language
    words = phrase.text.split() if language.spaced else language.words_of(phrase.text)
    return (
        options.min_words <= len(words) <= (options.max_words or math.inf)
        and not (options.vocabulary_only and phrase.term_id is None)
        and not _is_stopped(phrase, batch)
    )


def _is_stopped(phrase: Keyphrase, batch: Batch) -> bool:
    concepts = _concepts_of(batch.options.stop_phrases, batch.language)
    return phrase.concept in concepts or bool(
        concepts
        and phrase.acronym
        and phrase_concept(phrase.acronym, batch.language.code) in concepts
    )


def _each_term_once(candidates: Candidates) -> Candidates:
    """Keep the best row for each term and each concept. A present one, then a term, comes first."""
    owners, concepts, terms = candidates.owners, candidates["concept"], candidates["term_id"]
    is_free = np.array([term is None for term in terms])
    rows = np.lexsort((-candidates["score"], is_free, ~candidates["present"], owners)).tolist()
    for names in (np.where(is_free, concepts, terms), concepts):
        firsts: dict[tuple[object, ...], int] = {}
        for row in rows:
            firsts.setdefault((owners[row], names is concepts or is_free[row], names[row]), row)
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
        if len(kind) and not present and counts[0] is None and batch.options.absent_k is None:
            # These stand for present phrases, so they must reach the same bar.
            is_own = ~np.isin(kind["source"], [SYNONYM, MEANING])
            kind = kind.take(is_own | _as_good_as_decided(kind))
        if not len(kind):
            continue
        if count is None:
            good = kind.owners[_as_good_as_decided(kind)]
            wanted = np.bincount(good, minlength=len(batch)).clip(min=1)
        else:
            wanted = np.full(len(batch), min(count, len(kind)))
        kinds.append(_best(kind, wanted))
    return Candidates.joined(batch, kinds)


def _cut_subjects(counts: Sequence[int | None], candidates: Candidates) -> Candidates:
    """Keep the best of all if there is one count; else of each kind, or those decided on."""
    batch, kinds = candidates.batch, []
    is_present = candidates["present"]
    masks = [is_present, ~is_present] if len(counts) > 1 else [np.ones_like(is_present)]
    for mask, count in zip(masks, counts, strict=True):
        if count != 0 and len(kind := candidates.take(mask)):
            good = kind.owners if count else kind.owners[_as_good_as_decided(kind)]
            sizes = np.bincount(good, minlength=len(batch))
            kinds.append(_best(kind, sizes.clip(max=count) if count else sizes))
    return Candidates.joined(batch, kinds)


def _best(candidates: Candidates, wanted: np.ndarray) -> Candidates:
    """Keep so many rows of each document: the best, or the most diverse."""
    if (diversity := candidates.batch.options.diversity) and wanted.any():
        candidates = MarginalRelevance(diversity)(candidates, wanted)
    candidates = best_first(candidates) if len(candidates) else candidates
    places = np.arange(len(candidates)) - np.searchsorted(candidates.owners, candidates.owners)
    return candidates.take(places < wanted[candidates.owners])


def _as_good_as_decided(candidates: Candidates) -> np.ndarray:
    """Return whether each scores as well as the present phrases that the tier decided on."""
    decided = candidates.batch[FirstPass].decided
    bars = [min((phrase.score for phrase in phrases), default=math.inf) for phrases in decided]
    return candidates["score"].round(SCORE_DIGITS) >= np.array(bars)[candidates.owners]


@lru_cache(maxsize=8)
def _concepts_of(phrases: tuple[str, ...], language: Language) -> frozenset[str]:
    return frozenset(phrase_concept(phrase, language.code) for phrase in phrases)


@lru_cache(maxsize=8)
def _keys_of(phrases: tuple[str, ...], language: Language) -> frozenset[str]:
    return frozenset(map(language.phrase_key, phrases))
