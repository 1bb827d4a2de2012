"""What French, German and Spanish share: a Snowball stemmer and a list of word frequencies."""

import re
import threading
from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar

import Stemmer

from keyphrase_toolkit.text.languages.base import Language
from keyphrase_toolkit.text.words import Word

# Capitals and hurried writers drop accents. The tilde stays: "año" is not "ano".
_WITHOUT_ACCENTS = str.maketrans("àâäáçéèêëíîïóôöùúûüÿ", "aaaaceeeeiiiooouuuuy")
_ONE_HYPHEN = re.compile(r"[^\W\d_]+-[^\W\d_A-Z]+")


class European(Language):
    fixed_keys: ClassVar[Mapping[str, str]]
    """Of articles and contractions, so that "analyse des données" is "analyse de données"."""

    def __init__(self) -> None:
        super().__init__()
        self.linking_keys = frozenset(self.fixed_keys.values())
        self._stemmer = Stemmer.Stemmer(self.name.lower(), 0)
        self._lock = threading.Lock()  # a stemmer keeps its work in progress inside itself

    def stem(self, word: str) -> str:
        if word in self.fixed_keys:
            return self.fixed_keys[word]
        with self._lock:
            return self._stemmer.stemWord(word).translate(_WITHOUT_ACCENTS)

    def frequency(self, word: str) -> float:
        return self._frequencies.get(word.casefold(), 0.0)

    def split(self, text: str) -> list[Word]:
        words = super().split(text)
        return [self._rejoined(word, text) for word in words] if "\n" in text else words

    def _rejoined(self, word: Word, text: str) -> Word:
        """To English eyes "sur-/face" may be two words, but this language knows it as one."""
        if "\n" in text[word.start : word.end] and _ONE_HYPHEN.fullmatch(word.form):
            whole = word.form.replace("-", "")
            return word._replace(form=whole) if self.frequency(whole) > 1e-7 else word
        return word

    @cached_property
    def _frequencies(self) -> dict[str, float]:
        import wordfreq  # slow to import, and not needed by every command

        return wordfreq.get_frequency_dict(self.code)
