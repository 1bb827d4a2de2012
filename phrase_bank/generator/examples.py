"""A bank's documents and their labels, as a lexicon and training examples to augment."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from keyphrase_toolkit.text.words import BREAK
from phrase_bank.generator.lexicon import START, START_ABSENT, Lexicon
from phrase_bank.generator.settings import GeneratorSettings
from phrase_bank.privacy import PrivacyRules
from phrase_bank.section import Section

# No word with its spacing averages more, so the rest of a long text need not be split.
_CHARACTERS_PER_WORD = 30


@dataclass(frozen=True, slots=True)
class Example:
    """All as numbers of the lexicon. `words` are the title's, a break, and the text's."""

    words: np.ndarray
    title_end: int
    labels: list[np.ndarray]
    title_phrases: list[np.ndarray]


class Augmented(NamedTuple):
    """An example as the generator is shown it, which differs from epoch to epoch."""

    words: np.ndarray
    labels: list[np.ndarray]
    starts: list[int]
    """For each label, the token that asks for its kind."""


def augmented(
    example: Example, settings: GeneratorSettings, stems: np.ndarray, random: np.random.Generator
) -> Augmented:
    words, labels = example.words, example.labels

    def places(label: np.ndarray) -> np.ndarray:
        return _occurrences(stems[label], stems[words])

    if example.title_phrases and random.random() < settings.title_lessons:
        words, labels = words[example.title_end :], example.title_phrases
    elif settings.absent_labels < 1:
        shown = [w for w in labels if random.random() < settings.absent_labels or len(places(w))]
        labels = shown or labels

    hidden = np.zeros(len(words), dtype=bool)
    for label in labels:
        if random.random() < settings.hiding:
            hidden[places(label)[:, None] + np.arange(len(label))] = True
    words = words[~hidden]
    if settings.hide_rarest_word:  # the lexicon is in order of use
        rarest = [stems[label.max()] for label in labels if not len(places(label))]
        words = words[~np.isin(stems[words], rarest)]

    asked = [settings.absent_only and not len(places(label)) for label in labels]
    return Augmented(words, labels, [START_ABSENT if absent else START for absent in asked])


def _occurrences(phrase: np.ndarray, text: np.ndarray) -> np.ndarray:
    starts = np.flatnonzero(text[: max(len(text) - len(phrase) + 1, 0)] == phrase[0])
    for offset in range(1, len(phrase)):
        starts = starts[text[starts + offset] == phrase[offset]]
    return starts


def make_examples(
    section: Section, rows: np.ndarray, labels: Sequence[Sequence[str]], settings: GeneratorSettings
) -> tuple[Lexicon, list[Example]]:
    """Encode the documents, less labels with a word too rare to learn and documents with none."""
    limit, language = settings.input_words, section.language

    def forms_of(text: str) -> list[str]:
        words = language.split(text[: limit * _CHARACTERS_PER_WORD])[:limit]
        return [sys.intern(word.form) for word in words]

    @cache
    def label_forms(label: str) -> list[str]:
        forms = [word.form for word in language.split(label[: 100 * settings.max_words])]
        only_words = all(language.word_key(form) or form == "'s" for form in forms)
        return forms if only_words and len(forms) <= settings.max_words else []

    texts = [(forms_of(d.title), forms_of(d.text)) for d in section.documents(rows)]
    in_titles = _title_phrases(section, rows) if settings.title_lessons else [[] for _ in rows]
    lexicon = Lexicon.build(
        Counter(form for _, text in texts for form in text),
        Counter(form for title, _ in texts for form in title),
        filter(None, (label_forms(label) for some in (*labels, *in_titles) for label in some)),
        settings.vocabulary,
        settings.output_vocabulary,
        language,
    )

    @cache
    def encoded(label: str) -> np.ndarray | None:
        words = lexicon.encode(label_forms(label))
        return words if len(words) and lexicon.can_write(words) else None

    def writable(phrases: Sequence[str]) -> list[np.ndarray]:
        return [words for words in map(encoded, dict.fromkeys(phrases)) if words is not None]

    examples = []
    for (title, text), phrases, from_title in zip(texts, labels, in_titles, strict=True):
        if targets := writable(phrases):
            words = lexicon.encode([*title[: limit - 1], BREAK, *text][:limit])
            has_body = bool(text) and len(title) + 1 < limit
            title_phrases = writable(from_title) if has_body else []
            examples.append(Example(words, len(title), targets, title_phrases))
    return lexicon, examples


def _title_phrases(section: Section, rows: np.ndarray) -> list[list[str]]:
    """Return each title's phrases that other documents use too."""
    tables = section.tables
    rules = PrivacyRules(tables)
    found = map(tables.title_phrases, rows)
    return [tables.strings("text", held[rules.frequent_enough(held)]) for held in found]
