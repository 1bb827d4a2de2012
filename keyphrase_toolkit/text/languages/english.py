"""English. Its word lists are in `lexicon`, and its grammar in `grammar.english`."""

from collections.abc import Iterable
from functools import cached_property

from keyphrase_toolkit.text import lexicon
from keyphrase_toolkit.text.grammar.english import EnglishGrammar
from keyphrase_toolkit.text.languages.base import Language
from keyphrase_toolkit.text.words import join_words


class English(Language):
    code, name, other_names = "en", "English", "eng"
    common_words = """
        the of and to is are was were be been that this these with for from by which we it its has
        have not but or at can my you our their they how what when there in on an as
        """
    function_words = lexicon.FUNCTION_WORDS
    vague_modifiers = lexicon.VAGUE_MODIFIERS
    asking_words = lexicon.ASKING_WORDS

    def stem(self, word: str) -> str:
        return lexicon.stem(word)

    def frequency(self, word: str) -> float:
        return lexicon.word_frequency(word)

    def glued(self, forms: Iterable[str]) -> list[str]:
        return list(forms)

    def join(self, forms: Iterable[str]) -> str:
        return join_words(forms)

    def words_of(self, phrase: str) -> list[str]:
        return phrase.split()

    @cached_property
    def grammar(self) -> EnglishGrammar:
        return EnglishGrammar(self)


ENGLISH = English()
