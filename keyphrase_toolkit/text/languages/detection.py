"""The language in which each record is read, and a warning of those that seem to be in another."""

import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import pycld2

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import KptkWarning, spelled
from keyphrase_toolkit.core.packages import missing, missing_error
from keyphrase_toolkit.text.language import LANGUAGE_NAMES, LanguageChoice, languages_named
from keyphrase_toolkit.text.languages import Language, language_for
from keyphrase_toolkit.text.languages.identification import identify

# A text of fewer bytes says too little without its title.
_SHORT_TEXT = 40
_SAMPLE = 200
_COMPARED = 20_000
_WORD = re.compile(r"[^\W_]+(?:[-.+][^\W_]+)*")
_BETWEEN_WORDS = re.compile(r"\s*\0[\s\0]*")


class Reading(NamedTuple):
    """The codes of the languages in which a record's text and its title are read."""

    text: str
    title: str
    seems: str
    """The one that the text seems to be in, whether or not it can be read in it."""

    def without_other_title(self, document: Document) -> Document:
        """Blank a title in another language, but for the names and terms that the text has too."""
        if self.title == self.text:
            return document
        language = language_for(self.text)
        shared = set(map(language.word_key, set(_WORD.findall(document.text[:_COMPARED]))))
        skipped = language.function_words | language_for(self.title).function_words
        kept = ["\0" if c.strip() else " " for c in document.title]
        for word in _WORD.finditer(document.title):
            if language.word_key(word[0]) in shared and word[0].lower() not in skipped:
                kept[word.start() : word.end()] = word[0]
        # A comma keeps two names from running into one phrase, and offsets stay as they are.
        title = _BETWEEN_WORDS.sub(lambda gap: ",".ljust(len(gap[0])), "".join(kept))
        return replace(document, title=title if title.strip(", ") else "")


def reading_of(document: Document, choice: LanguageChoice, usual: str = "en") -> Reading:
    """Decide a record's languages. One that shows too little is in the `usual` one of its corpus.

    The language that the record itself names overrules the `choice`.
    """
    named = languages_named(document.language) if document.language else ()
    readable = tuple(filter(is_readable, named))
    allowed = LanguageChoice(readable) if readable else choice
    usual = usual if usual in allowed else allowed.first
    seems = _language_of(document, usual, allowed.codes)
    text = seems if seems in allowed and is_readable(seems) else usual
    if named and not readable and seems != "en":  # a catalogue may add an English abstract
        text, seems = usual, named[0]
    if text != seems and not allowed.codes:
        text = "en"  # whose rules assume the least of a word that they do not know
    title = text
    if document.title and not choice.is_one and text == seems and not _is_short(document.text):
        found = identify(document.title, text, choice.codes)
        title = found if found in choice and is_readable(found) else text
    return Reading(text, title, seems)


def is_readable(code: str) -> bool:
    return code in LANGUAGE_NAMES and not missing(*language_for(code).libraries)


def language_of_most(documents: Sequence[Document]) -> str:
    """Return "en", unless most of a sample are in one other supported language."""
    sample = documents[:: len(documents) // _SAMPLE + 1]
    found = Counter(reading_of(document, LanguageChoice()).text for document in sample)
    return next((code for code, count in found.items() if 2 * count > len(sample)), "en")


def _language_of(document: Document, expected: str, among: Sequence[str] = ()) -> str:
    text = document.text
    return identify(f"{document.title} {text}" if _is_short(text) else text, expected, among)


def _is_short(text: str) -> bool:
    return len(text[:1000].strip().encode()) < _SHORT_TEXT


class Misread(NamedTuple):
    id: str
    read: str
    seems: str


class LanguageCheck:
    """Warns of a run's documents that were not read in their own language, once and at the end."""

    def __init__(self, language: Language | None = None) -> None:
        """`language` is the one in which all the documents given to `count` are read."""
        self._code = language.code if language else "en"
        self._total = 0
        self._read: Counter[str] = Counter()
        self._seem: Counter[str] = Counter()
        self._example = ""

    def count(self, documents: Collection[Document]) -> None:
        code = self._code
        readings = [Reading(code, code, _language_of(document, code)) for document in documents]
        self.add(len(documents), misread(documents, readings))

    def add(self, total: int, others: Iterable[Sequence[str]]) -> None:
        self._total += total
        for id, read, seems in others:
            self._read[read] += 1
            self._seem[seems] += 1
            self._example = self._example or id

    def warn(self) -> None:
        if not (count := self._seem.total()):
            return
        kinds = ", ".join(f"{n:,} in {_name(code)}" for code, n in self._seem.most_common(5))
        message = (
            f"{count:,} of {self._total:,} document{'s' * (self._total > 1)} "
            f"seem{'s' * (count == 1)} not to be in {' or '.join(map(_name, self._read))} "
            f"({kinds}; the first is {self._example[:60]!r}), and will get poor keyphrases. "
            f"{' '.join(self._remedies())}"
        )
        warnings.warn(message, KptkWarning, stacklevel=3)

    def _remedies(self) -> Iterable[str]:
        if readable := list(filter(is_readable, self._seem)):
            yield (
                f"With {spelled('language', 'auto')} each is read in its own language, unless a "
                f"column names another; a trained model needs {spelled('language', readable[0])}."
            )
        if unknown := [code for code in self._seem if code not in LANGUAGE_NAMES]:
            yield f"kptk cannot read {' or '.join(map(_name, unknown[:5]))}."
        for code in (c for c in self._seem if c in LANGUAGE_NAMES and c not in readable):
            yield str(missing_error(_name(code), *missing(*language_for(code).libraries)))


def misread(documents: Iterable[Document], readings: Iterable[Reading]) -> list[Misread]:
    pairs = zip(documents, readings, strict=True)
    return [Misread(d.id, r.text, r.seems) for d, r in pairs if r.text != r.seems]


def _name(code: str) -> str:
    names = (name.replace("_", " ").title() for name, known in pycld2.LANGUAGES if known == code)
    return LANGUAGE_NAMES.get(code) or next(names, code)
