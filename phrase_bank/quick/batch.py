"""A batch of documents seen against a bank, with vectors that are sums over words."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np
from scipy.sparse import csr_array

from keyphrase_toolkit.core.document import fingerprint
from keyphrase_toolkit.index.lookup import MISSING, find_rows
from keyphrase_toolkit.index.sparse import bounds_of, ranges
from keyphrase_toolkit.index.static_embedding import StaticEmbedder, unit
from keyphrase_toolkit.index.word_table import WordTable
from keyphrase_toolkit.text.languages import ENGLISH, Language
from phrase_bank import candidates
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

        forms, numbers = mentions.numbered_forms
        self.traits = _traits(documents[0].language).rows(forms)[numbers].T
        """A cell for each word, in the rows that `_traits_of` names."""
        asking = np.diff(bounds_of(self.traits[1])[mentions.first_words])
        self.conversational = np.array(list(map(candidates.asks_enough, asking, documents)))

        self._words = embedder.word_vectors(forms)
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


@cache
def _traits(language: Language) -> WordTable:
    return WordTable(partial(_traits_of, language))


def _traits_of(language: Language, forms: list[str]) -> np.ndarray:
    """Whether each adds to a phrase's length, whether it asks, its commonness, and if it is "("."""

    def traits(form: str) -> tuple[float, ...]:
        key, lower = language.word_key(form), form.lower()
        is_word = bool(key) and (language is ENGLISH or lower not in language.function_words)
        commonness = candidates.commonness(key, form, language) if key else 0
        return is_word, lower in language.asking_words, commonness, form == "("

    return np.array(list(map(traits, forms)), float)
