"""Exact match for one document: which phrases are present, which are right, and the measures."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.keyphrase import PredictedPhrase
from keyphrase_toolkit.evaluation.convention import Convention
from keyphrase_toolkit.text.keys import scoring_key
from keyphrase_toolkit.text.languages import ENGLISH, Language

KINDS = ("present", "absent", "all")
ABSENT_CLASSES = ("reordered", "mixed", "unseen")
CUTS = ("5", "10", "20", "M", "O")

_phrase_key = lru_cache(maxsize=1 << 17)(scoring_key)


class Guess(NamedTuple):
    key: str
    text: str
    score: float | None


class Gold:
    """A labelled document by its scoring keys. `wanted` has those of each kind."""

    def __init__(self, document: Document, language: Language = ENGLISH) -> None:
        self.language = language
        title, text = (scoring_key(field, language) for field in (document.title, document.text))
        self._content = f" {title} | {text} "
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

    @cached_property
    def absent_by_class(self) -> dict[str, set[str]]:
        """PRMU (Boudin and Gallina 2021): all, some or none of a phrase's stems occur."""
        classes: dict[str, set[str]] = {name: set() for name in ABSENT_CLASSES}
        for key in self.wanted["absent"]:
            found = list(map(self.holds, key.split()))
            classes["reordered" if all(found) else "mixed" if any(found) else "unseen"].add(key)
        return classes


def keyed(phrases: Iterable[PredictedPhrase], language: Language = ENGLISH) -> list[Guess]:
    """Without those that have no letter or digit."""
    guesses = (Guess(_phrase_key(text, language), text, score) for text, score in phrases)
    return [guess for guess in guesses if guess.key]


def without_repeats(guesses: Iterable[Guess], *, by_spelling: bool = False) -> list[Guess]:
    firsts: dict[str, Guess] = {}
    for guess in guesses:
        firsts.setdefault(guess.text if by_spelling else guess.key, guess)
    return list(firsts.values())


def lists_by_kind(
    gold: Gold, guesses: Sequence[Guess], convention: Convention
) -> dict[str, list[Guess]]:
    """The ranked lists that are scored. The text decides what is present, not the tool."""
    distinct = without_repeats(guesses, by_spelling=convention.keep_variants)
    lists: dict[str, list[Guess]] = {"present": [], "absent": [], "all": distinct}
    for guess in distinct:
        lists["present" if gold.holds(guess.key) else "absent"].append(guess)
    if convention.keep_variants:
        lists["present"] = [guess for guess in guesses if gold.holds(guess.key)]
    if convention.drop_nested:
        return {kind: _without_nested(ranked) for kind, ranked in lists.items()}
    return lists


def exact_measures(
    gold: Gold, lists: dict[str, list[Guess]], convention: Convention
) -> Iterator[tuple[str, float]]:
    """Names such as "present F1@5", with values from 0 to 1."""
    for kind, ranked in lists.items():
        wanted = gold.wanted[kind]
        if not wanted and convention.skip_empty:
            continue
        keys, texts = [guess.key for guess in ranked], [guess.text for guess in ranked]
        for cut, k in zip(CUTS, (5, 10, 20, len(ranked), len(wanted)), strict=True):
            hits = wanted.intersection(keys[:k])
            places = k if convention.padded and cut != "M" else len(set(texts[:k]))
            yield f"{kind} P@{cut}", _share(len(hits), places)
            yield f"{kind} R@{cut}", _share(len(hits), len(wanted))
            yield f"{kind} F1@{cut}", _share(2 * len(hits), places + len(wanted))
            if kind == "absent":
                for name, keys_of_class in gold.absent_by_class.items():
                    if keys_of_class:
                        yield f"{name} R@{cut}", len(hits & keys_of_class) / len(keys_of_class)
        yield f"{kind} MAP", _average_precision(keys, wanted)


def _average_precision(keys: list[str], wanted: set[str]) -> float:
    ranks = sorted(keys.index(key) + 1 for key in wanted.intersection(keys))
    return _share(sum(hits / rank for hits, rank in enumerate(ranks, start=1)), len(wanted))


def _without_nested(ranked: list[Guess]) -> list[Guess]:
    kept: list[Guess] = []
    for guess in ranked:
        if not any(f" {better.key} " in f" {guess.key} " for better in kept):
            kept.append(guess)
    return kept


def _share(part: float, whole: int) -> float:
    return part / whole if whole else 0.0
