"""Absent phrases: those of a few neighbours, within the same rules on borrowing."""

from itertools import islice

import numpy as np
from scipy.special import logit

from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.index.lookup import MISSING, find_rows
from keyphrase_toolkit.index.neighbours import Effort
from keyphrase_toolkit.index.sparse import best_in_groups, cells_of
from keyphrase_toolkit.ranking.selection import varied_in_groups
from phrase_bank.absent import LEAST_SCORE, related_enough
from phrase_bank.candidates import commonness
from phrase_bank.context import SHARPNESS
from phrase_bank.privacy import PrivacyRules
from phrase_bank.quick.batch import Batch
from phrase_bank.scoring import WEIGHTS, absent_scores
from phrase_bank.sources import NEIGHBOURS, SCATTERED

_NEIGHBOURS = 20
_EFFORT = Effort(terms=12, depth=100)
_SHORTLIST = 30
# Sums of words find "research" related to any paper, so a lone word counts as this much commoner.
# Posts are spared, since their tags are mostly single words.
_LONE_WORD = 4.5


def best_absent(batch: Batch, rules: PrivacyRules, count: int) -> list[list[Keyphrase]]:
    tables, documents = batch.tables, batch.documents
    owners, rows, votes = _votes(batch, rules)
    titles = tables.counts["in_title"][rows]
    vague = _LONE_WORD * ((tables.counts["terms"][rows] < 2) & ~batch.conversational[owners])
    before = absent_scores(
        votes=votes, from_bank=1, relatedness=0, coverage=0, titles=titles, commonness=vague
    )
    chosen = best_in_groups(owners, before, max(_SHORTLIST, 3 * count))
    owners, rows = owners[chosen], rows[chosen]

    keys, texts = (tables.strings(column, rows) for column in ("key", "text"))
    vectors = batch.embedder.embed(texts)
    relatedness = batch.embedder.relatedness(np.einsum("ij,ij->i", vectors, batch.vectors[owners]))
    common = np.array(
        [commonness(*own, documents[0].language) for own in zip(keys, texts, strict=True)]
    )
    held = [
        sum(map(documents[o].terms.__contains__, k.split()))
        for o, k in zip(owners.tolist(), keys, strict=True)
    ]
    coverage = np.minimum(held / tables.counts["terms"][rows].clip(min=1), 1)
    scores = absent_scores(
        votes=votes[chosen],
        from_bank=1,
        relatedness=relatedness,
        coverage=coverage,
        titles=titles[chosen],
        commonness=common + vague[chosen],
    )
    kept = np.flatnonzero(related_enough(relatedness, common) & (scores >= LEAST_SCORE))
    orders = varied_in_groups(
        owners[kept],
        len(documents),
        logit(scores[kept]),
        vectors[kept],
        batch.embedder,
        2 * count + 5,
        WEIGHTS.repetition,
    )

    lists, places, numbers, scattered = [], kept.tolist(), rows.tolist(), (coverage == 1).tolist()
    for mined, order in zip(documents, orders, strict=True):
        allowed = (
            Keyphrase(texts[i], keys[i], score, False, SCATTERED if scattered[i] else NEIGHBOURS)
            for i, score in ((places[place], score) for place, score in order)
            if score >= LEAST_SCORE and rules.may_offer(numbers[i], keys[i], texts[i], mined)
        )
        lists.append(sorted(islice(allowed, count), key=lambda phrase: (-phrase.score, phrase.key)))
    return lists


def _votes(batch: Batch, rules: PrivacyRules) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Ascending pairs of a document and a phrase that it lacks, with the neighbours' share."""
    tables, mentions = batch.tables, batch.mentions
    # A text with no noun phrase gives no ground for a guess.
    grounded = np.bincount(mentions.owner, minlength=len(batch.documents)) > 0
    queries = [
        mined.terms if ok else {} for mined, ok in zip(batch.documents, grounded, strict=True)
    ]
    found = tables.neighbours.search_each(queries, _NEIGHBOURS, _EFFORT)
    neighbours, similarities = map(np.concatenate, zip(*found, strict=True))
    searchers = np.repeat(np.arange(len(found)), [len(own.rows) for own in found])
    weights = similarities.astype(float) ** SHARPNESS
    weights /= np.bincount(searchers, weights)[searchers]

    cells, sizes = cells_of(tables.document_phrases, neighbours)
    rows, width = tables.document_phrases.indices[cells], max(len(tables.phrases), 1)
    offered = rules.frequent_enough(rows)
    pairs, places = np.unique(
        (np.repeat(searchers * width, sizes) + rows)[offered], return_inverse=True
    )
    votes = np.bincount(places, np.repeat(weights, sizes)[offered], len(pairs))
    own = (mentions.owner * width + batch.rows)[batch.rows != MISSING]
    lacked = np.ones(len(pairs) + 1, bool)
    lacked[find_rows(pairs, own)] = False  # `MISSING` lands on the extra cell
    return *np.divmod(pairs[lacked[:-1]], width), votes[lacked[:-1]]
