"""Chinese in either script: words cut by Jieba's dictionary, which also gives their usual classes.

Jieba does not guess at unknown words here, so a run of words is cut the same way on its own as in
its sentence. That is what gives a phrase one key wherever it stands.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from keyphrase_toolkit.core.packages import require
from keyphrase_toolkit.text.grammar.base import Grammar
from keyphrase_toolkit.text.grammar.listed import STOCK
from keyphrase_toolkit.text.grammar.runs import PREFIX, SUFFIX, RunGrammar
from keyphrase_toolkit.text.grammar.shapes import VAGUE
from keyphrase_toolkit.text.grammar.tags import LETTERS, letters
from keyphrase_toolkit.text.languages.unspaced import HAN, Unspaced
from keyphrase_toolkit.text.lexicon import stem, word_frequency

_FOLDER = Path(__file__).with_name("zh")
_LONGEST_WORD = 6  # stored keys have a longer one as several
_ALL_USES = 60_000_000  # the sum of the dictionary's counts
PIECE = LETTERS["PIECE"]
_IN_A_RUN = letters("ADJ PARTICIPLE NOUN PROPN PIECE PREFIX SUFFIX")
_NUMERALS = frozenset("二两三四五六七八九十百千万亿年月日例")


class Chinese(Unspaced):
    script = HAN
    own_libraries = ("rjieba",)

    @cached_property
    def grammar(self) -> Grammar:
        return ChineseGrammar(self)

    @cached_property
    def jieba(self) -> Any:
        require(self.name, *self.libraries)
        import rjieba

        jieba = rjieba.Jieba()
        # Words are looked up in simplified characters, and Jieba has these only in others: 乾隆.
        for line in (_FOLDER / "more_words.txt").read_text("utf-8").splitlines():
            word, uses, tag = line.split()
            jieba.add_word(word, int(uses), tag)
        return jieba

    def simplified(self, text: str) -> str:
        """Character for character, so that offsets stay."""
        return text.translate(self._simplifications)

    def stem(self, word: str) -> str:
        return self.simplified(word) if HAN.match(word) else stem(word)

    def frequency(self, word: str) -> float:
        return (
            self._uses(self.simplified(word)) / _ALL_USES
            if HAN.match(word)
            else word_frequency(word)
        )

    def word_lengths(self, characters: str) -> list[int]:
        return list(map(len, self._cut(self.simplified(characters))))

    def _cut(self, characters: str) -> list[str]:
        words = self.jieba.cut(characters, False)
        if max(map(len, words), default=0) <= _LONGEST_WORD:
            return words
        # The likeliest cuts of ever longer endings, into short words only.
        best: list[tuple[float, list[str]]] = [(0.0, [])]
        for start in reversed(range(len(characters))):
            firsts = (characters[start : start + length] for length in range(_LONGEST_WORD, 0, -1))
            known = (word for word in firsts if self.jieba.cut(word, False) == [word])
            cost, word = min(
                ((self._cost(w) + best[-len(w)][0], w) for w in known), key=lambda c: c[0]
            )
            best.append((cost, [word, *best[-len(word)][1]]))
        return best[-1][1]

    def _cost(self, word: str) -> int:
        return round(1000 * math.log(_ALL_USES / (self._uses(word) or 1)))

    def _uses(self, word: str) -> int:
        return self.jieba.suggest_freq(word) if self.jieba.has_word(word) else 0

    @cached_property
    def _simplifications(self) -> dict[int, str]:
        pairs = (_FOLDER / "simplified.txt").read_text("utf-8").split()
        return {ord(pair[0]): pair[1] for pair in pairs}


class ChineseGrammar(RunGrammar):
    language: Chinese

    def __init__(self, language: Chinese) -> None:
        super().__init__(language)
        self._by_jieba, self._by_word = (
            {
                item: LETTERS[tag]
                for tag, items in language.words[name].items()
                for item in items.split()
            }
            for name in ("jieba_tags", "other_words")
        )
        self._before_a_verb = language.word_list("before_a_verb")
        self._after_a_verb = language.word_list("after_a_verb")

    def class_by_form(self, form: str) -> str:
        if not HAN.match(form):
            return self.language.latin_class(form)
        word = self.language.simplified(form)
        if word in self.language.function_words:
            return "x"
        if word in self._by_word:
            return self._by_word[word]
        if word in self.language.vague_modifiers:
            return VAGUE
        if word in self.stock_nouns:
            return STOCK
        kind = self._by_jieba.get(self.language.jieba.tag(word, False)[0][1], "x")
        if len(word) == 1 and kind != "x":
            return {"G": "V", "A": PREFIX}.get(kind, PIECE)
        return kind

    def mark_open_words(self, forms: Sequence[str], classes: list[str], tagged: str) -> None:
        words = ["", *map(self.language.simplified, forms), ""]
        for row, kind in enumerate(classes[:-1]):
            if tagged and kind in "AGNPVs":
                classes[row] = "G" if kind == "G" and tagged[row] == "V" else tagged[row]
            is_inflected = words[row] in self._before_a_verb or words[row + 2] in self._after_a_verb
            if classes[row] in "AG" and is_inflected:
                classes[row] = "V"
        self._bind_characters(words[1:-1], classes)

    def _bind_characters(self, words: list[str], classes: list[str]) -> None:
        """Join lone characters as Jieba's model of unknown words does, or to the word before."""
        for rows in self._lone_characters(words):
            row = rows[0]
            for word in self.language.jieba.cut("".join(words[n] for n in rows), True):
                opens_a_run = classes[row - 1] not in _IN_A_RUN
                is_adjective = set(classes[row : row + len(word)]) == {PREFIX}
                if len(word) > 1 and not is_adjective and not set(word) & _NUMERALS:
                    first = SUFFIX if classes[row] == SUFFIX and not opens_a_run else "N"
                    classes[row : row + len(word)] = first + SUFFIX * (len(word) - 1)
                elif classes[row] in (PIECE, SUFFIX):
                    classes[row] = PIECE if opens_a_run else SUFFIX
                row += len(word)

    def _lone_characters(self, words: list[str]) -> list[list[int]]:
        """Return the rows of each run of them. A function word or a prefix is never one."""

        def is_lone(row: int) -> bool:
            word = words[row]
            is_listed = word in self.language.function_words or self._by_word.get(word) == PREFIX
            return len(word) == 1 and bool(HAN.match(word)) and not is_listed

        return [list(rows) for lone, rows in groupby(range(len(words)), is_lone) if lone]
