"""A bank's documents and their labels, turned into a vocabulary and training examples."""

import sys
from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from keyphrase_toolkit.text.words import BREAK
from phrase_bank.bank import PhraseBank
from phrase_bank.generator.lessons import Example
from phrase_bank.generator.lexicon import Lexicon
from phrase_bank.generator.settings import GeneratorSettings
from phrase_bank.privacy import PrivacyRules

# No word with its spacing averages more, so the rest of a long text need not be split.
_CHARACTERS_PER_WORD = 30


def make_examples(
    bank: PhraseBank, rows: np.ndarray, labels: Sequence[Sequence[str]], settings: GeneratorSettings
) -> tuple[Lexicon, list[Example]]:
    """A label with a word too rare to learn is left out, as is a document with none."""
    limit, language = settings.input_words, bank.language

    def forms_of(text: str) -> list[str]:
        words = language.split(text[: limit * _CHARACTERS_PER_WORD])[:limit]
        return [sys.intern(word.form) for word in words]

    @cache
    def label_forms(label: str) -> list[str]:
        forms = [word.form for word in language.split(label[: 100 * settings.max_words])]
        only_words = all(language.word_key(form) or form == "'s" for form in forms)
        return forms if only_words and len(forms) <= settings.max_words else []

    texts = [(forms_of(d.title), forms_of(d.text)) for d in bank.documents(rows)]
    in_titles = _title_phrases(bank, rows) if settings.title_lessons else [[] for _ in rows]
    vocabulary = Lexicon.build(
        Counter(form for _, text in texts for form in text),
        Counter(form for title, _ in texts for form in title),
        filter(None, (label_forms(label) for own in (*labels, *in_titles) for label in own)),
        settings.vocabulary,
        settings.output_vocabulary,
        language,
    )

    @cache
    def encoded(label: str) -> np.ndarray | None:
        words = vocabulary.encode(label_forms(label))
        return words if len(words) and vocabulary.can_write(words) else None

    def writable(phrases: Sequence[str]) -> list[np.ndarray]:
        return [words for words in map(encoded, dict.fromkeys(phrases)) if words is not None]

    examples = []
    for (title, text), own, from_title in zip(texts, labels, in_titles, strict=True):
        if targets := writable(own):
            words = vocabulary.encode([*title[: limit - 1], BREAK, *text][:limit])
            has_body = bool(text) and len(title) + 1 < limit
            title_phrases = writable(from_title) if has_body else []
            examples.append(Example(words, len(title), targets, title_phrases))
    return vocabulary, examples


def _title_phrases(bank: PhraseBank, rows: np.ndarray) -> list[list[str]]:
    """Those that other documents use too."""
    tables = bank.tables
    rules = PrivacyRules(tables)
    found = map(tables.title_phrases, rows)
    return [tables.strings("text", own[rules.frequent_enough(own)]) for own in found]
