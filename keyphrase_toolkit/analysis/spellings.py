"""Which of a concept's spellings a table shows."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from keyphrase_toolkit.text.languages import ENGLISH, Language

_WORD = re.compile(r"\w+")
_DECLINED = ("de", "ru")
"""The languages whose texts may have a phrase only in a case that no indexer would write."""


def in_order_of_use(counts: Mapping[str, int], concept: str, language: Language) -> list[str]:
    """Return the spellings, each in its usual letter case, with the commonest first.

    In a language other than English the dictionary form comes first.

    >>> in_order_of_use({"Heat Pumps": 3, "heat pumps": 2, "heat-pump": 4}, "heat pump", ENGLISH)
    ['heat pumps', 'heat-pump']
    """
    cases: dict[str, Counter[str]] = defaultdict(Counter)
    for text, count in counts.items():
        cases[text.casefold()][text] = count
    spellings = list(map(_usual_case, sorted(cases.values(), key=lambda c: -c.total())))
    if language is ENGLISH or not language.spaced:
        return spellings
    words = _WORD.findall(concept.casefold())
    first = next((text for text in spellings if _WORD.findall(text.casefold()) == words), None)
    if first is None and language.code in _DECLINED:
        first = _with_words(spellings[0], words)
    return list(dict.fromkeys([first or spellings[0], *spellings]))


def _usual_case(counts: Counter[str]) -> str:
    """Titles and the starts of sentences add capitals, so a spelling without them counts more."""
    return max(counts, key=lambda text: (counts[text] * (1 if text[0].isupper() else 4), text))


def _with_words(spelling: str, words: list[str]) -> str | None:
    """Put the words in the place of a spelling's own, with its capitals and its hyphens."""
    if len(_WORD.findall(spelling)) != len(words):
        return None
    remaining = iter(words)

    def replaced(match: re.Match[str]) -> str:
        word, kept = next(remaining), match[0]
        while not word.startswith(kept.casefold()):
            kept = kept[:-1]
        return kept + word[len(kept.casefold()) :]

    return _WORD.sub(replaced, spelling)
