"""Present phrases. Only those that may be returned ever become objects."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.index.lookup import MISSING, values_at
from keyphrase_toolkit.index.sparse import best_in_groups
from keyphrase_toolkit.ranking.selection import adds_little, varied_in_groups
from keyphrase_toolkit.text.languages import ENGLISH
from phrase_bank import candidates
from phrase_bank.mining.miner import MinedDocument, MinedPhrase, Occurrence
from phrase_bank.quick.batch import Batch
from phrase_bank.scoring import WEIGHTS, Features, present_log_odds
from phrase_bank.sources import BANK

# A few of the best turn out vague or weak, and others take their places.
_SPARE = 10
# Sums of words deserve less trust than a transformer, and lack its liking for early phrases and
# for those of several words.
_RELATEDNESS, _EARLINESS = 2.0, 0.15

Ranked = tuple[str, MinedPhrase, float]


def best_present(batch: Batch, count: int) -> list[list[Keyphrase]]:
    mentions = batch.mentions
    features = _features(batch)
    before = (
        present_log_odds(features)
        + _EARLINESS * np.log(batch.earliness)
        + WEIGHTS.length * (features.words > 1)
    )
    chosen = best_in_groups(mentions.owner, before, max(candidates.SHORTLIST, 2 * count))
    owners, vectors = mentions.owner[chosen], batch.vectors_of(chosen)
    cosines = np.einsum("ij,ij->i", vectors, batch.vectors[owners])
    log_odds = before[chosen] + _RELATEDNESS * batch.embedder.relatedness(cosines)

    orders = varied_in_groups(
        owners,
        len(batch.documents),
        log_odds,
        vectors,
        batch.embedder,
        count + _SPARE,
        WEIGHTS.repetition,
    )
    numbers, keys = chosen.tolist(), mentions.key[chosen].tolist()
    unknown = (features.document_frequency[chosen] == 0).tolist()

    def suitable(mined: MinedDocument, order: list[tuple[int, float]]) -> Iterator[Ranked]:
        for place, score in order:
            phrase = mentions.phrase(numbers[place])
            if not candidates.is_unfit(mined, phrase, unknown=unknown[place]):
                yield batch.keys[keys[place]], phrase, score

    return [
        _listed(mined, suitable(mined, order), count)
        for mined, order in zip(batch.documents, orders, strict=True)
    ]


def _listed(mined: MinedDocument, ranked: Iterator[Ranked], count: int) -> list[Keyphrase]:
    listed: list[Keyphrase] = []
    for key, found, score in ranked:
        occurrences = mined.with_missed(key, found.occurrences, mined.runs_with(key))
        spans = tuple(map(mined.span, occurrences))
        phrase = Keyphrase(mined.best_spelling(occurrences), key, score, True, BANK, spans)
        if not adds_little(phrase, listed, count):
            listed.append(phrase)
            if len(listed) == count:
                break
    return sorted(listed, key=lambda phrase: (-phrase.score, phrase.key))


def _features(batch: Batch) -> Features:
    """As `candidates.find_candidates` has them, less the neighbours and what the tagger missed."""
    mentions, language = batch.mentions, batch.documents[0].language
    is_word, _, commonness, opens = batch.traits
    owner, firsts = mentions.owner, mentions.firsts
    starts, ends, titled = mentions.starts[firsts], mentions.ends[firsts], mentions.titled[firsts]

    own = batch.in_bank[owner] & (batch.rows != MISSING)
    documents, alone, in_titles = (
        values_at(batch.tables.counts[name], batch.rows)
        for name in ("documents", "alone", "in_title")
    )
    documents = np.maximum(documents - own, 0)
    completeness = np.where(mentions.alone > 0, 1, candidates.wholeness(alone, documents))
    if language is not ENGLISH:
        firmness = cache(batch.documents[0].grammar.firmness)
        firm = [firmness(mentions.classes[a:b]) for a, b in zip(starts, ends, strict=True)]
        recurrences = mentions.count - 1 + documents + titled
        completeness = np.minimum(completeness, candidates.cohesion(np.array(firm), recurrences))

    opening = np.where(mentions.title_ends, mentions.title_ends, candidates.OPENING_WORDS + 1)
    return Features(
        count=mentions.count,
        in_title=starts - mentions.first_words[owner] < opening[owner],
        has_acronym=_has_acronym(batch, np.append(opens, 0)),
        relatedness=np.zeros(len(owner)),
        commonness=np.where(ends - starts == 1, commonness[starts], 0),
        words=np.maximum(mentions.inside(is_word)[firsts], 1),
        completeness=completeness,
        topicality=np.ones(len(owner)),
        title_rate=candidates.title_rate(np.maximum(in_titles - (own & titled), 0), documents),
        conversational=batch.conversational[owner],
        document_frequency=documents,
    )


def _has_acronym(batch: Batch, opens: np.ndarray) -> np.ndarray:
    mentions = batch.mentions
    found = np.zeros(len(mentions), bool)
    bracketed = np.flatnonzero(opens[mentions.ends])
    for place, mention in zip(
        bracketed, np.searchsorted(mentions.bounds, bracketed, "right") - 1, strict=True
    ):
        owner = mentions.owner[mention]
        first = mentions.first_words[owner]
        occurrence = Occurrence(mentions.starts[place] - first, mentions.ends[place] - first)
        found[mention] |= candidates.is_abbreviated(batch.documents[owner], occurrence)
    return found
