"""A document and its labels as the generator is shown them, which differs from epoch to epoch."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from phrase_bank.generator.lexicon import START, START_ABSENT
from phrase_bank.generator.settings import GeneratorSettings


@dataclass(frozen=True, slots=True)
class Example:
    """All as numbers of the vocabulary. `words` are the title's, a break, and the text's."""

    words: np.ndarray
    title_end: int
    labels: list[np.ndarray]
    title_phrases: list[np.ndarray]


class Lesson(NamedTuple):
    words: np.ndarray
    labels: list[np.ndarray]
    starts: list[int]
    """For each label, the token that asks for its kind."""


def lesson_from(
    example: Example, settings: GeneratorSettings, stems: np.ndarray, random: np.random.Generator
) -> Lesson:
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
    if settings.hide_rarest_word:  # the vocabulary is in order of use
        rarest = [stems[label.max()] for label in labels if not len(places(label))]
        words = words[~np.isin(stems[words], rarest)]

    asked = [settings.absent_only and not len(places(label)) for label in labels]
    return Lesson(words, labels, [START_ABSENT if absent else START for absent in asked])


def _occurrences(phrase: np.ndarray, text: np.ndarray) -> np.ndarray:
    starts = np.flatnonzero(text[: max(len(text) - len(phrase) + 1, 0)] == phrase[0])
    for offset in range(1, len(phrase)):
        starts = starts[text[starts + offset] == phrase[offset]]
    return starts
