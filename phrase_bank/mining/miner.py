"""A document's noun phrases, each with all the places where it occurs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, chain, compress, count, repeat, takewhile
from typing import NamedTuple

from keyphrase_toolkit.core.document import FIELDS, Document, Field
from keyphrase_toolkit.core.keyphrase import Span
from keyphrase_toolkit.text.analysis import _terms_of as terms_of
from keyphrase_toolkit.text.grammar.base import Grammar, Place, WordClass
from keyphrase_toolkit.text.keys import scoring_key
from keyphrase_toolkit.text.words import BREAK, Word
from phrase_bank.mining.tagger import PosTagger

_TITLE_END = Word(BREAK, 0, 0)


class Occurrence(NamedTuple):
    """Words `start` up to `end` of a `MinedDocument`."""

    start: int
    end: int


@dataclass(slots=True)
class MinedPhrase:
    occurrences: list[Occurrence] = field(default_factory=list)
    alone: int = 0
    """How many of them are a whole noun phrase, not part of a longer one."""
    plain: int = 0
    """How many of them AutoKeyGen's own pattern finds."""


class MinedDocument:
    """The title's words, a break, and the text's words, as one sequence."""

    def __init__(
        self, document: Document, words: list[Word], title_end: int, classes: str, grammar: Grammar
    ) -> None:
        self.grammar, self.language = grammar, grammar.language
        self.document = document
        self.words = words
        self.title_end = title_end
        self.classes = classes
        self.forms = [word.form for word in words]
        self.keys = list(map(self.language.word_key, self.forms))
        self.length = len(words) - self.keys.count("")

    @cached_property
    def phrases(self) -> dict[str, MinedPhrase]:
        """By key, in order of first occurrence."""
        phrases: dict[str, MinedPhrase] = {}
        for key, (start, end, whole, plain) in zip(*self.keyed_places(), strict=True):
            phrase = phrases.get(key) or phrases.setdefault(key, MinedPhrase())
            phrase.occurrences.append(Occurrence(start, end))
            phrase.alone += whole
            phrase.plain += plain
        return phrases

    def keyed_places(self) -> tuple[list[str], list[Place]]:
        """Every occurrence of a phrase, in order."""
        places, own = self.grammar.places(self.classes), self.keys
        keys = [
            own[start] if end - start == 1 else " ".join(filter(None, own[start:end]))
            for start, end, _, _ in places
        ]
        if 1 not in map(len, keys):
            return keys, places
        kept = [
            len(k) != 1 or self._is_one_letter_name(p[0]) for k, p in zip(keys, places, strict=True)
        ]
        return list(compress(keys, kept)), list(compress(places, kept))

    @cached_property
    def terms(self) -> Counter[str]:
        """The stems by which documents are compared."""
        return Counter(chain.from_iterable(map(terms_of, self.forms, repeat(self.language))))

    @cached_property
    def stems(self) -> Counter[str]:
        return Counter(" ".join(self.keys).split())

    def in_title(self, occurrence: Occurrence) -> bool:
        return occurrence.start < self.title_end

    def spelling(self, occurrence: Occurrence) -> str:
        return self.language.join(self.forms[occurrence.start : occurrence.end])

    def best_spelling(self, occurrences: Sequence[Occurrence]) -> str:
        """The commonest in running text, where capitals mean something; then the first."""
        spellings = list(map(self.spelling, occurrences))
        if len(set(spellings)) == 1:
            return spellings[0]
        votes: Counter[str] = Counter()
        for spelling, occurrence in zip(spellings, occurrences, strict=True):
            votes[spelling] += self._trust_in_capitals(occurrence)
        return votes.most_common(1)[0][0]

    def span(self, occurrence: Occurrence) -> Span:
        where: Field = "title" if self.in_title(occurrence) else "text"
        return Span(where, self.words[occurrence.start].start, self.words[occurrence.end - 1].end)

    def all_occurrences(self, key: str) -> list[Occurrence]:
        return self.with_missed(key, self.phrases[key].occurrences, self._runs[key])

    def with_missed(
        self, key: str, found: list[Occurrence], runs: list[Occurrence]
    ) -> list[Occurrence]:
        """Also the runs that the tagger missed. A lone word must not be a verb or a pronoun."""
        if runs == found:
            return _apart(found)
        spellings = {self.forms[start].lower() for start, _ in found} - self.language.function_words
        missed = (
            run
            for run in runs
            if " " in key
            or (
                self.classes[run.start] != WordClass.VERB
                and self.spelling(run).lower() in spellings
            )
        )
        return _apart({*found, *missed})

    def find(self, key: str) -> list[Occurrence]:
        """Where any phrase occurs as whole words, whatever their classes."""
        return _apart(self.runs_with(key))

    def runs_with(self, key: str) -> list[Occurrence]:
        """Every run of words that has the key, whatever their classes."""
        text, words_at = self._joined_keys
        runs, at = [], -1
        while (at := text.find(f" {key} ", at + 1)) >= 0:
            start, end = words_at.get(at), words_at.get(at + len(key) + 1)
            if start is not None and end is not None and end - start <= self.grammar.longest:
                runs.append(Occurrence(start, end))
        return runs

    def contains(self, key: str, text: str) -> bool:
        """Whether the phrase key or the scoring key finds a phrase here."""
        by_phrase_key, by_scoring_key = self._keyed_texts
        return (
            f" {key} " in by_phrase_key or f" {scoring_key(text, self.language)} " in by_scoring_key
        )

    @cached_property
    def _joined_keys(self) -> tuple[str, dict[int, int]]:
        """With the number of the word after each space that stands between words."""
        spaces = accumulate(map((1).__add__, map(len, self.keys)), initial=0)
        return f" {' '.join(self.keys)} ", dict(zip(spaces, count()))

    @cached_property
    def _runs(self) -> dict[str, list[Occurrence]]:
        """For all the phrases in one pass, where a search for each would be slow on a book."""
        runs: dict[str, list[Occurrence]] = {key: [] for key in self.phrases}
        openings = {key.partition(" ")[0] for key in runs}
        for start, first in enumerate(self.keys):
            if first.partition(" ")[0] in openings:
                keys = takewhile(bool, self.keys[start : start + self.grammar.longest])
                for end, run in enumerate(accumulate(keys, "{} {}".format), start + 1):
                    if run in runs:
                        runs[run].append(Occurrence(start, end))
        return runs

    @cached_property
    def _keyed_texts(self) -> tuple[str, str]:
        fields = (self.keys[: self.title_end], self.keys[self.title_end :])
        by_phrase_key = " | ".join(" ".join(filter(None, keys)) for keys in fields)
        texts = (getattr(self.document, name) for name in FIELDS)
        by_scoring_key = " | ".join(scoring_key(text, self.language) for text in texts)
        return f" {by_phrase_key} ", f" {by_scoring_key} "

    def _trust_in_capitals(self, occurrence: Occurrence) -> int:
        start, end = occurrence
        before = self.forms[start - 1]
        if self.spelling(occurrence).isupper() and (end - start > 1 or before.isupper()):
            return 1  # a heading in capitals
        return 10 if self.in_title(occurrence) or before in (".", "?", "!", ":", BREAK) else 1000

    def _is_one_letter_name(self, index: int) -> bool:
        """R and C are languages, but most lone letters are variables, initials or list marks."""
        form = self.forms[index]
        return form in ("C", "R") and self.classes[index] == WordClass.NAME


def mine(documents: Sequence[Document], tagger: PosTagger) -> list[MinedDocument]:
    language, grammar = tagger.language, tagger.language.grammar
    fields = [language.split(getattr(document, name)) for document in documents for name in FIELDS]
    forms = [[word.form for word in words] for words in fields]
    classes = list(map(grammar.classes, forms, tagger.tag(forms)))
    return [
        MinedDocument(
            document,
            [*fields[2 * i], _TITLE_END, *fields[2 * i + 1]],
            len(fields[2 * i]),
            classes[2 * i] + WordClass.OTHER + classes[2 * i + 1],
            grammar,
        )
        for i, document in enumerate(documents)
    ]


def _apart(occurrences: Iterable[Occurrence]) -> list[Occurrence]:
    """In order, without those that overlap an earlier one."""
    kept: list[Occurrence] = []
    for occurrence in sorted(occurrences):
        if not kept or occurrence.start >= kept[-1].end:
            kept.append(occurrence)
    return kept
