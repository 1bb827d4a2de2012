"""Matching by concept: by dictionary forms, in the document's own language."""

import re
from functools import cached_property, lru_cache

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.settings import CACHED_WORDS
from keyphrase_toolkit.evaluation.metrics import Gold
from keyphrase_toolkit.text.concepts import concept_of, phrase_concept, word_concept
from keyphrase_toolkit.text.concepts.spelling import without_accents
from keyphrase_toolkit.text.languages import Language

_JOINTS = re.compile(r"[\s\-‐‑–_/]+")
_OPENING = 2
# A run may have more words than its concept: articles, marks and the parts of a compound.
_MORE_WORDS = 4


class ConceptGold(Gold):
    """The keys are concepts. One is present if a run of the title's or the text's words has it."""

    def __init__(self, document: Document, language: Language) -> None:
        self._fields = [_words(field, language) for field in (document.title, document.text)]
        self._held: dict[str, bool] = {}
        super().__init__(document, language)

    def key_of(self, phrase: str) -> str:
        return _key(phrase, self.language)

    def holds(self, key: str) -> bool:
        if key not in self._held:
            self._held[key] = self._has_run_for(key)
        return self._held[key]

    def words_held(self, key: str) -> list[bool]:
        stems = self.language.phrase_key(key).split()
        return [stem in self._stems for stem in stems]

    @cached_property
    def _stems(self) -> set[str]:
        forms = {form for field in self._fields for form in field}
        forms |= {word_concept(form, self.language) for form in forms}
        return {stem for form in forms for stem in self.language.phrase_key(form).split()}

    @cached_property
    def _starts(self) -> dict[str, list[tuple[list[str], int]]]:
        starts: dict[str, list[tuple[list[str], int]]] = {}
        for forms in self._fields:
            for row, form in enumerate(forms):
                for opening in _openings(form, self.language):
                    starts.setdefault(opening, []).append((forms, row))
        return starts

    def _has_run_for(self, key: str) -> bool:
        """Concepts are slow to make, so try only runs whose words open as the key's might."""
        language, letters = self.language, without_accents(key)
        wanted = key if language.spaced else key.replace(" ", "")
        longest = _MORE_WORDS + (2 * key.count(" ") if language.spaced else len(key))
        for opening in {letters[:length] for length in range(1, _OPENING + 1)}:
            for forms, start in self._starts.get(opening, ()):
                for end, form in enumerate(forms[start : start + longest], start + 1):
                    openings = _openings(form, language)
                    if any(each in letters for each in openings):
                        found = concept_of(forms[start:end], language).casefold()
                        if wanted == (found if language.spaced else found.replace(" ", "")):
                            return True
                    elif openings and form.lower() not in language.function_words:
                        break
        return False


@lru_cache(CACHED_WORDS)
def _key(phrase: str, language: Language) -> str:
    """Hyphens count as spaces, as they do in the text, though some concepts keep them."""
    concept = phrase_concept(" ".join(_pieces(phrase, language)), language.code).casefold()
    return concept if language.spaced else " ".join(language.words_of(concept))


def _words(text: str, language: Language) -> list[str]:
    """Cut piece by piece, since a whole text would lose what extraction takes for boilerplate."""
    return [form for piece in _pieces(text, language) for form in _words_of(piece, language)]


def _pieces(text: str, language: Language) -> list[str]:
    """Russian declines a hyphenated name as one word: "в Санкт-Петербурге"."""
    return text.split() if language.code == "ru" else _JOINTS.split(text)


@lru_cache(CACHED_WORDS)
def _words_of(piece: str, language: Language) -> list[str]:
    return [word.form for word in language.split(piece)]


@lru_cache(CACHED_WORDS)
def _openings(form: str, language: Language) -> frozenset[str]:
    """Return the first letters of a word and of its dictionary form. A mark has none."""
    if not (concept := word_concept(form, language)):
        return frozenset()
    return frozenset(without_accents(word.casefold())[:_OPENING] for word in (form, concept))
