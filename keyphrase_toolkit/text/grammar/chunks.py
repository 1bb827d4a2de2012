"""Noun phrases as chunks, each a noun with its adjectives, and as chunks that are linked."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations, pairwise
from typing import TYPE_CHECKING

from keyphrase_toolkit.text.grammar.base import Extent, Extents
from keyphrase_toolkit.text.grammar.listed import STOCK, ListedGrammar
from keyphrase_toolkit.text.grammar.tags import letters, pattern

if TYPE_CHECKING:
    from keyphrase_toolkit.text.languages.described import Described

_MOST_IN_A_CHUNK = 4
_UNLINKED = letters("LAST_NOUN LAST_PROPN")


class ChunkGrammar(ListedGrammar):
    """Follows the table `phrases` of `language.toml`, which docs/languages.md explains."""

    longest = 7

    def __init__(self, language: "Described") -> None:
        super().__init__(language)
        table = language.settings["phrases"]
        chunk = f"({table['chunk']})"
        self._chunk, self._plain = pattern(chunk), pattern(table["plain"])
        self._whole = [pattern(source.replace("CHUNK", chunk)) for source in table["whole"]]
        self._part = pattern(table["part"].replace("CHUNK", chunk))
        self._links, self._loose = (
            {letters(tags): firmness for tags, firmness in table[name].items()}
            for name in ("links", "loose")
        )
        self._parts_of = lru_cache(1 << 12)(self._parts_in)

    def extents(self, classes: str) -> Extents:
        chunks = [match.span() for match in self._chunk.finditer(classes)]
        whole = {match.span() for each in self._whole for match in each.finditer(classes)}
        whole = _up_to(whole, _MOST_IN_A_CHUNK + 1) | _up_to(chunks, _MOST_IN_A_CHUNK)
        around = {chunk: self._parts_around(classes, *chunk) for chunk in chunks}
        parts = set[Extent]().union(*around.values())

        linked = [pair for pair in pairwise(chunks) if _link(classes, *pair) in self._links]
        for first, second in linked:
            whole.add((first[0], second[1]))
            parts.update((first[0], end) for start, end in around[second] if start == second[0])
            if _link(classes, first, second) == "o":
                # Alone, either noun of "base de données" is only half a term.
                whole -= {half for half in (first, second) if classes[slice(*half)] == "N"}
        whole = {span for span in whole if classes[slice(*span)] != STOCK}
        parts.update((a[0], d[1]) for (a, b), (c, d) in pairwise(linked) if b == c)

        plain = (match.span() for match in self._plain.finditer(classes))
        return Extents(
            _up_to(whole, self.longest),
            _up_to(parts, self.longest),
            _up_to(plain, _MOST_IN_A_CHUNK),
        )

    def firmness(self, classes: str) -> float:
        chunks = [match.span() for match in self._chunk.finditer(classes)]
        of_links = (self._links.get(_link(classes, *pair), 1.0) for pair in pairwise(chunks))
        return min(1.0, *of_links, *(self._loose.get(kind, 1.0) for kind in classes))

    def _parts_around(self, classes: str, start: int, end: int) -> list[Extent]:
        """Return the parts that overlap a chunk. One may begin a word before, or end two after."""
        if end - start > 3 * _MOST_IN_A_CHUNK:  # a list of names
            return []
        first = max(start - 1, 0)
        found = self._parts_of(classes[first : end + 2], start - first, end - first)
        return [(first + a, first + b) for a, b in found]

    def _parts_in(self, window: str, start: int, end: int) -> list[Extent]:
        spans = combinations(range(len(window) + 1), 2)
        return [
            (a, b) for a, b in spans if a < end and b > start and self._part.fullmatch(window, a, b)
        ]


def _link(classes: str, first: Extent, second: Extent) -> str:
    return "x" if classes[first[1] - 1] in _UNLINKED else classes[first[1] : second[0]]


def _up_to(extents: Iterable[Extent], words: int) -> set[Extent]:
    return {(start, end) for start, end in extents if end - start <= words}
