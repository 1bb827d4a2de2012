"""What the miner asks of a language's grammar."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from keyphrase_toolkit.text.languages import Language
from phrase_bank.mining.patterns import Extent


class Extents(NamedTuple):
    whole: set[Extent]
    parts: set[Extent]
    """Phrases that are, in this place, only part of a longer one."""
    plain: set[Extent]
    """AutoKeyGen's: longest runs of adjectives and nouns, up to four words."""


Place = tuple[int, int, bool, bool]
"""An extent, and whether it is whole and whether it is plain."""


class Grammar(ABC):
    language: Language
    longest: int
    """The most words in a phrase, function words included."""

    @abstractmethod
    def classes(self, forms: Sequence[str], tagged: str) -> str:
        """A letter for each word. `tagged` has a tagger's, or is empty if there is no tagger."""

    @abstractmethod
    def extents(self, classes: str) -> Extents: ...

    def places(self, classes: str) -> list[Place]:
        """All the extents, in order."""
        whole, parts, plain = self.extents(classes)
        return [(*own, own in whole, own in plain) for own in sorted(whole.union(plain, parts))]

    def firmness(self, classes: str) -> float:
        """How far its classes alone make a phrase a term, from 0 to 1. Use must show the rest."""
        return 1.0
