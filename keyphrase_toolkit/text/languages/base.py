"""What differs between languages, with the behaviour that most of them share."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from keyphrase_toolkit.core.document import Genre
from keyphrase_toolkit.runtime.memo import memoised
from keyphrase_toolkit.text.grammar.base import Grammar
from keyphrase_toolkit.text.words import Word, join_words, split_words

_JOINTS = re.compile(r"[-_/\s]+")
_PLURAL_ACRONYM = re.compile(r"(?<=[A-Z]{2})s$")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


class Language(ABC):
    """There is one instance of each, and nothing in it changes but its caches."""

    code: str
    name: str
    other_names: str
    """What else a user may call it, in lower case, with spaces between."""
    function_words: frozenset[str]
    """In lower case. No phrase opens or closes with one, and documents are not compared by them."""
    vague_modifiers: frozenset[str]
    asking_words: frozenset[str]
    linking_keys: frozenset[str] = frozenset()
    """The keys of function words that are usual inside a term, as in "base de données"."""
    spaced = True
    """Whether spaces stand between its words."""
    capitals_mark_names = True
    commonness_weight = 1.0
    """How much it tells against a lone word in a text that the language uses it often."""
    general = False
    """Whether it is read in general mode, with no knowledge of its grammar."""

    def __init__(self) -> None:
        self.word_key = memoised(self._word_key)
        """The stems of one word's parts; empty for a mark or a possessive ending."""
        self.word_terms = memoised(self._word_terms)
        """Those of its stems by which documents are compared."""

    @cached_property
    def genre_cues(self) -> dict[str, str]:
        """The words that point to a genre, in each letter case."""
        cues = {word: genre for genre, words in self.genre_words().items() for word in words}
        return {case(word): cues[word] for word in cues for case in (str, str.capitalize)}

    def genre_words(self) -> dict[str, frozenset[str]]:
        return {Genre.POST: self.asking_words}

    @property
    def libraries(self) -> tuple[str, ...]:
        """The modules that it is read with, and that an install may lack."""
        return ()

    @property
    def tagger_file(self) -> Path | None:
        """The weights of the tagger in its folder, if it has one."""
        return None

    @property
    @abstractmethod
    def grammar(self) -> Grammar:
        """What finds its candidate phrases."""

    @abstractmethod
    def stem(self, word: str) -> str:
        """Return the stem of a lower-case word."""

    @abstractmethod
    def frequency(self, word: str) -> float:
        """Return the share of general text that is this lower-case word; 0 if it is unknown."""

    def split(self, text: str) -> list[Word]:
        return split_words(text)

    def __reduce__(self) -> tuple[object, tuple[str]]:
        """Pickle by code: there is one of each language, and it holds caches."""
        from keyphrase_toolkit.text.languages import language_for

        return language_for, (self.code,)

    def touches(self, before: str, form: str) -> bool:
        """Whether two words are written with no space between them."""
        return False

    def glued(self, forms: Iterable[str]) -> list[str]:
        """Return what stands between spaces when the words are written out."""
        pieces: list[str] = []
        before = ""
        for form in forms:
            pieces.append(pieces.pop() + form if before and self.touches(before, form) else form)
            before = form
        return pieces

    def join(self, forms: Iterable[str]) -> str:
        return join_words(self.glued(forms))

    def words_of(self, phrase: str) -> list[str]:
        """Return the pieces from which `join` makes the phrase again."""
        return [word.form for word in self.split(phrase)]

    def phrase_key(self, text: str) -> str:
        return " ".join(filter(None, (self.word_key(word.form) for word in self.split(text))))

    def for_scoring(self, text: str) -> str:
        """Return the text with a space wherever exact match must see the edge of a word."""
        return text

    def is_marked(self, word: str) -> bool:
        """Whether its spelling alone shows it to be a name, a code or a number."""
        plain = word.islower() if self.capitals_mark_names else word[1:] == word[1:].lower()
        return not plain or any(map(str.isdigit, word))

    def _word_key(self, form: str) -> str:
        if form.isascii() and form.isalpha():  # most words, and much the quicker way
            return self._part_key(form)
        if form.startswith("'") or not _LETTER_OR_DIGIT.search(form):
            return ""
        parts = _JOINTS.split(unicodedata.normalize("NFKC", form))
        return " ".join(self._part_key(part) for part in parts if part)

    def _word_terms(self, form: str) -> tuple[str, ...]:
        if form.lower() in self.function_words:
            return ()
        stems = [stem for stem in self.word_key(form).split() if stem not in self.linking_keys]
        return tuple([stem for stem in stems if stem.isalpha() or any(map(str.isalpha, stem))])

    def _part_key(self, part: str) -> str:
        if "." in part:  # Node.js and U.S are not plurals
            return part.casefold()
        return self.stem((part if part.islower() else _PLURAL_ACRONYM.sub("", part)).casefold())
