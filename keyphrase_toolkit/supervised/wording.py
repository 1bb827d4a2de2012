"""A document as one row of words, and the places where a phrase occurs in it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Self

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.keyphrase import Span
from keyphrase_toolkit.text.languages import ENGLISH, Language
from keyphrase_toolkit.text.words import BREAK, Word

Place = tuple[int, int]
"""The first word of a phrase, and the one after its last."""

LONGEST_PHRASE = 12
"""In words and marks."""

_TITLE_END = Word(BREAK, 0, 0)
_INNER_MARKS = frozenset(["'s", "'S", "'", "’", "-", "‐", "‑", "–", "/", "&", "+"])


class Wording:
    """The title's words and marks, a break, and the text's."""

    def __init__(self, words: list[Word], title_length: int, language: Language) -> None:
        self.words, self.title_length, self.language = words, title_length, language
        self.keys = [language.word_key(word.form) for word in words]
        """Empty for a mark."""

    @classmethod
    def of(cls, document: Document, language: Language = ENGLISH) -> Self:
        title = _without_repeated_breaks(language.split(document.title))
        title += [_TITLE_END] if title else []
        text = _without_repeated_breaks(language.split(document.text))
        return cls(title + text, len(title), language)

    def __len__(self) -> int:
        return len(self.words)

    def may_be_inside(self, row: int) -> bool:
        """No phrase crosses a full stop, a comma, a bracket, markup or the title's end."""
        return bool(self.keys[row]) or self.words[row].form in _INNER_MARKS

    def spaced(self, row: int) -> str:
        """A word, after a space unless it touches the one before."""
        word = self.words[row]
        if not row or row == self.title_length:
            return f" {word.form}"
        before = self.words[row - 1]
        touches = before.end == word.start or self.language.touches(before.form, word.form)
        return word.form if touches else f" {word.form}"

    def text_at(self, place: Place) -> str:
        """Spaced as it was written, unless it would then be read as other words."""
        text = "".join(map(self.spaced, range(*place))).lstrip()
        if self.language.phrase_key(text) == self.key_at(place):
            return text
        return " ".join(self.words[row].form for row in range(*place) if self.keys[row])

    def key_at(self, place: Place) -> str:
        return " ".join(filter(None, self.keys[place[0] : place[1]]))

    def span_at(self, place: Place) -> Span:
        start, end = self.words[place[0]].start, self.words[place[1] - 1].end
        return Span("title" if place[0] < self.title_length else "text", start, end)

    def places(self, key: str) -> list[Place]:
        """Each occurrence as whole words, in order. None overlaps another."""
        found: list[Place] = []
        for start in self._rows_by_first_stem.get(key.partition(" ")[0], ()):
            if (not found or found[-1][1] <= start) and (end := self._end_of(key, start)):
                found.append((start, end))
        return found

    def _end_of(self, key: str, start: int) -> int | None:
        left = f"{key} "
        for row in range(start, min(start + LONGEST_PHRASE, len(self))):
            if self.keys[row] and left.startswith(f"{self.keys[row]} "):
                left = left[len(self.keys[row]) + 1 :]
                if not left:
                    return row + 1
            elif self.keys[row] or not self.may_be_inside(row):
                break
        return None

    @cached_property
    def _rows_by_first_stem(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, key in enumerate(self.keys):
            if key:
                rows[key.partition(" ")[0]].append(row)
        return rows


def _without_repeated_breaks(words: Iterable[Word]) -> list[Word]:
    kept: list[Word] = []
    for word in words:
        if word.form != BREAK or (kept and kept[-1].form != BREAK):
            kept.append(word)
    return kept
