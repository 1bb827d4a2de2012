"""The terms that a user may mean by what they have typed so far."""

import heapq
import re
import unicodedata
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from keyphrase_toolkit.core.vocabulary import Term

_OFFERED = 8
_COMPARED = 3000
_ACCENT = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[\w+#]+")


class Match(NamedTuple):
    term: Term
    name: str
    """The label or the synonym that matched."""


def _folded(text: str) -> str:
    """Return the words in lower case and without accents, each after a space."""
    plain = text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return f" {' '.join(_WORD.findall(plain.casefold()))}"


class Completer:
    def __init__(self, terms: Iterable[Term]) -> None:
        self.by_id = {term.id: term for term in terms}
        names = (Match(t, name) for t in self.by_id.values() for name in (t.label, *t.synonyms))
        self._matches = sorted(names, key=lambda match: len(match.name))
        self._folded = [_folded(match.name) for match in self._matches]

    def complete(self, typed: str, first: Term | None = None) -> list[Match]:
        """Return the terms with a name that holds every typed word, or with the typed id.

        After `first` come the names that are the text, those that begin with it, those whose words
        begin with its words, and those that have them inside a word, as a compound does.
        """
        if not (words := (query := _folded(typed)).split()):
            return []
        longest = max(words, key=len)
        holding = (row for row, name in enumerate(self._folded) if longest in name)
        rows = (row for row in holding if all(word in self._folded[row] for word in words))

        def rank(row: int) -> tuple[bool, ...]:
            name, match = self._folded[row], self._matches[row]
            inside = not all(f" {word}" in name for word in words)
            return name != query, not name.startswith(query), inside, match.name != match.term.label

        best = heapq.nsmallest(8 * _OFFERED, islice(rows, _COMPARED), key=rank)
        found: dict[str, Match] = {}
        for match in map(self._matches.__getitem__, best):
            found.setdefault(match.term.id, match)
        if term := self.by_id.get(typed.strip(), first):
            found = {term.id: Match(term, term.label)} | found
        return list(found.values())[:_OFFERED]
