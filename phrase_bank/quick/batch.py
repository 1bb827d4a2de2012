"""A batch of documents seen against a bank, with vectors that are sums over words."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from keyphrase_toolkit.core.document import fingerprint
from keyphrase_toolkit.engine.lookup import MISSING, find_rows
from keyphrase_toolkit.engine.sparse import bounds_of, ranges
from keyphrase_toolkit.engine.static_embedding import StaticEmbedder, unit
from phrase_bank.mining.mentions import Mentions
from phrase_bank.mining.miner import MinedDocument
from phrase_bank.tables import BankTables

# In a document's vector, a word weighs one over its place plus this.
_OPENING = 10


class Batch:
    def __init__(
        self, documents: Sequence[MinedDocument], tables: BankTables, embedder: StaticEmbedder
    ) -> None:
        self.documents, self.tables, self.embedder = documents, tables, embedder
        self.mentions = mentions = Mentions(documents)
        self.keys: list[str] = mentions.distinct_keys.to_pylist()
        self.rows = tables.rows_of(self.keys)[mentions.key]
        """Each mention's in the phrase table, or `MISSING`."""
        marks = np.array([fingerprint(mined.document) for mined in documents], np.uint64)
        self.in_bank = find_rows(tables.fingerprints, marks) != MISSING

        self._words = embedder.word_vectors(mentions.numbered_forms[0])
        lengths = np.diff(mentions.first_words)
        places = ranges(np.zeros_like(lengths), lengths)
        self.vectors = self._sums(mentions.first_words[:-1], lengths, 1 / (places + _OPENING))

    @property
    def earliness(self) -> np.ndarray:
        """Of each mention: 1 at the opening, and falling as a word's weight does."""
        mentions = self.mentions
        places = mentions.starts[mentions.firsts] - mentions.first_words[mentions.owner]
        return _OPENING / (places + _OPENING)

    def vectors_of(self, chosen: np.ndarray) -> np.ndarray:
        """Of some mentions."""
        firsts = self.mentions.firsts[chosen]
        starts, ends = self.mentions.starts[firsts], self.mentions.ends[firsts]
        return self._sums(starts, ends - starts, np.ones((ends - starts).sum()))

    def _sums(self, starts: np.ndarray, lengths: np.ndarray, weights: np.ndarray) -> np.ndarray:
        words = self.mentions.numbered_forms[1][ranges(starts, lengths)]
        cells = (weights.astype(np.float32), words, bounds_of(lengths))
        return unit(csr_array(cells, shape=(len(starts), len(self._words))) @ self._words)
