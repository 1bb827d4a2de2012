"""Noun phrases as chunks, each a noun with its adjectives, and as chunks that are linked."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import ClassVar

from keyphrase_toolkit.text.grammar.base import Extent, Extents, Grammar

_MOST_IN_A_CHUNK = 4


class ChunkGrammar(Grammar):
    longest = 7
    chunk: re.Pattern[str]
    plain: re.Pattern[str]
    links: ClassVar[Mapping[str, float]]
    """The classes that may stand between two chunks, with the firmness of what they make."""
    loose: ClassVar[Mapping[str, float]]
    """The firmness of a phrase that has a word of such a class."""

    def extents(self, classes: str) -> Extents:
        chunks = [match.span() for match in self.chunk.finditer(classes)]
        whole, parts = set(chunks), set[Extent]()
        for start, end in chunks:
            if end - start > _MOST_IN_A_CHUNK:
                whole.remove((start, end))
            more_whole, more_parts = self.around(classes, start, end)
            whole.update(more_whole)
            parts.update(more_parts)

        linked = [pair for pair in pairwise(chunks) if self._link(classes, *pair) in self.links]
        for first, second in linked:
            whole.add((first[0], second[1]))
            for start, end in self.around(classes, *second)[1]:
                if start == second[0]:
                    parts.add((first[0], end))
            if self._link(classes, first, second) == "o":
                # Alone, either noun of "base de données" is only half a term.
                halves = {half for half in (first, second) if classes[slice(*half)] == "N"}
                whole -= halves
                parts |= halves
        parts.update((a[0], d[1]) for (a, b), (c, d) in pairwise(linked) if b == c)

        plain = (match.span() for match in self.plain.finditer(classes))
        return Extents(
            _up_to(whole, self.longest),
            _up_to(parts, self.longest),
            _up_to(plain, _MOST_IN_A_CHUNK),
        )

    def firmness(self, classes: str) -> float:
        chunks = [match.span() for match in self.chunk.finditer(classes)]
        gaps = (self._link(classes, *pair) for pair in pairwise(chunks))
        of_links = (self.links.get(gap, 1.0) for gap in gaps)
        return min(1.0, *of_links, *(self.loose.get(kind, 1.0) for kind in classes))

    @abstractmethod
    def around(self, classes: str, start: int, end: int) -> tuple[list[Extent], list[Extent]]:
        """Return a chunk's shorter and longer forms: the whole ones, and the parts."""

    @staticmethod
    def _link(classes: str, first: Extent, second: Extent) -> str:
        return classes[first[1] : second[0]]


def _up_to(extents: Iterable[Extent], words: int) -> set[Extent]:
    return {(start, end) for start, end in extents if end - start <= words}
