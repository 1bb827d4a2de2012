"""The phrases of a batch of documents as columns, for work that would be slow one at a time."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa

from keyphrase_toolkit.index.sparse import bounds_of
from keyphrase_toolkit.text.analysis import Analysis, Occurrence
from phrase_bank.mining.miner import keyed_places


class Mentions:
    """A mention is a phrase in a document. They are in order of document and first occurrence.

    The documents' words are numbered through. `starts`, `ends` and `titled` have a cell for each
    occurrence, grouped by mention; the other arrays have one for each mention.
    """

    def __init__(self, analyses: Sequence[Analysis], classes: Sequence[str]) -> None:
        self.analyses, self.classes = analyses, classes
        self.first_words = bounds_of(map(len, analyses))
        found = list(map(keyed_places, analyses, classes))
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
        self.title_lengths = np.array([analysis.title_length for analysis in analyses], int)
        self.titled = starts < self.title_lengths[owners]
        self.alone, self.plain = self.total(whole), self.total(plain)

    def __len__(self) -> int:
        return len(self.count)

    @cached_property
    def forms(self) -> list[str]:
        return list(chain.from_iterable(analysis.forms for analysis in self.analyses))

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

    def occurrences(self) -> list[list[Occurrence]]:
        """Return each mention's, as its own document numbers the words."""
        before = np.repeat(self.first_words[self.owner], self.count)
        places = list(
            zip((self.starts - before).tolist(), (self.ends - before).tolist(), strict=True)
        )
        return [places[start:end] for start, end in pairwise(self.bounds.tolist())]

    def find(self, owner: int, key: str) -> int | None:
        """Return the number of a document's mention with this key."""
        first, end = np.searchsorted(self.owner, [owner, owner + 1]).tolist()
        keys = self.distinct_keys.take(self.key[first:end]).to_pylist()
        return first + keys.index(key) if key in keys else None


def _numbered(strings: list[str]) -> tuple[pa.Array, np.ndarray]:
    encoded = pa.array(strings, pa.string()).dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy()
