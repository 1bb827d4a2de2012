"""The word classes, and what the miner asks of a language's grammar."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from keyphrase_toolkit.core.document import Genre

if TYPE_CHECKING:
    from keyphrase_toolkit.text.languages.base import Language


class WordClass(StrEnum):
    """One letter each, so that a text's classes are a string and a phrase pattern is a regex."""

    NOUN = "N"
    NAME = "P"
    ADJECTIVE = "A"
    PARTICIPLE = "G"  # only before the noun that it modifies: "distributed systems"
    VERB = "V"
    NUMBER = "D"
    OTHER = "x"


NOUNS = (WordClass.NOUN, WordClass.NAME)

Extent = tuple[int, int]
"""The number of a phrase's first word, and of the one after its last."""


class Extents(NamedTuple):
    whole: set[Extent]
    parts: set[Extent]
    """Phrases that are, in this place, only part of a longer one."""
    plain: set[Extent]
    """AutoKeyGen's: longest runs of adjectives and nouns, up to four words."""


Place = tuple[int, int, bool, bool]
"""An extent, and whether it is whole and whether it is plain."""


class Grammar(ABC):
    """Finds the candidate phrases of one language."""

    longest: int
    """The most words in a phrase, function words included."""

    def __init__(self, language: "Language") -> None:
        self.language = language

    @abstractmethod
    def classes(self, forms: Sequence[str], tagged: str) -> str:
        """Return a letter for each word. `tagged` has a tagger's, or is empty with no tagger."""

    def classes_in(self, genre: Genre, forms: Sequence[str], tagged: str) -> str:
        """Return the classes in a text of this genre. Most grammars treat all genres alike."""
        return self.classes(forms, tagged)

    @abstractmethod
    def extents(self, classes: str) -> Extents:
        """Return the phrases among words of these classes."""

    def stretches(self, classes: str) -> list[str]:
        """Cut the classes wherever no pattern crosses or looks, so that the pieces may recur."""
        return [classes]

    def places(self, classes: str) -> list[Place]:
        """Return all the extents, in order."""
        whole, parts, plain = self.extents(classes)
        return [(*span, span in whole, span in plain) for span in sorted(whole.union(plain, parts))]

    def firmness(self, classes: str) -> float:
        """Return how likely a phrase of these classes is to be a term, from 0 to 1."""
        return 1.0
