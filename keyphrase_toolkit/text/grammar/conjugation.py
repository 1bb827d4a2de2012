"""Whether a word is a form of a verb, judged by which of its other forms the language uses.

"Propose" is one because "proposer", "proposent" and "proposé" are all in the frequency list. So no
list of verbs is needed, only the endings of each family.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from keyphrase_toolkit.text.languages.base import Language

FINITE, INFINITIVE, PARTICIPLE, GERUND = "finite", "infinitive", "participle", "gerund"

# A noun's plural has at least this share of its uses, or its singular of the plural's.
_LEAST_OTHER_NUMBER = 0.01


class Family(NamedTuple):
    """Endings, several to a string."""

    infinitive: str
    they: str
    """Of the third person plural in the present, which is hardly ever a noun too."""
    participle: str
    gerund: str
    finite: str
    least_stem: int = 0


class Reading(NamedTuple):
    kind: str | None
    nominal: bool = True
    """It is used in both numbers, as a noun or an adjective is."""
    verbal: bool = False
    """The verb is the commoner of the two."""


class Conjugation:
    def __init__(
        self,
        language: Language,
        families: Sequence[Family],
        *,
        stem_changes: Sequence[tuple[str, str]],
        agreeing: Callable[[str], Iterable[str]],
        other_number: Callable[[str], str],
        coined: dict[str, str],
    ) -> None:
        """`agreeing` declines a participle. `coined` has patterns for verbs too new for a list."""
        self._frequency, self._other_number = language.frequency, other_number
        self._stem_changes = [(re.compile(old), new) for old, new in stem_changes]
        self._coined = {kind: re.compile(pattern) for kind, pattern in coined.items()}
        self._endings = [
            (ending, kind, family)
            for family in families
            for kind, endings in (
                (INFINITIVE, family.infinitive.split()),
                (PARTICIPLE, agreeing(family.participle)),
                (GERUND, family.gerund.split()),
                (FINITE, [family.they, *family.finite.split()]),
            )
            for ending in endings
        ]
        self.reading = lru_cache(maxsize=1 << 16)(self._reading)

    def _reading(self, word: str) -> Reading:
        uses, kind = 0.0, None
        for ending, ending_kind, family in self._endings:
            if word.endswith(ending) and len(word) - len(ending) >= family.least_stem:
                frequency = self._uses(word.removesuffix(ending), family)
                if frequency > uses:
                    uses, kind = frequency, ending_kind
        kind = kind or next((k for k, shape in self._coined.items() if shape.search(word)), None)
        if kind is None:
            return Reading(None)
        as_noun = self._frequency(self._other_number(word))
        return Reading(kind, as_noun > _LEAST_OTHER_NUMBER * self._frequency(word), uses > as_noun)

    def _uses(self, stem: str, family: Family) -> float:
        stems = {stem, *(old.sub(new, stem) for old, new in self._stem_changes)}
        infinitive, they, participle = (
            max(self._frequency(variant + ending) for variant in stems)
            for ending in (family.infinitive.split()[0], family.they, family.participle)
        )
        return min(infinitive, they) if participle else 0.0
