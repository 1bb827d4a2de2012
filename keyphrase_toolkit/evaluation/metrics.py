"""Exact match: which phrases are present and right, each document's measures, and their means."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.keyphrase import PredictedPhrase
from keyphrase_toolkit.evaluation.convention import Convention
from keyphrase_toolkit.text.keys import scoring_key
from keyphrase_toolkit.text.languages import ENGLISH, Language

KINDS = ("present", "absent", "all")
ABSENT_CLASSES = ("reordered", "mixed", "unseen")
CUTS = ("5", "10", "20", "M", "O")

_phrase_key = lru_cache(maxsize=1 << 17)(scoring_key)


class KeyedPhrase(NamedTuple):
    """A predicted phrase with its scoring key."""

    key: str
    text: str
    score: float | None


class Gold:
    """A document's gold phrases as scoring keys. `wanted` has those of each of `KINDS`."""

    def __init__(self, document: Document, language: Language = ENGLISH) -> None:
        self.language = language
        self._document = document
        self.spellings: dict[str, str] = {}
        for phrase in document.keyphrases:
            if key := self.key_of(phrase):
                self.spellings.setdefault(key, phrase)
        every = set(self.spellings)
        present = set(filter(self.holds, every))
        self.wanted = {"present": present, "absent": every - present, "all": every}

    def key_of(self, phrase: str) -> str:
        return _phrase_key(phrase, self.language)

    def holds(self, key: str) -> bool:
        return f" {key} " in self._content

    def words_held(self, key: str) -> list[bool]:
        return list(map(self.holds, key.split()))

    @cached_property
    def _content(self) -> str:
        title, text = self._document.title, self._document.text
        return f" {scoring_key(title, self.language)} | {scoring_key(text, self.language)} "

    @cached_property
    def absent_by_class(self) -> dict[str, set[str]]:
        """Group the absent gold by whether all, some or no stems occur (Boudin & Gallina 2021)."""
        classes: dict[str, set[str]] = {name: set() for name in ABSENT_CLASSES}
        for key in self.wanted["absent"]:
            found = self.words_held(key)
            classes["reordered" if all(found) else "mixed" if any(found) else "unseen"].add(key)
        return classes


def keyed(phrases: Iterable[PredictedPhrase], language: Language = ENGLISH) -> list[KeyedPhrase]:
    """Return the phrases with their scoring keys, less those with no letter or digit."""
    return keyed_by(lambda text: _phrase_key(text, language), phrases)


def keyed_by(key_of: Callable[[str], str], phrases: Iterable[PredictedPhrase]) -> list[KeyedPhrase]:
    return [KeyedPhrase(key, text, score) for text, score in phrases if (key := key_of(text))]


def without_repeats(
    phrases: Iterable[KeyedPhrase], *, by_spelling: bool = False
) -> list[KeyedPhrase]:
    firsts: dict[str, KeyedPhrase] = {}
    for phrase in phrases:
        firsts.setdefault(phrase.text if by_spelling else phrase.key, phrase)
    return list(firsts.values())


def lists_by_kind(
    gold: Gold, phrases: Sequence[KeyedPhrase], convention: Convention
) -> dict[str, list[KeyedPhrase]]:
    """Return the ranked list of each kind. The text decides what is present, not the tool."""
    distinct = without_repeats(phrases, by_spelling=convention.keep_variants)
    lists: dict[str, list[KeyedPhrase]] = {"present": [], "absent": [], "all": distinct}
    for phrase in distinct:
        lists["present" if gold.holds(phrase.key) else "absent"].append(phrase)
    if convention.keep_variants:
        lists["present"] = [phrase for phrase in phrases if gold.holds(phrase.key)]
    if convention.drop_nested:
        return {kind: _without_nested(ranked) for kind, ranked in lists.items()}
    return lists


def exact_measures(
    gold: Gold, lists: dict[str, list[KeyedPhrase]], convention: Convention
) -> Iterator[tuple[str, float]]:
    """Yield names such as "present F1@5", with values from 0 to 1."""
    for kind, ranked in lists.items():
        wanted = gold.wanted[kind]
        if wanted or not convention.skip_empty:
            yield from measures_of(kind, wanted, ranked, convention)
    for cut, k in cut_offs(lists["absent"], gold.wanted["absent"]):
        found = {phrase.key for phrase in lists["absent"][:k]}
        for name, keys in gold.absent_by_class.items():
            if keys:
                yield f"{name} R@{cut}", len(found & keys) / len(keys)


def cut_offs(ranked: Sequence[KeyedPhrase], wanted: Set[str]) -> Iterator[tuple[str, int]]:
    return zip(CUTS, (5, 10, 20, len(ranked), len(wanted)), strict=True)


def measures_of(
    kind: str, wanted: Set[str], ranked: Sequence[KeyedPhrase], convention: Convention
) -> Iterator[tuple[str, float]]:
    keys, texts = [phrase.key for phrase in ranked], [phrase.text for phrase in ranked]
    for cut, k in cut_offs(ranked, wanted):
        hits = len(wanted & set(keys[:k]))
        places = k if convention.padded and cut != "M" else len(set(texts[:k]))
        yield f"{kind} P@{cut}", _share(hits, places)
        yield f"{kind} R@{cut}", _share(hits, len(wanted))
        yield f"{kind} F1@{cut}", _share(2 * hits, places + len(wanted))
    yield f"{kind} MAP", _average_precision(keys, wanted)


def _average_precision(keys: list[str], wanted: Set[str]) -> float:
    ranks = sorted(keys.index(key) + 1 for key in wanted & set(keys))
    return _share(sum(hits / rank for hits, rank in enumerate(ranks, start=1)), len(wanted))


def _without_nested(ranked: list[KeyedPhrase]) -> list[KeyedPhrase]:
    kept: list[KeyedPhrase] = []
    for phrase in ranked:
        if not any(f" {better.key} " in f" {phrase.key} " for better in kept):
            kept.append(phrase)
    return kept


def _share(part: float, whole: int) -> float:
    return part / whole if whole else 0.0


class Measurements:
    def __init__(self, convention: Convention) -> None:
        self._convention = convention
        self._values: defaultdict[str, list[float]] = defaultdict(list)

    def add(self, measures: Iterable[tuple[str, float]]) -> None:
        for name, value in measures:
            self._values[name].append(value)

    def names(self) -> list[str]:
        return list(self._values)

    def count(self, name: str) -> int:
        return len(self._values.get(name, ()))

    def parts(self, name: str) -> np.ndarray:
        """Return a column for each document. `combine` makes the figure from the rows' means."""
        if self._convention.average == "means" and "F1@" in name:
            return np.array([self._values[name.replace("F1@", part)] for part in ("P@", "R@")])
        return np.array([self._values[name]])

    def figure(self, name: str) -> float:
        """Return the measure over all documents as a percentage, to two places."""
        means = np.array([_exact_mean(row) for row in self.parts(name)])
        return round(100 * float(combine(means)), 2)


def combine(means: np.ndarray) -> np.ndarray:
    if len(means) == 1:
        return means[0]
    precision, recall = means
    return 2 * precision * recall / np.maximum(precision + recall, np.finfo(float).tiny)


def _exact_mean(values: np.ndarray) -> float:
    """Return the mean of an exact sum, so that the documents' order cannot move a digit."""
    distinct, counts = np.unique(values, return_counts=True)
    pairs = zip(distinct.tolist(), counts.tolist(), strict=True)
    return float(sum(Fraction(value) * count for value, count in pairs) / len(values))
