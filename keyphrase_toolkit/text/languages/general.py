"""General mode: a language known only by its stop words, its word frequencies and its stems."""

import re
import threading
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import Stemmer

from keyphrase_toolkit.text.grammar.base import Extents, Grammar
from keyphrase_toolkit.text.languages.base import Language


class General(Language):
    vague_modifiers = frozenset()
    asking_words = frozenset("?")

    def __init__(self, code: str, settings: Mapping[str, Any]) -> None:
        super().__init__()
        self.code, self.name, self.other_names = code, settings["name"], settings["other_names"]
        self._settings = settings
        self._lock = threading.Lock()

    @cached_property
    def function_words(self) -> frozenset[str]:  # type: ignore[override]
        import stopwordsiso

        return frozenset(stopwordsiso.stopwords(self.code))

    @cached_property
    def grammar(self) -> Grammar:
        return ContentWords(self)

    def stem(self, word: str) -> str:
        with self._lock:
            return (self._stemmer.stemWord(word) if self._stemmer else "") or word

    def frequency(self, word: str) -> float:
        return self._frequencies.get(word.casefold(), 0.0)

    @cached_property
    def _stemmer(self) -> Any:
        return Stemmer.Stemmer(name, 0) if (name := self._settings.get("stemmer")) else None

    @cached_property
    def _frequencies(self) -> dict[str, float]:
        import wordfreq

        return wordfreq.get_frequency_dict(self._settings.get("frequencies", self.code), "best")


class ContentWords(Grammar):
    longest = 3

    def classes(self, forms: Sequence[str], tagged: str) -> str:
        skipped = self.language.function_words
        return "".join("N" if f[0].isalpha() and f.lower() not in skipped else "x" for f in forms)

    def extents(self, classes: str) -> Extents:
        runs = {
            (start, end)
            for run in re.finditer("N+", classes)
            for start in range(*run.span())
            for end in range(start + 1, min(start + self.longest, run.end()) + 1)
        }
        return Extents(runs, set(), runs)

    def firmness(self, classes: str) -> float:
        return 0.25 ** (len(classes) - 1)
