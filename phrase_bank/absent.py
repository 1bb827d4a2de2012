"""Phrases of the bank that suit a document although it does not contain them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.engine.embedding import Embedder
from keyphrase_toolkit.engine.lookup import MISSING, find_rows, values_at
from keyphrase_toolkit.engine.selection import best_first, varied
from phrase_bank.borrowing import BorrowingRules
from phrase_bank.candidates import commonness
from phrase_bank.context import Context
from phrase_bank.scoring import WEIGHTS, absent_scores, rank_score
from phrase_bank.tables import BankTables
from phrase_bank.vectors import PhraseVectors

SCATTERED, NEIGHBOURS, NEAREST = "scattered", "neighbours", "nearest"

_NEAREST_PHRASES = 100
_SHORTLIST = 20
# Below these a guess is noise. They are what keeps a small bank quiet.
_LEAST_RELATEDNESS = 0.1
_LEAST_SCORE = 0.02
# Words as common as "approach" suit every document a little, so they must suit this one well.
_EVERYDAY_WORD = 2.0
_LEAST_FOR_EVERYDAY_WORDS = 0.25
# A phrase is the neighbours' if at least this share of them holds it.
_NEIGHBOURS_SHARE = 0.01


@dataclass(frozen=True)
class AbsentPhrases:
    tables: BankTables
    vectors: PhraseVectors
    embedder: Embedder
    rules: BorrowingRules

    def by_default(self, contexts: Sequence[Context], count: int) -> list[list[Keyphrase]]:
        queries = np.array([context.vector for context in contexts])
        _, nearest = self.vectors.nearest(queries, _NEAREST_PHRASES)
        return [self._default(*pair, count) for pair in zip(contexts, nearest, strict=True)]

    def by_paper(self, contexts: Sequence[Context], count: int) -> list[list[Keyphrase]]:
        return [self._paper(context, count) for context in contexts]

    def _default(self, context: Context, nearest: np.ndarray, count: int) -> list[Keyphrase]:
        coverage = self._coverage(context)
        voted, votes = context.votes
        rows = np.unique(np.concatenate([np.flatnonzero(coverage == 1), voted, nearest]))
        rows = rows[self.rules.frequent_enough(rows)]
        relatedness = self.embedder.relatedness(self.vectors.of_rows(rows) @ context.vector)
        rows, relatedness = (a[relatedness >= _LEAST_RELATEDNESS] for a in (rows, relatedness))

        keys, texts = self.tables.strings("key", rows), self.tables.strings("text", rows)
        shares = values_at(votes, find_rows(voted, rows))
        common = np.array(list(map(commonness, keys, texts)))
        scores = absent_scores(
            neighbour_share=shares,
            relatedness=relatedness,
            coverage=coverage[rows],
            titles=self.tables.counts["in_title"][rows],
            commonness=common,
        )
        scores[(common > _EVERYDAY_WORD) & (relatedness < _LEAST_FOR_EVERYDAY_WORDS)] = 0
        allowed = (
            i
            for i in np.argsort(-scores, kind="stable")
            if scores[i] >= _LEAST_SCORE
            and not self._is_a_modifier(rows[i], texts[i])
            and not context.mined.contains(keys[i], texts[i])
            and self.rules.may_borrow(rows[i], texts[i], context.mined)
        )
        shortlist = list(islice(allowed, max(_SHORTLIST, 2 * count)))

        by_neighbours = (shares >= _NEIGHBOURS_SHARE) | ~np.isin(rows, nearest)
        sources = np.select([coverage[rows] == 1, by_neighbours], [SCATTERED, NEIGHBOURS], NEAREST)
        phrases = [
            Keyphrase(texts[i], keys[i], float(scores[i]), False, str(sources[i]))
            for i in shortlist
        ]
        vectors = self.vectors.of_rows(rows[shortlist])
        relatedness = self.embedder.relatedness(vectors @ vectors.T)
        chosen = varied(phrases, relatedness, count, WEIGHTS.repetition)
        return [phrase for phrase in chosen if phrase.score >= _LEAST_SCORE]

    def _is_a_modifier(self, row: int, text: str) -> bool:
        """Such as "large-scale", which passes for a noun only now and then."""
        counts = self.tables.counts
        return (
            "-" in text and " " not in text and 2 * counts["alone"][row] < counts["documents"][row]
        )

    def _paper(self, context: Context, count: int) -> list[Keyphrase]:
        """Phrases whose stems all occur, by RankScore; TF is the smallest count among the stems."""
        mined, frequencies = context.mined, self.tables.counts["plain"]
        rows = np.flatnonzero((self._coverage(context) == 1) & (frequencies >= 2))
        features = zip(
            self.tables.strings("key", rows),
            self.tables.strings("text", rows),
            frequencies[rows].tolist(),
            (self.vectors.of_rows(rows) @ context.vector).tolist(),
            strict=True,
        )
        phrases = []
        for key, text, frequency, cosine in features:
            uses = min(mined.stems[stem] for stem in key.split())
            if uses and not mined.contains(key, text):
                score = rank_score(uses / mined.length, frequency, context.other_documents, cosine)
                phrases.append(Keyphrase(text, key, score, False, SCATTERED))
        return best_first(phrases, count)

    def _coverage(self, context: Context) -> np.ndarray:
        """For each phrase of the bank, the share of its terms that the document has."""
        terms = self.tables.neighbours.term_rows(context.mined.terms)
        held = self.tables.term_phrases[terms[terms != MISSING]].indices
        coverage = np.zeros(len(self.tables.phrases), dtype=np.float32)
        rows, counts = np.unique(held, return_counts=True)
        coverage[rows] = counts / self.tables.counts["terms"][rows]
        return coverage
