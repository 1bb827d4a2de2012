"""Phrases that suit a document although it does not contain them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, repeat

import numpy as np

from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.index.lookup import find_rows, values_at
from keyphrase_toolkit.ranking.selection import varied
from phrase_bank.candidates import commonness
from phrase_bank.context import Context, Generated
from phrase_bank.privacy import PrivacyRules
from phrase_bank.scoring import WEIGHTS, absent_scores
from phrase_bank.sources import GENERATOR, NEAREST, NEIGHBOURS, SCATTERED
from phrase_bank.tables import BankTables
from phrase_bank.vectors import PhraseVectors

_NEAREST_PHRASES = 100
_SHORTLIST = 20
# Below these a guess is noise. They are what keeps a small bank quiet.
_LEAST_RELATEDNESS = 0.1
LEAST_SCORE = 0.02
# Words as common as "approach" suit every document a little, so they must suit this one well.
_EVERYDAY_WORD = 2.0
_LEAST_FOR_EVERYDAY_WORDS = 0.25
# A phrase is the neighbours' if at least this share of them holds it.
_NEIGHBOURS_SHARE = 0.01


@dataclass(frozen=True)
class _Guesses:
    """Columns, with a cell for each candidate."""

    rows: np.ndarray
    """In the phrase table, or `MISSING`."""
    keys: list[str]
    texts: list[str]
    vectors: np.ndarray
    coverage: np.ndarray
    from_bank: np.ndarray


@dataclass(frozen=True)
class AbsentPhrases:
    tables: BankTables
    vectors: PhraseVectors
    embedder: Embedder
    rules: PrivacyRules

    def best(self, contexts: Sequence[Context], count: int) -> list[list[Keyphrase]]:
        queries = np.array([context.vector for context in contexts])
        _, nearest = self.vectors.nearest(queries, _NEAREST_PHRASES)
        coined = [self._beyond_the_bank(context) for context in contexts]
        vectors = self.vectors.of_groups(self.tables, coined, self.embedder)
        guesses = map(self._guesses, contexts, nearest, coined, vectors)
        return [self._best(*own, count) for own in zip(contexts, nearest, guesses, strict=True)]

    def _beyond_the_bank(self, context: Context) -> list[Generated]:
        """Generated phrases that the bank lacks, or has too seldom to offer them itself."""
        phrases, rows = context.generated_absent, context.generated_absent_rows
        return [
            phrase
            for phrase, row, offered in zip(
                phrases, rows, self.rules.frequent_enough(rows), strict=True
            )
            if not offered and self.rules.may_borrow(row, phrase.text, context.mined)
        ]

    def _guesses(
        self, context: Context, nearest: np.ndarray, coined: list[Generated], vectors: np.ndarray
    ) -> _Guesses:
        touched, coverage = context.coverage()
        scattered = touched[coverage == 1]
        found = (scattered, context.votes[0], nearest, context.generated_absent_rows)
        rows = np.unique(np.concatenate(found))
        rows = rows[self.rules.frequent_enough(rows)]
        keys = [phrase.key for phrase in coined]
        return _Guesses(
            np.concatenate([rows, self.tables.rows_of(keys)]),
            self.tables.strings("key", rows) + keys,
            self.tables.strings("text", rows) + [phrase.text for phrase in coined],
            np.concatenate([self.vectors.of_rows(rows), vectors]),
            # The generator coins phrases from the document's words, so having them proves nothing.
            np.pad(values_at(coverage, find_rows(touched, rows)), (0, len(coined))),
            np.arange(len(rows) + len(coined)) < len(rows),
        )

    def _best(
        self, context: Context, nearest: np.ndarray, guesses: _Guesses, count: int
    ) -> list[Keyphrase]:
        rows, keys, texts = guesses.rows, guesses.keys, guesses.texts
        voted, votes = context.votes
        shares = values_at(votes, find_rows(voted, rows))
        chances = {phrase.key: phrase.probability for phrase in context.generated_absent}
        generated = np.array([chances.get(key, 0) for key in keys])
        scores = self._scores(context, guesses, shares + generated)
        allowed = (
            i
            for i in np.argsort(-scores, kind="stable")
            if scores[i] >= LEAST_SCORE
            and self.rules.may_offer(rows[i], keys[i], texts[i], context.mined)
        )
        shortlist = list(islice(allowed, max(_SHORTLIST, 2 * count)))

        by_generator = (generated > shares) | ~guesses.from_bank
        by_neighbours = (shares >= _NEIGHBOURS_SHARE) | ~np.isin(rows, nearest)
        sources = np.select(
            [by_generator, guesses.coverage == 1, by_neighbours],
            [GENERATOR, SCATTERED, NEIGHBOURS],
            NEAREST,
        )
        phrases = [
            Keyphrase(texts[i], keys[i], float(scores[i]), False, str(sources[i]))
            for i in shortlist
        ]
        vectors = guesses.vectors[shortlist]
        relatedness = self.embedder.relatedness(vectors @ vectors.T)
        chosen = varied(
            phrases, relatedness, count, WEIGHTS.repetition, context.mined.language.linking_keys
        )
        return [phrase for phrase in chosen if phrase.score >= LEAST_SCORE]

    def _scores(self, context: Context, guesses: _Guesses, votes: np.ndarray) -> np.ndarray:
        relatedness = self.embedder.relatedness(guesses.vectors @ context.vector)
        language = repeat(context.mined.language)
        common = np.array(list(map(commonness, guesses.keys, guesses.texts, language)))
        scores = absent_scores(
            votes=votes,
            from_bank=guesses.from_bank,
            relatedness=relatedness,
            coverage=guesses.coverage,
            titles=values_at(self.tables.counts["in_title"], guesses.rows),
            commonness=common,
        )
        return np.where(related_enough(relatedness, common), scores, 0)


def related_enough(relatedness: np.ndarray, commonness: np.ndarray) -> np.ndarray:
    least = np.where(commonness > _EVERYDAY_WORD, _LEAST_FOR_EVERYDAY_WORDS, _LEAST_RELATEDNESS)
    return relatedness >= least
