"""The form in which a user writes their keyphrases: their capitals, and singular or as found."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple, Self

from keyphrase_toolkit.ranking.candidates import Candidates, objects
from keyphrase_toolkit.ranking.concepts import concept_of_text
from keyphrase_toolkit.supervised.sources import memory_of
from keyphrase_toolkit.text.languages import Language

# A habit must spell this many more of the labels right than the text's own spelling does.
_LEAST_GAIN, _LEAST_SHARE = 3, 0.1


def _capitalised(text: str) -> str:
    """A word with a capital inside, such as "mRNA", stays as it is."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def _title_case(text: str, language: Language) -> str:
    words = (w if w in language.function_words else _capitalised(w) for w in text.split(" "))
    return _capitalised(" ".join(words))


CASES: dict[str, Callable[[str, Language], str]] = {
    "as found": lambda text, _: text,
    "lower": lambda text, _: text.lower(),
    "sentence": lambda text, _: _capitalised(text),
    "title": _title_case,
    "upper": lambda text, _: text.upper(),
}


class Spelling(NamedTuple):
    case: str = "as found"
    dictionary_form: bool = False

    @classmethod
    def of(cls, pairs: Sequence[tuple[str, str]], language: Language) -> Self:
        """Return the habit that best turns each phrase as found into the label that it was."""
        habits = [cls(case, dictionary) for dictionary, case in product((False, True), CASES)]
        right = Counter({h: sum(h.spelled(a, language) == b for a, b in pairs) for h in habits})
        best, count = right.most_common(1)[0]
        return (
            best if count - right[cls()] >= max(_LEAST_GAIN, _LEAST_SHARE * len(pairs)) else cls()
        )

    def spelled(self, text: str, language: Language) -> str:
        """Return the phrase in this form, unless that would change its key."""
        if self == Spelling():
            return text
        form = _dictionary_form(text, language) if self.dictionary_form else text
        form = CASES[self.case](form, language)
        return form if language.phrase_key(form) == language.phrase_key(text) else text

    def __call__(self, candidates: Candidates) -> Candidates:
        """Spell a known label as the user did, and other phrases by their habit."""
        language, known = candidates.batch.language, candidates["is_label"]
        texts = objects(self.spelled(text, language) for text in candidates["text"])
        labels = memory_of(candidates.batch).labels["text"].take(candidates["label"][known])
        concepts = candidates["concept"]
        for row, label in zip(known.nonzero()[0], labels.to_pylist(), strict=True):
            if concept_of_text(label, language.code) == concepts[row]:
                texts[row] = label
        return candidates.with_columns(text=texts)


def _dictionary_form(text: str, language: Language) -> str:
    """Return the concept, with the capitals of the words that it leaves as they are."""
    words, concept = text.split(" "), concept_of_text(text, language.code).split(" ")
    if len(words) != len(concept):
        return text
    return " ".join(
        word[: len(lemma)] if word.lower().startswith(lemma.lower()) else lemma
        for word, lemma in zip(words, concept, strict=True)
    )
