"""The phrases of a batch of documents as columns, for work that would be slow one at a time."""

from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from keyphrase_toolkit.index.lookup import numbered
from keyphrase_toolkit.index.sparse import bounds_of, ranges
from keyphrase_toolkit.text.analysis import Analysis, Occurrence
from keyphrase_toolkit.text.grammar.base import WordClass
from keyphrase_toolkit.text.languages import ENGLISH
from phrase_bank.mining.miner import places_in, word_classes
from phrase_bank.mining.tagger import PosTagger


class Mentions:
    """A mention is a phrase in a document. They are in order of document and first occurrence.

    The documents' words are numbered through. `starts`, `ends` and `titled` have a cell for each
    occurrence, grouped by mention; the other arrays have one for each mention.
    """

    def __init__(self, analyses: Sequence[Analysis], tagger: PosTagger) -> None:
        self.analyses = analyses
        self.first_words = bounds_of(map(len, analyses))
        self.language = analyses[0].language if analyses else ENGLISH
        self.forms = list(chain.from_iterable(analysis.forms for analysis in analyses))
        distinct, numbers = numbered(self.forms)
        self.numbered_forms: tuple[list[str], np.ndarray] = distinct.to_pylist(), numbers
        """The distinct forms, and each word's place among them."""
        self.classes = classes = word_classes(analyses, *self.numbered_forms, tagger)
        self.letters = np.frombuffer("".join(classes).encode(), np.uint8)
        """The class of each word."""
        keys = pa.array(list(map(self.language.word_key, self.numbered_forms[0])), pa.string())
        self._forms, self._keys = distinct.take(numbers), keys.take(numbers)
        self._is_word = pc.binary_length(keys).to_numpy()[numbers] > 0

        places, keys = self._keyed(places_in(self.language.grammar, classes))
        owners = np.searchsorted(self.first_words, places[:, 0], "right") - 1
        self.distinct_keys, keys = numbered(keys)
        mentions = pa.array(owners * len(self.distinct_keys) + keys).dictionary_encode()
        order = np.argsort(mentions.indices.to_numpy(), kind="stable")
        self.count = np.bincount(mentions.indices.to_numpy())
        self.bounds = bounds_of(self.count)
        self.firsts = self.bounds[:-1]
        self.owner, self.key = owners[order][self.firsts], keys[order][self.firsts]

        self.starts, self.ends, whole, plain = places[order].T
        self.title_lengths = np.array([analysis.title_length for analysis in analyses], int)
        self.titled = self.starts < (self.first_words[:-1] + self.title_lengths)[owners[order]]
        self.alone, self.plain = self.total(whole), self.total(plain)

    def __len__(self) -> int:
        return len(self.count)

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

    def spellings(self) -> pa.Array:
        """Return how each occurrence is written."""
        texts = _joined(self._forms, self.starts, self.ends)
        # In English, only a mark may lack a space before it.
        others = (self.inside(~self._is_word) > 0) | (self.language is not ENGLISH)
        extents = zip(self.starts[others].tolist(), self.ends[others].tolist(), strict=True)
        joined = [self.language.join(self.forms[start:end]) for start, end in extents]
        return pc.replace_with_mask(texts, others, pa.array(joined, pa.string()))

    def find(self, owner: int, key: str) -> int | None:
        """Return the number of a document's mention with this key."""
        first, end = np.searchsorted(self.owner, [owner, owner + 1]).tolist()
        keys = self.distinct_keys.take(self.key[first:end]).to_pylist()
        return first + keys.index(key) if key in keys else None

    def _keyed(self, places: np.ndarray) -> tuple[np.ndarray, pa.Array]:
        """Return the places that are phrases, and their keys."""
        starts, ends = bounds_of(self._is_word)[places[:, :2].T]
        keys = _joined(self._keys.filter(self._is_word), starts, ends)
        # R and C are languages, but most lone letters are variables, initials or list marks.
        kept = pc.utf8_length(keys).to_numpy() != 1
        kept[~kept] = [
            self.forms[start] in ("C", "R") and self.letters[start] == ord(WordClass.NAME)
            for start in places[~kept, 0].tolist()
        ]
        return places[kept], keys.filter(kept)


def _joined(words: pa.Array, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
    """Return each run of words, with spaces between them."""
    inside = words.take(ranges(starts, ends - starts))
    bounds = bounds_of(ends - starts).astype(np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(bounds, inside), " ")
