"""Patterns that run only where a text holds a clue, and the stretches that they skip."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import regex

_characters_of = lru_cache(2)(frozenset[str])


class Skip(NamedTuple):
    """A stretch that gives no words. If it does not `part` them, a phrase may run across it."""

    start: int
    end: int
    parts: bool = True


@dataclass(frozen=True)
class Rule:
    """A verbose, multi-line pattern, compiled and run only for a text that holds one of the clues.

    Its repeats must be bounded or possessive, so that no text takes more than linear time.
    """

    clues: Sequence[str]
    source: str
    parts: bool = True

    @cached_property
    def pattern(self) -> regex.Pattern:
        return regex.compile(self.source, regex.VERBOSE | regex.MULTILINE)

    @cached_property
    def _characters(self) -> list[tuple[frozenset[str], str]]:
        return [(frozenset(clue), clue) for clue in self.clues]

    def may_be_in(self, text: str) -> bool:
        present = _characters_of(text)  # which rule out most clues with no search
        for needed, clue in self._characters:  # noqa: SIM110 (any() takes twice as long)
            if needed <= present and clue in text:
                return True
        return False

    def matches(self, text: str) -> Iterator[regex.Match]:
        return self.pattern.finditer(text) if self.may_be_in(text) else iter(())

    def skips(self, text: str) -> Iterator[Skip]:
        """Yield each match, less whatever its `keep` group captured."""
        for match in self.matches(text):
            start, end = match.span()
            for kept in match.spans("keep") if "keep" in self.pattern.groupindex else ():
                yield Skip(start, kept[0], self.parts)
                start = kept[1]
            yield Skip(start, end, self.parts)


def skips_by(rules: Sequence[Rule], text: str) -> list[Skip]:
    return [skip for rule in rules if rule.may_be_in(text) for skip in rule.skips(text)]
