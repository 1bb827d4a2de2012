"""Phrases as stretches of a run of content words, where grammar cannot tell which is the term."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from keyphrase_toolkit.text.grammar.base import Extent, Extents
from keyphrase_toolkit.text.grammar.listed import ListedGrammar
from keyphrase_toolkit.text.grammar.tags import letters, pattern

if TYPE_CHECKING:
    from keyphrase_toolkit.text.languages.described import Described

PREFIX, SUFFIX = list(letters("PREFIX SUFFIX"))


class RunGrammar(ListedGrammar):
    """Follows the table `phrases` of `language.toml`, which docs/languages.md explains."""

    def __init__(self, language: "Described") -> None:
        super().__init__(language)
        table = language.settings["phrases"]
        self.longest = table["longest"]
        self._run = re.compile(f"[{letters(table['words'])}]+")
        self._whole = list(map(pattern, table["whole"]))
        self._always_whole = pattern(table["always_whole"])
        self._firmness = [(pattern(source), firmness) for source, firmness in table["firmness"]]
        self._phrases_of = lru_cache(1 << 14)(self._phrases_in)

    def extents(self, classes: str) -> Extents:
        extents = Extents(set(), set(), set())
        for run in self._run.finditer(classes):
            first = run.start()
            for spans, found in zip(extents, self._phrases_of(run[0]), strict=True):
                spans.update((first + start, first + end) for start, end in found)
        return extents

    def firmness(self, classes: str) -> float:
        """That of the first pattern which the classes match. With none, they make no phrase."""
        return next((value for each, value in self._firmness if each.fullmatch(classes)), 0.03)

    def _phrases_in(self, run: str) -> Extents:
        edges = [
            n for n in range(len(run) + 1) if run[n - 1 : n] != PREFIX and run[n : n + 1] != SUFFIX
        ]
        parts: set[Extent] = {
            (start, end)
            for number, start in enumerate(edges)
            for end in edges[number + 1 : number + 1 + self.longest]
            if end - start <= self.longest and self._is_a_phrase(run[start:end])
        }
        plain = parts & {match.span() for each in self._whole for match in each.finditer(run)}
        always = {span for span in parts if self._always_whole.fullmatch(run, *span)}
        return Extents(plain | always, parts, plain)

    def _is_a_phrase(self, classes: str) -> bool:
        return next((value for each, value in self._firmness if each.fullmatch(classes)), 0) > 0
