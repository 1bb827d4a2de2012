"""Finding all of a corpus's concepts in a text, in any of their spellings."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from keyphrase_toolkit.ranking.steering.outlines import Outlines, outline_of
from keyphrase_toolkit.text.acronyms import is_use_of
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.concepts import concept_of
from keyphrase_toolkit.text.languages import Language
from keyphrase_toolkit.text.languages.chinese import HAN

_INNER_MARKS = frozenset(["'s", "'S", "'", "-", "‐", "‑", "–", "/", "&"])
_CHARACTER_OR_WORD = re.compile(rf"{HAN.pattern}|(?:(?!{HAN.pattern}).)+")
_CACHED_RUNS = 1 << 18


class ConceptFinder:
    """Looks for the concepts of one language, each given with the spellings that were predicted."""

    def __init__(self, spellings: Mapping[str, Sequence[str]], language: Language) -> None:
        self._spellings, self._language = spellings, language
        texts = {text for concept, given in spellings.items() for text in (concept, *given)}
        self._outlines = Outlines((outline_of(text, language) for text in texts), language)
        self._read = lru_cache(_CACHED_RUNS)(self._concept_and_spelling)

    def find(self, analysis: Analysis) -> Iterator[tuple[str, str]]:
        """Yield the concept and the spelling of each occurrence, also inside a longer phrase."""
        forms, keys = analysis.forms, analysis.keys
        if not self._language.spaced:  # where its words end depends on their neighbours
            forms = [piece for form in forms for piece in _CHARACTER_OR_WORD.findall(form)]
            keys = list(map(self._language.word_key, forms))
        for start, end in self._outlines.runs(forms, keys):
            if found := self._read(*forms[start:end]):
                yield found

    def _concept_and_spelling(self, *forms: str) -> tuple[str, str] | None:
        concept = concept_of(forms, self._language)
        if (given := self._spellings.get(concept)) is None:
            return None
        marks = {form for form in forms if not self._language.word_key(form)} - _INNER_MARKS
        if not marks <= set("".join(given)):
            return None
        # The LED and the system MUSIC are not in "led" and "music".
        is_acronym = len(forms) == 1 and forms[0].isalpha() and all(map(_is_in_capitals, given))
        if is_acronym and not any(is_use_of(forms[0], text) for text in given):
            return None
        return concept, self._language.join(forms)


def _is_in_capitals(text: str) -> bool:
    return text.removesuffix("s").isupper()
