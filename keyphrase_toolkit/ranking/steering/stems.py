"""Terms whose words a document has apart, in another order or inside compounds."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from keyphrase_toolkit.core.document import stable_hash
from keyphrase_toolkit.core.settings import CACHED_WORDS
from keyphrase_toolkit.index.lookup import MISSING, find_rows, hashes_of
from keyphrase_toolkit.index.sparse import bounds_of
from keyphrase_toolkit.ranking.steering.terms import TermIndex
from keyphrase_toolkit.text.languages import Language

_JOINTS = re.compile(r"[-‐‑/]")
# The letters that may stand between the parts of a compound, in languages that write it solid.
_LINKS = {"de": ("", "s", "es", "n", "en"), "nl": ("", "s", "e", "en")}
# These look like words, but only end or open one.
_AFFIXES = frozenset(
    [
        "schaft",
        "schaften",
        "lich",
        "liche",
        "lichen",
        "licher",
        "heit",
        "keit",
        "ung",
        "ungen",
        "isch",
        "ische",
        "ischen",
        "bar",
        "bare",
        "los",
        "lose",
        "haft",
        "ion",
        "ionen",
        "ieren",
        "ierung",
        "ent",
        "ver",
        "ten",
        "ter",
        "ern",
        "gen",
        "den",
        "ren",
        "sen",
        "ner",
        "ler",
        "ist",
        "nis",
    ]
)
_SHORTEST_PART, _LONGEST_WORD = 3, 40
_COMMON_PART, _COMMON_SHORT_PART, _RAREST = 5e-7, 2e-5, 1e-8

stem_hash = lru_cache(CACHED_WORDS)(stable_hash)


@lru_cache(4 * CACHED_WORDS)
def stems_of(form: str, language: Language) -> tuple[tuple[str, float, int], ...]:
    """Return a word's stems and those of its parts, each with its rarity and its depth.

    "Fachwerkbau" has the depth 0, "Fachwerk" and "Bau" have 1, and "Fach" and "Werk" have 2.
    """
    found, words = [], [(word, 0) for word in _JOINTS.split(form.lower())]
    for word, depth in words:
        if word not in language.function_words and (stem := language.word_key(word)):
            found.append((stem, -math.log10(language.frequency(word) + _RAREST) - 2, depth))
            words += [(part, depth + 1) for part in _halves(word, language)]
    return tuple(found)


def _halves(word: str, language: Language) -> tuple[str, ...]:
    """Split a compound where its halves are commonest (Koehn and Knight 2003)."""
    if language.code not in _LINKS or not word.isalpha() or len(word) > _LONGEST_WORD:
        return ()

    def frequency(part: str) -> float:
        least = _COMMON_PART if len(part) > _SHORTEST_PART else _COMMON_SHORT_PART
        is_word = len(part) >= _SHORTEST_PART and part not in language.function_words
        share = language.frequency(part) if is_word and part not in _AFFIXES else 0
        return share if share >= least else 0

    splits = [
        (last * frequency(first := word[: cut - len(link)]), (first, word[cut:]))
        for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
        if (last := frequency(word[cut:]))
        for link in _LINKS[language.code]
        if word.endswith(link, 0, cut)
    ]
    product, halves = max(splits, default=(0, ()))
    return halves if product > (language.frequency(word) / 2) ** 2 else ()


def stem_counts(forms: Sequence[str], language: Language) -> Counter[str]:
    return Counter([stem for form in forms for stem, _, _ in stems_of(form, language)])


class NameStems:
    """Matrices with a row for each stem and a column for each name, which sums to 1.

    `words` has the stems of whole words, and `parts` those of the parts of compounds too.
    """

    def __init__(self, index: TermIndex) -> None:
        table = index.prepared("stems", lambda: _stem_table(index))
        names, rarities, depths = (table[c].to_numpy() for c in ("name", "rarity", "depth"))
        self._hashes, stems = np.unique(table["hash"].to_numpy(), return_inverse=True)
        shape = len(self._hashes), len(index.texts)

        def shares(weights: np.ndarray) -> csr_array:
            sums = np.bincount(names, weights, shape[1]).clip(min=1e-9)
            return csr_array(((weights / sums[names]).astype(np.float32), (stems, names)), shape)

        self.words, self.parts = shares(rarities * (depths == 0)), shares(rarities * 0.7**depths)
        self.words.eliminate_zeros()
        self.rarities = np.bincount(names, rarities * (depths == 0), shape[1])
        """Of each name's words in general text, summed."""
        holders = np.bincount(stems, minlength=shape[0])
        self.holders = np.full(shape[1], len(index.texts))
        """How many names have the least shared of each name's words."""
        np.minimum.at(self.holders, names[depths == 0], holders[stems[depths == 0]])

    def counts(self, documents: Sequence[Counter[str]]) -> csr_array:
        """Return a row for each document, over the stems that names have."""
        stems = find_rows(self._hashes, hashes_of(chain.from_iterable(documents), stem_hash))
        counts = np.fromiter(chain.from_iterable(d.values() for d in documents), np.float32)
        cells = counts * (stems != MISSING), stems.clip(min=0), bounds_of(map(len, documents))
        matrix = csr_array(cells, shape=(len(documents), max(len(self._hashes), 1)))
        matrix.eliminate_zeros()
        return matrix[:, : len(self._hashes)]


def _stem_table(index: TermIndex) -> pa.Table:
    language = index.language
    cells = [
        (name, stem_hash(stem), max(rarity, 0.1), depth)
        for name, text in enumerate(index.texts)
        for form in language.words_of(text)
        for stem, rarity, depth in stems_of(form, language)
    ]
    types = {"name": pa.int32(), "hash": pa.uint64(), "rarity": pa.float32(), "depth": pa.int8()}
    return pa.table([[cell[n] for cell in cells] for n in range(4)], pa.schema(types))


name_stems = lru_cache(maxsize=8)(NameStems)
