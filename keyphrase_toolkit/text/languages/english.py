"""English. Its word lists are in `core.language`, which the cutting of words needs too."""

from collections.abc import Iterable

from keyphrase_toolkit.text import language
from keyphrase_toolkit.text.languages.base import Language
from keyphrase_toolkit.text.words import join_words


class English(Language):
    code = "en"
    function_words = language.FUNCTION_WORDS
    vague_modifiers = language.VAGUE_MODIFIERS
    asking_words = language.ASKING_WORDS

    def stem(self, word: str) -> str:
        return language.stem(word)

    def frequency(self, word: str) -> float:
        return language.word_frequency(word)

    def glued(self, forms: Iterable[str]) -> list[str]:
        return list(forms)

    def join(self, forms: Iterable[str]) -> str:
        return join_words(forms)

    def words_of(self, phrase: str) -> list[str]:
        return phrase.split()


ENGLISH = English()
