"""English. Its word lists are in `lexicon`, and its grammar in `grammar.english`."""

from collections.abc import Iterable
from functools import cached_property

from keyphrase_toolkit.core.document import Genre
from keyphrase_toolkit.text import lexicon
from keyphrase_toolkit.text.genres import WEAK_CUE
from keyphrase_toolkit.text.grammar import complaints, word_lists
from keyphrase_toolkit.text.grammar.english import EnglishGrammar
from keyphrase_toolkit.text.languages.base import Language
from keyphrase_toolkit.text.spacing import respaced
from keyphrase_toolkit.text.words import Word, join_words, split_words

_IN_TICKETS = lexicon.word_set(
    """
    please pls asap urgent unable refund refunded twice billed invoice subscription login logged
    password cancel ticket
    """
)
_IN_ARTICLES = lexicon.word_set(
    "officials police minister government spokesman patients study propose proposed shall percent"
)
_IN_ANY_GENRE = lexicon.word_set(
    """
    no not never keeps stopped failed fails failing died dies broke breaks crashed drained leaked
    damaged delayed suspended blocked rejected declined missing cancelled canceled frozen expensive
    incomplete inconsistent unstable unavailable noisy slow loose offline charged arrived bought
    great too waiter waitress staff seller portions delicious tasty worth
    """
)
_IN_SPEECH = lexicon.word_set("um umm uh uhh uhm erm hmm mhm mm-hmm uh-huh yeah yep okay")
_IN_REVIEWS = lexicon.word_set(
    "purchased recommend disappointed disappointing love loved terrible awful horrible"
    " waste worst stars lovely nice"
)


class English(Language):
    code, name, other_names = "en", "English", "eng"
    function_words = lexicon.FUNCTION_WORDS
    vague_modifiers = lexicon.VAGUE_MODIFIERS
    asking_words = lexicon.ASKING_WORDS

    def genre_words(self) -> dict[str, frozenset[str]]:
        contractions = word_lists.NEGATED_DO | word_lists.NEGATED_BE
        return {
            Genre.REVIEW: _IN_REVIEWS | complaints.FAULTS,
            Genre.TICKET: _IN_TICKETS | complaints.FAILURES | contractions,
            Genre.TRANSCRIPT: _IN_SPEECH,
            Genre.POST: self.asking_words,
            Genre.ARTICLE: _IN_ARTICLES,
            WEAK_CUE: _IN_ANY_GENRE,
        }

    def split(self, text: str) -> list[Word]:
        return respaced(text, split_words(text))

    def phrase_key(self, text: str) -> str:
        """Keys are stored, so they do not follow what `respaced` makes of a text."""
        return " ".join(filter(None, (self.word_key(word.form) for word in split_words(text))))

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
