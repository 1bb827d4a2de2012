"""A quick search for many phrases at once, by letters that all of a phrase's variants share."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from keyphrase_toolkit.core.settings import CACHED_WORDS
from keyphrase_toolkit.text.analysis import Occurrence
from keyphrase_toolkit.text.concepts import english_letters
from keyphrase_toolkit.text.languages import ENGLISH, Language
from keyphrase_toolkit.text.words import BREAK


class Outlines:
    """Finds the runs of words that may be one of some phrases. The caller compares concepts."""

    def __init__(self, outlines: Iterable[str], language: Language) -> None:
        # The last is above every outline, so that no search runs off the end.
        self._sorted, self._language = [*sorted(set(outlines)), "\U0010ffff"], language
        self._place_of_word = lru_cache(CACHED_WORDS)(self._place)

    def runs(self, forms: Sequence[str], keys: Sequence[str]) -> Iterator[Occurrence]:
        """Yield the runs of words that have one of the outlines. A mark's key is empty."""
        known, words = self._sorted, [_word_outline(form, self._language) for form in forms]
        for start in (row for row, key in enumerate(keys) if key):
            outline, place = "", self._place_of_word(words[start])
            for row in range(start, len(keys)):
                outline += words[row]
                if known[place] < outline:
                    place = bisect_left(known, outline, place)
                if forms[row] == BREAK or not known[place].startswith(outline):
                    break
                if keys[row] and known[place] == outline:
                    yield start, row + 1

    def _place(self, outline: str) -> int:
        return bisect_left(self._sorted, outline)


def outline_of(text: str, language: Language) -> str:
    if language is not ENGLISH:
        return language.phrase_key(text).replace(" ", "")
    is_plain = text.replace(" ", "").isalpha()  # most phrases, and much the quicker way
    forms = text.split() if is_plain else ENGLISH.words_of(text)
    return "".join([_word_outline(form, ENGLISH) for form in forms])


@lru_cache(CACHED_WORDS)
def _word_outline(form: str, language: Language) -> str:
    """Return letters that a word's variants share. A compound's are those of its parts in a row."""
    if language is not ENGLISH:
        return language.word_key(form).replace(" ", "")
    letters = "and" if form == "&" else english_letters(form)
    # Whether a plural is undone may depend on the words around it.
    return letters.replace("s", "") or letters
