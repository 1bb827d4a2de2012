"""A language that a folder describes: `language.toml`, `words.toml`, and perhaps a tagger.

Only the first is read until the language is used.
"""

import re
import threading
import tomllib
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import Stemmer

from keyphrase_toolkit.core.packages import require
from keyphrase_toolkit.text.grammar.base import Grammar
from keyphrase_toolkit.text.grammar.chunks import ChunkGrammar
from keyphrase_toolkit.text.grammar.romance import RomanceGrammar
from keyphrase_toolkit.text.languages.base import Language
from keyphrase_toolkit.text.words import Word, split_unescaped

# Capitals and hurried writers drop accents. The tilde stays: "año" is not "ano".
_WITHOUT_ACCENTS = str.maketrans("àâäáçéèêëíîïóôöùúûüÿ", "aaaaceeeeiiiooouuuuy")
_ONE_HYPHEN = re.compile(r"[^\W\d_]+-[^\W\d_A-Z]+")


def read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text("utf-8"))


class Described(Language):
    own_libraries: tuple[str, ...] = ()

    def __init__(self, code: str, settings: Mapping[str, Any], folder: Path | None = None) -> None:
        super().__init__()
        self.code, self.settings, self.folder = code, settings, folder
        self.name, self.other_names = settings["name"], settings["other_names"]
        self.capitals_mark_names = settings.get("capitals_mark_names", True)
        self.commonness_weight = settings.get("commonness_weight", 1.0)
        self._fixed_keys = {
            word: key for key, words in settings.get("keys", {}).items() for word in words.split()
        }
        self.linking_keys = frozenset(self._fixed_keys.values())
        self.word_list = cache(self._word_list)
        self._lock = threading.Lock()  # a stemmer keeps its work in progress inside itself

    @property
    def libraries(self) -> tuple[str, ...]:
        lemmas = ["simplemma"] if "lemmas" in self.settings else []
        return (*self.own_libraries, *lemmas, "huggingface_hub")  # only English's vectors ship

    @cached_property
    def words(self) -> dict[str, Any]:
        return read_toml(self.folder / "words.toml") if self.folder else {}

    def spelled_out(self, words: str) -> list[str]:
        """Return a list's words. One that ends in a mark of `endings` stands for several."""
        endings = self.words.get("endings", {})
        return [
            word[:-1] + ending
            for word in words.split()
            for ending in endings.get(word[-1], [word[-1]])
        ]

    def _word_list(self, name: str) -> frozenset[str]:
        return frozenset(self.spelled_out(self.words.get(name, "")))

    @cached_property
    def function_tags(self) -> dict[str, str]:
        """Each function word's tag. A later list overrules an earlier one."""
        lists = self.words["function_words"].items()
        return {word: tag for tag, words in lists for word in self.spelled_out(words)}

    @cached_property
    def function_words(self) -> frozenset[str]:  # type: ignore[override]
        return frozenset(self.function_tags)

    @cached_property
    def vague_modifiers(self) -> frozenset[str]:  # type: ignore[override]
        return self.word_list("vague")

    @cached_property
    def asking_words(self) -> frozenset[str]:  # type: ignore[override]
        return self.word_list("asking") | {"?"}

    @property
    def tagger_file(self) -> Path | None:
        name = self.settings.get("tagger")
        return self.folder / name if name and self.folder else None

    @cached_property
    def grammar(self) -> Grammar:
        return RomanceGrammar(self) if "conjugation" in self.words else ChunkGrammar(self)

    def stem(self, word: str) -> str:
        for old, new in self.settings.get("respelled", ()):
            word = re.sub(old, new, word)
        elided = "'" in word and self._elided and re.fullmatch(f"({self._elided}')(.+)", word)
        return " ".join(map(self._stem, elided.groups() if elided else [word]))

    def _stem(self, word: str) -> str:
        return self._fixed_keys.get(word) or self.snowball(word).translate(_WITHOUT_ACCENTS)

    def snowball(self, word: str) -> str:
        with self._lock:
            return self._stemmer.stemWord(word)

    def frequency(self, word: str) -> float:
        return self.frequencies.get(word.casefold(), 0.0)

    @cached_property
    def frequencies(self) -> dict[str, float]:
        """The commonest words come first."""
        import wordfreq  # slow to import, and not needed by every command

        return wordfreq.get_frequency_dict(self.settings.get("frequencies", self.code), "best")

    @cached_property
    def lemmas(self) -> Mapping[str, str]:
        """Simplemma's lemma for each form that it knows, in the letter case of a dictionary."""
        if "lemmas" not in self.settings:
            return {}
        require(self.name, *self.libraries)
        from simplemma.strategies.dictionaries import StreamDictionaryFactory

        return StreamDictionaryFactory().get_dictionary(self.settings["lemmas"])

    def split(self, text: str) -> list[Word]:
        return split_unescaped(text, self._split_at_elisions) if self._elided else self._split(text)

    def touches(self, before: str, form: str) -> bool:
        return bool(self._elided) and len(before) > 1 and before.endswith("'")

    def _split(self, text: str) -> list[Word]:
        words = super().split(text)
        return [self._rejoined(word, text) for word in words] if "\n" in text else words

    def _split_at_elisions(self, text: str) -> list[Word]:
        """An elided word is one of its own: "l'eau" is "l'" and "eau"."""
        # After a hyphen or a slash it is inside a name or an address: "Côte-d'Ivoire".
        elision = re.compile(rf"(?<![\w\u0300-\u036f'’ʼ/-])({self._elided})['’ʼ]")
        ends = {match.end(1) for match in elision.finditer(text)}
        # One space for one apostrophe keeps the offsets.
        return [
            Word(f"{word.form}'", word.start, word.end + 1)
            if word.end in ends and re.fullmatch(self._elided, word.form)
            else word
            for word in self._split(elision.sub(r"\1 ", text))
        ]

    def _rejoined(self, word: Word, text: str) -> Word:
        """To English eyes "sur-/face" may be two words, but this language knows it as one."""
        if "\n" in text[word.start : word.end] and _ONE_HYPHEN.fullmatch(word.form):
            whole = word.form.replace("-", "")
            return word._replace(form=whole) if self.frequency(whole) > 1e-7 else word
        return word

    @cached_property
    def _elided(self) -> str:
        return f"(?i:{self.settings['elided']})" if "elided" in self.settings else ""

    @cached_property
    def _stemmer(self) -> Any:
        return Stemmer.Stemmer(self.settings["stemmer"], 0)
