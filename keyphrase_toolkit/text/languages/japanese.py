"""Japanese: words and their classes from Sudachi, whose dictionary is an extra."""

import re
import threading
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any

from keyphrase_toolkit.core.packages import require
from keyphrase_toolkit.text.grammar.base import Grammar
from keyphrase_toolkit.text.grammar.runs import PREFIX, SUFFIX, RunGrammar
from keyphrase_toolkit.text.grammar.shapes import OPEN
from keyphrase_toolkit.text.grammar.tags import LETTERS
from keyphrase_toolkit.text.languages.unspaced import HAN, Unspaced
from keyphrase_toolkit.text.lexicon import stem, word_frequency

_KANA = "々〆ぁ-ゖ\u3099\u309aァ-ヺーｦ-ﾟ"
_KATAKANA = re.compile("[ァ-ヺー]+")
_MOST_CHARACTERS = 4000  # Sudachi refuses some more than 12,000
_LOCK = threading.Lock()


class Japanese(Unspaced):
    script = re.compile(f"[{_KANA}{HAN.pattern[1:]}")
    own_libraries = ("sudachipy", "sudachidict_small")

    @cached_property
    def grammar(self) -> Grammar:
        return JapaneseGrammar(self)

    def stem(self, word: str) -> str:
        """Sudachi's cuts depend on the sentence and on its release, so keys go by characters."""
        if not self.script.match(word):
            return stem(word)
        return " ".join(word.replace("ー", "") or word)  # サーバ is サーバー

    def frequency(self, word: str) -> float:
        return super().frequency(word) if self.script.match(word) else word_frequency(word)

    def word_lengths(self, characters: str) -> list[int]:
        return [length for length, _ in self.analysed(characters)]

    def analysed(self, text: str) -> list[tuple[int, tuple[str, ...]]]:
        """Return the length and the part of speech of each word."""
        pieces = (text[n : n + _MOST_CHARACTERS] for n in range(0, len(text), _MOST_CHARACTERS))
        with _LOCK:
            words = [word for piece in pieces for word in self._tokenizer.tokenize(piece)]
            return [(len(word), word.part_of_speech()) for word in words if len(word)]

    @cached_property
    def _tokenizer(self) -> Any:
        require(self.name, *self.libraries)
        from sudachipy import Dictionary

        return Dictionary(dict="small").tokenizer()


class JapaneseGrammar(RunGrammar):
    language: Japanese

    def __init__(self, language: Japanese) -> None:
        super().__init__(language)
        self._by_sudachi = {
            name: LETTERS[tag] for name, tag in language.words["sudachi_tags"].items()
        }
        self._after_a_verb = language.word_list("after_a_verb")

    def class_by_form(self, form: str) -> str:
        if not self.language.script.match(form):
            return self.language.latin_class(form)
        return "x" if form in self.language.function_words else OPEN

    def mark_open_words(self, forms: Sequence[str], classes: list[str], tagged: str) -> None:
        guesses = tagged or self._guesses(forms)
        for row, form in enumerate(forms):
            after = forms[row + 1] if row + 1 < len(forms) else ""
            if classes[row] == OPEN and after == "的":
                classes[row] = PREFIX  # 定量的 is an adjective
            elif classes[row] == OPEN and guesses[row] == "A" and classes[row - 1] == "N":
                classes[row] = SUFFIX  # 再生可能
            elif classes[row] == OPEN:
                is_a_verb = after in self._after_a_verb and guesses[row] == "N"  # 提案する
                is_stock = form in self.stock_nouns
                classes[row] = "V" if is_a_verb else LETTERS["STOCK"] if is_stock else guesses[row]
            elif form == "・" and row and all(map(_KATAKANA.fullmatch, (forms[row - 1], after))):
                classes[row] = LETTERS["LINK"]

    def _guesses(self, forms: Sequence[str]) -> str:
        """Each word has the class of its last character, as Sudachi reads them all in a row."""
        by_character = "".join(
            self._class_of(tag) * length for length, tag in self.language.analysed("".join(forms))
        )
        return "".join(by_character[end - 1] for end in accumulate(map(len, forms)))

    def _class_of(self, tag: tuple[str, ...]) -> str:
        names = ("-".join(tag[:depth]) for depth in (3, 2, 1))
        return next((self._by_sudachi[name] for name in names if name in self._by_sudachi), "x")
