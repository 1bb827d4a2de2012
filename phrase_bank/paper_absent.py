"""Absent phrases by AutoKeyGen's own rule and RankScore."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.index.lookup import values_at
from keyphrase_toolkit.ranking.selection import SCORE_DIGITS, best_first
from phrase_bank.context import Context
from phrase_bank.scoring import rank_score
from phrase_bank.sources import GENERATOR, SCATTERED
from phrase_bank.tables import BankTables
from phrase_bank.vectors import PhraseVectors

# What a stem counts for in a generated phrase's TF if the document lacks it.
_MISSING_STEM = 0.5


@dataclass(frozen=True)
class PaperAbsentPhrases:
    """A phrase's TF is the smallest count among its stems."""

    tables: BankTables
    vectors: PhraseVectors
    embedder: Embedder

    def best(self, contexts: Sequence[Context], count: int) -> list[list[Keyphrase]]:
        generated = [context.generated_absent for context in contexts]
        vectors = self.vectors.of_groups(self.tables, generated, self.embedder)
        return [self._best(*pair, count) for pair in zip(contexts, vectors, strict=True)]

    def _best(self, context: Context, vectors: np.ndarray, count: int) -> list[Keyphrase]:
        touched, coverage = context.coverage()
        rows = touched[(coverage == 1) & (self.tables.counts["plain"][touched] >= 2)]
        keys = self.tables.strings("key", rows)
        scattered = list(islice(self._scattered(context, rows, keys), count))
        known = set(keys)
        generated = [p for p in self._generated(context, vectors) if p.key not in known]
        return best_first(scattered + generated, count)

    def _scattered(
        self, context: Context, rows: np.ndarray, keys: list[str]
    ) -> Iterator[Keyphrase]:
        """The bank's phrases whose stems all occur, best first."""
        mined = context.mined
        features = zip(
            keys,
            self.tables.strings("text", rows),
            self.tables.counts["plain"][rows].tolist(),
            (self.vectors.of_rows(rows) @ context.vector).tolist(),
            strict=True,
        )
        scored = []
        for key, text, frequency, cosine in features:
            if uses := min(map(mined.stems.__getitem__, key.split())):
                score = rank_score(uses / mined.length, frequency, context.other_documents, cosine)
                scored.append((-round(score, SCORE_DIGITS), key, text))
        for score, key, text in sorted(scored):
            if not mined.contains(key, text):
                yield Keyphrase(text, key, -score, False, SCATTERED)

    def _generated(self, context: Context, vectors: np.ndarray) -> Iterator[Keyphrase]:
        mined, phrases, rows = (
            context.mined,
            context.generated_absent,
            context.generated_absent_rows,
        )
        frequencies = values_at(self.tables.counts["documents"], rows).tolist()
        cosines = (vectors @ context.vector).tolist()
        for phrase, frequency, cosine in zip(phrases, frequencies, cosines, strict=True):
            stems = phrase.key.split()
            uses = min(mined.stems[stem] or _MISSING_STEM for stem in stems)
            holders = frequency or self._holders_of_rarest(stems)
            score = rank_score(uses / mined.length, holders, context.other_documents, cosine)
            yield Keyphrase(phrase.text, phrase.key, score, False, GENERATOR)

    def _holders_of_rarest(self, stems: list[str]) -> int:
        """With a DF of zero, any new pair of common words would outrank the bank's phrases."""
        index = self.tables.neighbours
        holders = index.document_frequencies(index.term_rows(dict.fromkeys(stems, 1)))
        return int(min(holders[holders > 0], default=0))
