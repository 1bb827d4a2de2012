"""General mode: a language known only by its stop words, its word frequencies and its stems."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from keyphrase_toolkit.text.grammar.base import Grammar
from keyphrase_toolkit.text.grammar.runs import RunGrammar
from keyphrase_toolkit.text.grammar.shapes import OPEN, capitalised_inside, is_acronym
from keyphrase_toolkit.text.languages.described import Described

# A list with fewer stop words than this lacks common ones, so it gets the language's commonest.
_SHORT_LIST, _COMMONEST = 150, 50


class General(Described):
    general = True

    @cached_property
    def function_tags(self) -> dict[str, str]:
        import stopwordsiso

        words = stopwordsiso.stopwords(self.code)
        if len(words) < _SHORT_LIST:
            words |= {word for word in islice(self.frequencies, _COMMONEST) if len(word) <= 4}
        if elided := self._elided:
            words |= {f"{word}'" for word in self.frequencies if re.fullmatch(elided, word)}
        return dict.fromkeys(words, "X")

    @cached_property
    def grammar(self) -> Grammar:
        return GeneralGrammar(self)

    def _stem(self, word: str) -> str:
        stem = self.snowball(word) if "stemmer" in self.settings else self.lemma(word).casefold()
        return stem or word

    def lemma(self, word: str) -> str:
        """Return a word's lemma in lower case. A dictionary has a name only with its capital."""
        word = word.lower()
        return (self.lemmas.get(word) or self.lemmas.get(word.capitalize()) or word).lower()


class GeneralGrammar(RunGrammar):
    """Every word but a stop word may be a noun, unless its lemma is an infinitive."""

    language: General

    def mark_open_words(self, forms: Sequence[str], classes: list[str], tagged: str) -> None:
        names = capitalised_inside(forms, classes[:-1])
        for row, form in enumerate(forms):
            if classes[row] == OPEN:
                is_name = form in names or is_acronym(forms, row)
                classes[row] = tagged[row] if tagged else "P" if is_name else self._guess(form)

    def _guess(self, form: str) -> str:
        infinitive = self.language.settings.get("infinitive")
        is_verb = infinitive and re.search(f"..(?:{infinitive})$", self.language.lemma(form))
        return "V" if is_verb else "N"
