"""The phrases of a batch of documents as columns, for work that would be slow one at a time."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np
import pyarrow as pa

from keyphrase_toolkit.index.sparse import bounds_of
from phrase_bank.mining.miner import MinedDocument, MinedPhrase, Occurrence


class Mentions:
    """A mention is a phrase in a document. They are in order of document and first occurrence.

    The documents' words are numbered through. `starts`, `ends` and `titled` have a cell for each
    occurrence, grouped by mention; the other arrays have one for each mention.
    """

    def __init__(self, documents: Sequence[MinedDocument]) -> None:
        self.documents = documents
        self.first_words = bounds_of(len(document.forms) for document in documents)
        found = [document.keyed_places() for document in documents]
        owners = np.repeat(np.arange(len(found)), [len(keys) for keys, _ in found])
        cells = chain.from_iterable(chain.from_iterable(places for _, places in found))
        places = np.fromiter(cells, np.int64, 4 * len(owners)).reshape(-1, 4)

        self.distinct_keys, keys = _numbered([key for keys, _ in found for key in keys])
        mentions = pa.array(owners * len(self.distinct_keys) + keys).dictionary_encode()
        order = np.argsort(mentions.indices.to_numpy(), kind="stable")
        self.count = np.bincount(mentions.indices.to_numpy())
        self.bounds = bounds_of(self.count)
        self.firsts = self.bounds[:-1]
        self.owner, self.key = owners[order][self.firsts], keys[order][self.firsts]

        starts, ends, whole, plain = places[order].T
        owners = owners[order]
        self.starts, self.ends = starts + self.first_words[owners], ends + self.first_words[owners]
        self.title_ends = np.array([document.title_end for document in documents], int)
        self.titled = starts < self.title_ends[owners]
        self.alone, self.plain = self.total(whole), self.total(plain)

    def __len__(self) -> int:
        return len(self.count)

    @cached_property
    def forms(self) -> list[str]:
        return list(chain.from_iterable(document.forms for document in self.documents))

    @cached_property
    def classes(self) -> str:
        return "".join(document.classes for document in self.documents)

    @cached_property
    def numbered_forms(self) -> tuple[list[str], np.ndarray]:
        """The distinct forms, and each word's place among them."""
        distinct, numbers = _numbered(self.forms)
        return distinct.to_pylist(), numbers

    def total(self, by_occurrence: np.ndarray) -> np.ndarray:
        return np.add.reduceat(by_occurrence.astype(int), self.firsts)

    def inside(self, by_word: np.ndarray) -> np.ndarray:
        """For each occurrence, the sum over its words."""
        sums = bounds_of(by_word)
        return sums[self.ends] - sums[self.starts]

    def phrase(self, mention: int) -> MinedPhrase:
        """As its own document numbers the words."""
        starts, ends, bounds, alone, plain = self._as_lists
        own = slice(bounds[mention], bounds[mention + 1])
        return MinedPhrase(
            list(map(Occurrence, starts[own], ends[own])), alone[mention], plain[mention]
        )

    @cached_property
    def _as_lists(self) -> list[list[int]]:
        before = np.repeat(self.first_words[self.owner], self.count)
        columns = (self.starts - before, self.ends - before, self.bounds, self.alone, self.plain)
        return [column.tolist() for column in columns]


def _numbered(strings: list[str]) -> tuple[pa.Array, np.ndarray]:
    encoded = pa.array(strings, pa.string()).dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy()
