"""A document and its labels as the generator is shown them, which differs from epoch to epoch."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from phrase_bank.generator.settings import GeneratorSettings
from phrase_bank.generator.vocabulary import START, START_ABSENT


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
    if example.title_phrases and random.random() < settings.title_lessons:
        words, labels = words[example.title_end :], example.title_phrases
    elif settings.absent_labels < 1:
        chances = zip(labels, random.random(len(labels)), strict=True)
        labels = [
            label
            for label, chance in chances
            if chance < settings.absent_labels or len(_occurrences(stems[label], stems[words]))
        ] or labels
    if settings.hiding:
        shown = np.ones(len(words), dtype=bool)
        for label, chance in zip(labels, random.random(len(labels)), strict=True):
            if chance < settings.hiding:
                for start in _occurrences(stems[label], stems[words]):
                    shown[start : start + len(label)] = False
        words = words[shown]
    starts = [
        START_ABSENT
        if settings.absent_only and not len(_occurrences(stems[label], stems[words]))
        else START
        for label in labels
    ]
    return Lesson(words, labels, starts)


def _occurrences(phrase: np.ndarray, text: np.ndarray) -> np.ndarray:
    starts = np.flatnonzero(text[: max(len(text) - len(phrase) + 1, 0)] == phrase[0])
    for offset in range(1, len(phrase)):
        starts = starts[text[starts + offset] == phrase[offset]]
    return starts
