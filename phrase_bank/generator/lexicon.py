"""The words that a generator reads and writes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from keyphrase_toolkit.text.languages import ENGLISH, Language

END, PADDING, UNKNOWN, START, START_ABSENT = range(5)
# A space keeps them apart from any word of a text.
_SPECIAL = ("< end>", "< padding>", "< unknown>", "< start>", "< start absent>")

_LEAST_USES = 2
# "vector" ends a label now and then, and "based" almost never.
_LEAST_SHARE_AT_EDGE = 0.05


@dataclass(frozen=True)
class Lexicon:
    """A word's number is its row. Those that can be written come first."""

    table: pa.Table
    """`spelling`, and whether the word is `written`, `opens` a phrase and `closes` one."""
    language: Language = ENGLISH

    @classmethod
    def build(
        cls,
        texts: Counter[str],
        titles: Counter[str],
        labels: Iterable[Sequence[str]],
        size: int,
        output_size: int,
        language: Language = ENGLISH,
    ) -> Self:
        """Build one from counts of words as they are written, and labels as lists of words."""
        uses, first, last = Counter[str](), Counter[str](), Counter[str]()
        spellings: dict[str, str] = {}
        for label in labels:
            words = [form.lower() for form in label]
            uses.update(words)
            first[words[0]] += 1
            last[words[-1]] += 1
            spellings.update(zip(words, label, strict=True))
        in_texts = Counter[str]()
        # The last spelling stands: the commonest in running text, where capitals mean something.
        for form, count in reversed([*texts.most_common(), *titles.most_common()]):
            spellings[form.lower()] = form
            in_texts[form.lower()] += count
        written = _commonest(uses, min(size, output_size))
        words = list(dict.fromkeys(written + _commonest(in_texts, size)))[:size]

        def at_edge(word: str, counts: Counter[str]) -> bool:
            is_content = language.word_key(word) and spellings[word] not in language.function_words
            return bool(is_content) and counts[word] >= _LEAST_SHARE_AT_EDGE * uses[word]

        def column(values: Iterable[bool]) -> list[bool]:
            return [*[False] * len(_SPECIAL), *values, *[False] * (len(words) - len(written))]

        columns = {
            "spelling": [*_SPECIAL, *map(spellings.__getitem__, words)],
            "written": column(True for _ in written),
            "opens": column(at_edge(word, first) for word in written),
            "closes": column(at_edge(word, last) for word in written),
        }
        return cls(pa.table(columns), language)

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def spellings(self) -> list[str]:
        return self.table["spelling"].to_pylist()

    @property
    def words(self) -> list[str]:
        return self.spellings[len(_SPECIAL) :]

    @cached_property
    def outputs(self) -> int:
        """How many the decoder scores, the special ones included."""
        return len(_SPECIAL) + int(self.table["written"].to_numpy().sum())

    @cached_property
    def stems(self) -> np.ndarray:
        """For each word, a number that its variants share."""
        keys = [self.language.word_key(spelling) or spelling for spelling in self.words]
        return np.unique([*_SPECIAL, *keys], return_inverse=True)[1]

    def flags(self, name: str) -> np.ndarray:
        return self.table[name].to_numpy()[: self.outputs].copy()

    def encode(self, forms: Iterable[str]) -> np.ndarray:
        return np.array([self._numbers.get(form.lower(), UNKNOWN) for form in forms], np.int32)

    def can_write(self, words: np.ndarray) -> bool:
        return bool(len(_SPECIAL) <= words.min() and words.max() < self.outputs)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {spelling.lower(): number for number, spelling in enumerate(self.spellings)}


def _commonest(counts: Counter[str], size: int) -> list[str]:
    repeated = (word for word, count in counts.items() if count >= _LEAST_USES)
    return sorted(repeated, key=lambda word: (-counts[word], word))[:size]
