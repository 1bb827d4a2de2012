"""A document cut into words, with the keys, terms and stems that every later step reads."""

from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain, compress, count
from typing import Any, Self

from keyphrase_toolkit.core.document import FIELDS, Document, Genre
from keyphrase_toolkit.core.keyphrase import Span
from keyphrase_toolkit.core.settings import CACHED_WORDS
from keyphrase_toolkit.text.genres import genre_of, without_speakers
from keyphrase_toolkit.text.keys import scoring_key
from keyphrase_toolkit.text.languages import ENGLISH, Language
from keyphrase_toolkit.text.words import BREAK, Word

Occurrence = tuple[int, int]
"""The number of a phrase's first word, and of the one after its last."""

LONGEST_PHRASE = 12
"""In words and marks."""

_TITLE_END = Word(BREAK, 0, 0)
_INNER_MARKS = frozenset(["'s", "'S", "'", "’", "-", "‐", "‑", "–", "/", "&", "+", "・"])


class Analysis:
    """A document's words and marks as one sequence: the title's, a break, and the text's.

    The first `title_length` are the title's. `keys` has each word's key, and "" for a mark.
    """

    genre = Genre.ARTICLE

    def __init__(
        self, document: Document, language: Language, words: list[Word], title_length: int
    ) -> None:
        self.document, self.language = document, language
        forms, starts, ends = zip(*words, strict=True) if words else ((), (), ())
        self.forms: list[str] = list(forms)
        self.starts, self.ends = array("i", starts), array("i", ends)
        self.keys = list(map(language.word_key, forms))
        self.title_length, self.word_count = title_length, len(words) - self.keys.count("")
        self.findings: dict[Hashable, Any] = {}
        """What later steps have worked out of it, each under its tagger or its function."""

    @classmethod
    def of(cls, document: Document, language: Language = ENGLISH, genre: str | None = None) -> Self:
        """Cut a document into words, as a text of the genre that is given, or else guessed."""
        title, text = language.split(document.title), language.split(document.text)
        analysis = cls(document, language, [*title, _TITLE_END, *text], len(title))
        kind = Genre(genre) if genre else genre_of(analysis)
        if kind == Genre.TRANSCRIPT:
            words = [*title, _TITLE_END, *without_speakers(document.text, text)]
            analysis = cls(document, language, words, len(title))
        analysis.genre = kind
        return analysis

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def words(self) -> list[Word]:
        return list(map(Word, self.forms, self.starts, self.ends))

    def part(self, rows: Sequence[int]) -> Self:
        """Some of the words, as an analysis of their own."""
        in_title = sum(1 for row in rows if row < self.title_length)
        return type(self)(self.document, self.language, [self.words[row] for row in rows], in_title)

    @cached_property
    def compact(self) -> Self:
        """What an encoder reads: no break opens a field or follows another, but one ends the title.

        That break counts among the title's words.
        """
        title = _without_spare_breaks(self.words[: self.title_length])
        title += [_TITLE_END] if title else []
        text = _without_spare_breaks(self.words[self.title_length :])
        return type(self)(self.document, self.language, title + text, len(title))

    @cached_property
    def terms(self) -> Counter[str]:
        """The counts of the stems by which documents are compared."""
        return Counter(self.terms_in(self.forms))

    def terms_in(self, forms: Iterable[str]) -> Iterable[str]:
        return chain.from_iterable(map(self.language.word_terms, forms))

    @cached_property
    def stems(self) -> Counter[str]:
        """The counts of all stems, those of function words and numbers too."""
        return Counter(" ".join(self.keys).split())

    def contains(self, key: str, text: str) -> bool:
        """Whether the phrase key or the scoring key finds a phrase here, so it is not absent."""
        if f" {key} " in self._by_phrase_key:
            return True
        scored = _scoring_key(text, self.language)
        return not scored or f" {scored} " in self._by_scoring_key

    def key_at(self, occurrence: Occurrence) -> str:
        return " ".join(filter(None, self.keys[occurrence[0] : occurrence[1]]))

    def span_at(self, occurrence: Occurrence) -> Span:
        first, end = occurrence
        start, end = self.starts[first], self.ends[end - 1]
        return Span("title" if first < self.title_length else "text", start, end)

    def occurrence_at(self, span: Span) -> Occurrence:
        """Return the words of a span that `span_at` gave."""
        field = (
            (0, self.title_length) if span.field == "title" else (self.title_length + 1, len(self))
        )
        first, end = (bisect_left(self.starts, at, *field) for at in (span.start, span.end))
        return first, end

    def text_at(self, occurrence: Occurrence) -> str:
        """The words, spaced as they were written unless they would then read as other words."""
        text = "".join(map(self.spaced, range(*occurrence))).lstrip()
        if self.language.phrase_key(text) == self.key_at(occurrence):
            return text
        return " ".join(self.forms[row] for row in range(*occurrence) if self.keys[row])

    def spaced(self, row: int) -> str:
        """A word, after a space unless it touches the one before."""
        form = self.forms[row]
        if not row or row == self.title_length:
            return f" {form}"
        adjoins = self.ends[row - 1] == self.starts[row]
        return form if adjoins or self.language.touches(self.forms[row - 1], form) else f" {form}"

    def may_be_inside(self, row: int) -> bool:
        """No phrase crosses a full stop, a comma, a bracket, markup or the title's end."""
        return bool(self.keys[row]) or self.forms[row] in _INNER_MARKS

    def occurrences(self, key: str) -> list[Occurrence]:
        """Where a phrase occurs as whole words, perhaps with hyphens between. None overlap."""
        found: list[Occurrence] = []
        for start in self._rows_by_first_stem.get(key.partition(" ")[0], ()):
            if (not found or found[-1][1] <= start) and (end := self._end_of(key, start)):
                found.append((start, end))
        return found

    def runs(self, keys: Iterable[str], longest: int) -> dict[str, list[Occurrence]]:
        """Find, for many phrases in one pass, every run of words with no mark that has the key."""
        runs: dict[str, list[Occurrence]] = {key: [] for key in keys}
        openings = {opening for key in runs for opening in accumulate(key.split(), "{} {}".format)}
        words = [*self.keys, ""]
        for start in compress(count(), map(openings.__contains__, words)):
            run, end = words[start], start + 1
            while run in openings and end - start <= longest:
                if run in runs:
                    runs[run].append((start, end))
                run, end = f"{run} {words[end]}", end + 1
        return runs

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

    @cached_property
    def _by_phrase_key(self) -> str:
        fields = ((0, self.title_length), (self.title_length, len(self)))
        return f" {' | '.join(map(self.key_at, fields))} "

    @cached_property
    def _by_scoring_key(self) -> str:
        keys = (scoring_key(getattr(self.document, field), self.language) for field in FIELDS)
        return f" {' | '.join(keys)} "


def apart(occurrences: Iterable[Occurrence]) -> list[Occurrence]:
    """Return them in order, without those that overlap an earlier one or open a longer one."""
    kept: list[Occurrence] = []
    for occurrence in sorted(occurrences):
        if not kept or occurrence[0] >= kept[-1][1]:
            kept.append(occurrence)
        elif occurrence[0] == kept[-1][0]:
            kept[-1] = occurrence
    return kept


_scoring_key = lru_cache(CACHED_WORDS)(scoring_key)


def _without_spare_breaks(words: Iterable[Word]) -> list[Word]:
    kept: list[Word] = []
    for word in words:
        if word.form != BREAK or (kept and kept[-1].form != BREAK):
            kept.append(word)
    return kept
