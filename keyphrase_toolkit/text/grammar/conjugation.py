"""Whether a word is a form of a verb, judged by which of its other forms the language uses.

"Propose" is one because "proposer", "proposent" and "proposé" are all in the frequency list. So no
list of verbs is needed, only the endings of each family.
"""

import re
from collections import defaultdict
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from keyphrase_toolkit.text.languages.described import Described

FINITE, INFINITIVE, PARTICIPLE, GERUND = "finite", "infinitive", "participle", "gerund"

# A noun's plural has at least this share of its uses, or its singular of the plural's.
_LEAST_OTHER_NUMBER = 0.01


class Family(NamedTuple):
    """The endings that a verb must have in the frequency list."""

    infinitive: str
    they: str
    """Of the third person plural in the present, which is hardly ever a noun too."""
    participle: str
    least_stem: int


class Reading(NamedTuple):
    kind: str | None
    nominal: bool = True
    """It is used in both numbers, as a noun or an adjective is."""
    verbal: bool = False
    """The verb is the commoner of the two."""


class Conjugation:
    """Reads the table `conjugation` of a language's `words.toml`."""

    def __init__(self, language: "Described") -> None:
        table = language.words["conjugation"]
        self._frequency, self._never_nominal = language.frequency, table.get("never_nominal")
        self._stem_changes, self._other_numbers = (
            [(re.compile(old), new) for old, new in table[name]]
            for name in ("stem_changes", "other_number")
        )
        self._coined = {kind: re.compile(pattern) for kind, pattern in table["coined"].items()}
        self._endings: dict[str, list[tuple[str, Family]]] = defaultdict(list)
        for *endings, least_stem in table["families"]:
            infinitives, they, participles, gerunds, finite = map(language.spelled_out, endings)
            family = Family(infinitives[0], they[0], participles[0], least_stem)
            kinds = {INFINITIVE: infinitives, PARTICIPLE: participles, GERUND: gerunds}
            for kind, forms in (kinds | {FINITE: they + finite}).items():
                for ending in forms:
                    self._endings[ending].append((kind, family))
        self.reading = lru_cache(maxsize=1 << 16)(self._reading)

    def _reading(self, word: str) -> Reading:
        uses, kind = 0.0, None
        for cut in reversed(range(len(word))):
            for ending_kind, family in self._endings.get(word[cut:], ()):
                frequency = self._uses(word[:cut], family) if cut >= family.least_stem else 0
                if frequency > uses:
                    uses, kind = frequency, ending_kind
        kind = kind or next((k for k, shape in self._coined.items() if shape.search(word)), None)
        if kind is None:
            return Reading(None)
        as_noun = self._uses_of_other_number(word)
        return Reading(kind, as_noun > _LEAST_OTHER_NUMBER * self._frequency(word), uses > as_noun)

    def _uses_of_other_number(self, word: str) -> float:
        if self._never_nominal and re.search(self._never_nominal, word):
            return 0.0
        others = (old.sub(new, word, 1) for old, new in self._other_numbers if old.search(word))
        return max(map(self._frequency, others), default=0.0)

    def _uses(self, stem: str, family: Family) -> float:
        stems = {stem, *(old.sub(new, stem) for old, new in self._stem_changes)}
        infinitive, they, participle = (
            max(self._frequency(variant + ending) for variant in stems)
            for ending in (family.infinitive, family.they, family.participle)
        )
        return min(infinitive, they) if participle else 0.0
