"""What Chinese and Japanese share: no spaces, so that a dictionary must cut the words."""

import re
import unicodedata
from abc import abstractmethod
from array import array
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from keyphrase_toolkit.text.grammar.shapes import OPEN, shape_of
from keyphrase_toolkit.text.languages.described import Described
from keyphrase_toolkit.text.lexicon import FUNCTION_WORDS
from keyphrase_toolkit.text.words import BREAK, Word, split_unescaped, split_words

HAN = re.compile("[〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af]")
# Full-width Latin, and the radicals and duplicates that PDFs put in place of usual characters.
_LOOK_ALIKES = (0x2F00, 0x2FD6), (0xF900, 0xFADA), (0xFF01, 0xFF5F), (0x2F800, 0x2FA1E)
_PLAIN = {
    code: unicodedata.normalize("NFKC", chr(code))
    for code in chain.from_iterable(range(*bounds) for bounds in _LOOK_ALIKES)
}
# A line of this many characters may have been wrapped, even in the middle of a word.
_WRAPPED_LINE = 20


class Unspaced(Described):
    spaced = False
    script: re.Pattern[str]
    """Matches one of its own characters. Other words are taken for English."""

    @abstractmethod
    def word_lengths(self, characters: str) -> list[int]:
        """Cut a run of its own characters into words."""

    @cached_property
    def function_tags(self) -> dict[str, str]:
        lists = self.words["function_words"].items()
        own = {word: tag for tag, words in lists for word in words.split()}
        return dict.fromkeys(FUNCTION_WORDS, "X") | own

    def latin_class(self, form: str) -> str:
        """Return the class of a word in another script, which is mostly a name or an acronym."""
        if len(form) > 1 and form.isupper() and form.isalpha():
            return "P"
        is_a_word = shape_of(form, self) in (OPEN, "P") and not form[0].isdigit()
        if not is_a_word or form.lower() in self.function_words:
            return "x"
        return "N" if form.islower() else "P"

    def split(self, text: str) -> list[Word]:
        return split_unescaped(text, self._split_with_spaces)

    def touches(self, before: str, form: str) -> bool:
        return bool(self.script.match(before[-1]) or self.script.match(form))

    def words_of(self, phrase: str) -> list[str]:
        return super().words_of(self.closed_up(phrase))

    def phrase_key(self, text: str) -> str:
        return super().phrase_key(self.closed_up(text))

    def for_scoring(self, text: str) -> str:
        """Annotators and tools cut words differently, so exact match goes by characters."""
        return self.script.sub(r" \g<0> ", text.translate(_PLAIN))

    def is_marked(self, word: str) -> bool:
        return word != word.lower() or any(map(str.isdigit, word))

    def closed_up(self, phrase: str) -> str:
        """Some tools write a phrase with spaces between its words."""
        own = self.script.pattern
        return re.sub(rf"(?<={own})\s+(?={own})", "", phrase.translate(_PLAIN))

    def _split_with_spaces(self, text: str) -> list[Word]:
        """Writes in the spaces that the language leaves out, and then cuts as any other does."""
        spaced, offsets = self._with_spaces(text.translate(_PLAIN))
        words: list[Word] = []
        for form, start, end in split_words(spaced):
            word = Word(form, offsets[start], offsets[end])
            if words and self._stand_apart(words[-1], word, text):
                words.append(Word(BREAK, words[-1].end, word.start))
            words.append(word)
        return words

    def _with_spaces(self, text: str) -> tuple[str, "array[int]"]:
        """The text with spaces around its words, and for each place in that, the one in `text`."""
        pieces: list[str] = []
        offsets = array("l")
        done, own = 0, self.script.pattern

        def add_space(place: int) -> None:
            pieces.append(" ")
            offsets.append(place)

        for run in re.finditer(rf"{own}+(?:(?<=[^\n]{{{_WRAPPED_LINE}}})\r?\n{own}+)*", text):
            pieces.append(text[done : run.start()])
            offsets.extend(range(done, run.start()))
            if text[run.start() - 1 : run.start()].strip():
                add_space(run.start())
            for places in self._words_in(text, *run.span()):
                pieces.extend(text[place] for place in places)
                offsets.extend(places)
                add_space(places[-1] + 1)
            done = run.end()
        offsets.extend(range(done, len(text) + 1))
        return "".join(pieces) + text[done:], offsets

    def _words_in(self, text: str, first: int, last: int) -> Iterator[list[int]]:
        """Yield each word as the places of its characters."""
        places = [place for place in range(first, last) if text[place] not in "\r\n"]
        start = 0
        for length in self.word_lengths("".join(text[place] for place in places)):
            yield places[start : start + length]
            start += length

    def _stand_apart(self, before: Word, word: Word, text: str) -> bool:
        """A space between characters sets off a heading or the items of a list."""
        is_own = self.script.match
        if before.end == word.start or not (is_own(before.form) and is_own(word.form)):
            return False
        is_a_wrap = text[before.end : word.start] in ("\n", "\r\n")
        line_start = before.end - _WRAPPED_LINE
        return not is_a_wrap or line_start < 0 or "\n" in text[line_start : before.end]
