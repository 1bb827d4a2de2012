"""English: the tagger's classes, and the patterns of `mining.patterns`."""

import re
from collections.abc import Sequence
from functools import lru_cache

from keyphrase_toolkit.text.languages import ENGLISH
from phrase_bank.mining import patterns
from phrase_bank.mining.grammars.base import Extents, Grammar, Place

# No pattern crosses or looks past these classes, and the same few stretches recur.
_STRETCH = re.compile("[^xVD]+")
_LONGEST_CACHED = 12


class EnglishGrammar(Grammar):
    language = ENGLISH
    longest = patterns.MAX_WORDS + 1

    def __init__(self) -> None:
        self._cached_places = lru_cache(maxsize=1 << 14)(super().places)

    def classes(self, forms: Sequence[str], tagged: str) -> str:
        return patterns.refine(forms, tagged)

    def places(self, classes: str) -> list[Place]:
        places = []
        for match in _STRETCH.finditer(classes):
            first, stretch = match.start(), match[0]
            find = self._cached_places if len(stretch) <= _LONGEST_CACHED else super().places
            for start, end, whole, plain in find(stretch):
                places.append((first + start, first + end, whole, plain))
        return places

    def extents(self, classes: str) -> Extents:
        kinds = (patterns.whole_phrases, patterns.parts_of_phrases, patterns.plain_phrases)
        return Extents(*(set(kind(classes)) for kind in kinds))
