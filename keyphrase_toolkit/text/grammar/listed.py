"""The classes that a language's word lists and a word's spelling settle, in any grammar."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from keyphrase_toolkit.text.grammar.base import Grammar
from keyphrase_toolkit.text.grammar.shapes import OPEN, STOP, VAGUE, is_acronym, shape_of
from keyphrase_toolkit.text.grammar.tags import LETTERS, letters

if TYPE_CHECKING:
    from keyphrase_toolkit.text.languages.described import Described

ADVERB, STOCK = list(letters("ADV STOCK"))
_OF = letters("OF OF_THE")
_NOMINAL = letters("NOUN STOCK PROPN ADJ PARTICIPLE")
_BEFORE_A_NOUN = letters("ARTICLE DET OF OF_THE LINK_THE")
_CACHED_FORMS = 1 << 17


class ListedGrammar(Grammar):
    """Leaves the open words to a tagger, unless `mark_open_words` is overridden."""

    language: "Described"

    def __init__(self, language: "Described") -> None:
        super().__init__(language)
        self._dates, self._amounts = language.word_list("dates"), language.word_list("amounts")
        self._before_their_noun = language.word_list("before_their_noun")
        self.stock_nouns = language.word_list("stock_nouns")
        self._expressions = defaultdict(list)
        for words in map(str.split, language.words.get("set_expressions", "").split(",")):
            self._expressions["".join(words[:1])].append(words)
        self._by_form = lru_cache(_CACHED_FORMS)(self.class_by_form)

    def classes(self, forms: Sequence[str], tagged: str) -> str:
        lower = [form.lower() for form in forms]
        # A stop at the end serves as the neighbour of the first word too.
        classes = [*map(self._by_form, forms), STOP]
        for row, word in enumerate(lower):
            for words in self._expressions.get(word, ()):
                if lower[row : row + len(words)] == words:
                    classes[row : row + len(words)] = ADVERB * len(words)
            if word in self._amounts and classes[row + 1] in _OF and classes[row - 1] != _OF[0]:
                classes[row] = "x"  # "un grand nombre de"
        self.mark_open_words(forms, classes, tagged)
        return "".join(classes[:-1])

    def class_by_form(self, form: str) -> str:
        if tag := self.language.function_tags.get(form.lower()):
            return LETTERS[tag]
        # A day or a month follows a noun as an adverb does. With a capital it may be a name.
        return ADVERB if form in self._dates else shape_of(form, self.language)

    def mark_open_words(self, forms: Sequence[str], classes: list[str], tagged: str) -> None:
        """Replace every `OPEN` by a class."""
        for row, form in enumerate(forms):
            if classes[row] != OPEN:
                continue
            kind, word = tagged[row].replace("D", "x"), form.lower()
            if kind in "NP" and self.language.capitals_mark_names:
                kind = self._noun_or_name(forms, classes, row, kind)
            if self._before_their_noun and kind in "NA":
                kind = self._by_place(word, classes[row - 1], kind)
            if is_acronym(forms, row):
                kind = "P"
            elif word in self.language.vague_modifiers and tagged[row] not in "NP":
                kind = VAGUE
            elif _is_cut(forms, classes, row):
                kind = "x"
            elif kind in "NP" and word in self.stock_nouns:
                kind = STOCK
            classes[row] = kind

    def _noun_or_name(self, forms: Sequence[str], classes: list[str], row: int, kind: str) -> str:
        """Capitals tell better than a small tagger does."""
        form, beside = forms[row], forms[row + 1 : row + 2]
        if form.islower():
            return "N" if form in self.language.lemmas else kind
        in_a_name = classes[row - 1] == "P" or any(word.istitle() for word in beside)
        return "P" if in_a_name and classes[row - 1] != STOP and form.istitle() else kind

    def _by_place(self, word: str, before: str, kind: str) -> str:
        """Where adjectives follow their noun, place tells the two apart better than a tagger."""
        if before in _NOMINAL:
            return "A" if before != "P" else kind
        if word in self._before_their_noun and kind == "A":
            return LETTERS["ADJ_BEFORE"]
        return "N" if before in _BEFORE_A_NOUN else kind


def _is_cut(forms: Sequence[str], classes: list[str], row: int) -> bool:
    """As "Wind" is in "Wind- und Solarenergie"."""
    has_a_hyphen = row + 2 < len(forms) and forms[row + 1] == "-"
    return has_a_hyphen and (forms[row + 2] in (",", "/") or classes[row + 2] == LETTERS["CCONJ"])
