"""French, Italian and Spanish with no tagger: word classes from function words, endings and place.

A noun comes first and its adjectives follow, so position tells most: the open word after a
determiner or a preposition is a noun, and those after it modify it unless they are verbs.
"""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from keyphrase_toolkit.text.grammar.chunks import ChunkGrammar
from keyphrase_toolkit.text.grammar.conjugation import (
    FINITE,
    GERUND,
    INFINITIVE,
    PARTICIPLE,
    Conjugation,
)
from keyphrase_toolkit.text.grammar.listed import STOCK
from keyphrase_toolkit.text.grammar.shapes import (
    NUMERAL,
    OPEN,
    STOP,
    VAGUE,
    capitalised_inside,
    is_acronym,
)
from keyphrase_toolkit.text.grammar.tags import letters

if TYPE_CHECKING:
    from keyphrase_toolkit.text.languages.described import Described

ARTICLE, PREPOSITION, OF, OF_THE, LINK, LINK_THE = list(
    letters("ARTICLE ADP OF OF_THE LINK LINK_THE")
)
PRONOUN, AUXILIARY, COORDINATOR, ADVERB, NEGATION = list(letters("PRON AUX CCONJ ADV NEGATION"))
_BEFORE_A_NOUN = letters("ARTICLE DET OF_THE LINK_THE ADJ_BEFORE")
_NOMINAL = letters("NOUN PROPN ADJ PARTICIPLE CLAUSE")
_BEFORE_AN_OBJECT = letters("ARTICLE DET")
_ONLY_A_SUBJECT = re.compile("[td][tdoObvNPAG]+")
_LONGEST_CLAUSE = 30
_ORDINARY_WORD = 1e-6


class RomanceGrammar(ChunkGrammar):
    def __init__(self, language: "Described") -> None:
        super().__init__(language)
        self.conjugation = Conjugation(language)
        self.also_nouns = language.word_list("also_nouns")
        self.adjective, self.adverb, self.with_pronoun = (
            re.compile(language.words["shapes"][name])
            for name in ("adjective", "adverb", "verb_with_pronoun")
        )

    def class_by_form(self, form: str) -> str:
        kind = super().class_by_form(form)
        return ADVERB if kind == OPEN and self._ends_as_an_adverb(form.lower()) else kind

    def mark_open_words(self, forms: Sequence[str], classes: list[str], tagged: str) -> None:
        lower = [form.lower() for form in forms]
        self._mend_function_words(lower, classes)
        self._mark_names(forms, classes)
        lead = STOP  # the last class that is no adverb's
        for row in range(len(forms)):
            if classes[row] == OPEN:
                classes[row] = self._by_position(lower, row, classes, lead)
                if tagged:
                    classes[row] = _with_tag(classes[row], tagged[row], classes, row)
            lead = lead if classes[row] in (ADVERB, NEGATION) else classes[row]
        for row, word in enumerate(lower):
            if classes[row] == "N" and word in self.stock_nouns:
                classes[row] = STOCK

    def _mend_function_words(self, lower: list[str], classes: list[str]) -> None:
        for row, word in enumerate(lower):
            before, kind = classes[row - 1], classes[row]
            if before == PRONOUN and kind in (ARTICLE, LINK):  # "il les propose"
                classes[row] = PRONOUN
            elif before == ARTICLE and word in self.also_nouns:
                classes[row] = "N"
            elif kind == ADVERB and before in "tdoOW" and self._ends_as_an_adverb(word):
                classes[row] = OPEN  # "l'allaitement"

    def _ends_as_an_adverb(self, word: str) -> bool:
        """Judge by the plural: "rapidement" has none, and "traitement" has."""
        frequency = self.language.frequency
        return (
            bool(self.adverb.search(word))
            and word not in self.language.function_words
            and frequency(f"{word}s") <= 0.003 * frequency(word)
        )

    def _mark_names(self, forms: Sequence[str], classes: list[str]) -> None:
        inside = capitalised_inside(forms, classes[:-1])
        open_words = [form for form, kind in zip(forms, classes, strict=False) if kind == OPEN]
        # A heading may have a capital on every word, and then only a rare one is a name.
        is_heading = len(open_words) > 3 and all(form[0].isupper() for form in open_words)
        for row, form in enumerate(forms):
            if not form[0].isupper():
                continue
            opens_a_name = classes[row + 1] in (OPEN, ARTICLE) and forms[row + 1].istitle()
            if is_acronym(forms, row) and (classes[row] == OPEN or classes[row - 1] == ARTICLE):
                classes[row] = "P"
            elif classes[row] == OPEN:
                if is_heading or form.isupper():
                    is_name = self.language.frequency(form) < _ORDINARY_WORD and form.istitle()
                else:
                    is_name = form in inside or (
                        opens_a_name and not self.with_pronoun.search(form)
                    )
                classes[row] = "P" if is_name else OPEN
            elif opens_a_name and classes[row] in (ARTICLE, OF) and not is_heading:
                is_name = form.istitle() and form.isalpha() and classes[row - 1] != STOP
                classes[row] = "P" if is_name else classes[row]  # "Le Havre"

    def _by_position(self, lower: list[str], row: int, classes: list[str], lead: str) -> str:
        word, before, after = lower[row], classes[row - 1], classes[row + 1]
        kind, nominal, verbal = self.conjugation.reading(word)
        if lead == PRONOUN or self.with_pronoun.search(word):
            return "V"
        if word in self.language.vague_modifiers:
            return VAGUE
        if word in self._before_their_noun and after in (OPEN, "P") and lead not in _NOMINAL:
            return "b"
        if kind == INFINITIVE and (not nominal or after in _BEFORE_AN_OBJECT):
            return "V"
        if before in _BEFORE_A_NOUN or (before == VAGUE and classes[row - 2] not in _NOMINAL):
            return "N"
        if kind == GERUND and (not nominal or after in _BEFORE_AN_OBJECT):
            return "V"
        if before in (OF, LINK, PREPOSITION):
            return "N"

        past_an_adverb = classes[row + 2] if after == ADVERB and kind == PARTICIPLE else after
        has_object = past_an_adverb in _BEFORE_AN_OBJECT
        if kind == FINITE and lead == STOP and after in (OF, OF_THE) and not word.endswith("s"):
            return "N"  # "Analyse de corpus"
        if kind == FINITE and (not nominal or has_object or (verbal and lead != STOP)):
            return "V"
        if before == ADVERB:
            return "x" if kind or lead != STOP or self.adjective.search(word) else "N"
        if lead in _NOMINAL or (lead == NUMERAL and classes[row - 2] == "P"):
            if kind == PARTICIPLE:
                goes_on = after in (PREPOSITION, LINK, LINK_THE) or (after in "oO" and lead in "AG")
                return "g" if has_object or goes_on else "G"
            # A name seldom has another noun beside it.
            is_verb = kind == FINITE and (
                "P" in (before, after) or self._is_the_only_verb(lower, row, classes)
            )
            return "V" if is_verb else "A"
        if lead == NUMERAL:
            return "N"
        return self._with_no_determiner(word, row, classes, lead)

    def _is_the_only_verb(self, lower: list[str], row: int, classes: list[str]) -> bool:
        """In "Cette thèse porte sur le sommeil.", nothing else can be."""
        earlier = "".join(classes[max(row - _LONGEST_CLAUSE, 0) : row]).rpartition(STOP)[2]
        if not _ONLY_A_SUBJECT.fullmatch(earlier):
            return False
        for later in range(row + 1, min(row + _LONGEST_CLAUSE, len(lower))):
            if lower[later] in (".", ","):
                return later > row + 1
            if classes[later] in (AUXILIARY, PRONOUN, STOP):
                return False
            kind, _, verbal = self.conjugation.reading(lower[later])
            if kind == FINITE and verbal and classes[later - 1] not in "tdoOwWp":
                return False
        return row + _LONGEST_CLAUSE < len(lower)

    def _with_no_determiner(self, word: str, row: int, classes: list[str], lead: str) -> str:
        """A noun of a heading or a list, or else an adjective that is away from its noun."""
        is_participle = self.conjugation.reading(word).kind == PARTICIPLE
        heads_a_phrase = classes[row + 1] in (OPEN, OF, OF_THE)
        if not is_participle and not self.adjective.search(word):
            return "N" if heads_a_phrase or lead != AUXILIARY else "x"
        earlier = classes[row - 2] if row > 1 else STOP
        if lead == AUXILIARY or (lead == COORDINATOR and earlier in "AGgvVx"):
            return "x"
        if lead == "V":  # Spanish objects need no article
            return "N" if heads_a_phrase or word.endswith("s") else "x"
        if lead == STOP:
            return "N" if heads_a_phrase or not is_participle or classes[row + 1] == STOP else "x"
        if is_participle and classes[row + 1] in (PREPOSITION, LINK, LINK_THE, *_BEFORE_AN_OBJECT):
            return "x"
        return "N" if earlier == "N" or (heads_a_phrase and not is_participle) else "x"


def _with_tag(guess: str, tag: str, classes: list[str], row: int) -> str:
    """A tagger knows better, but for what it has no tag for: vagueness, and a word's place."""
    follows_a_noun = classes[row - 1 - (classes[row - 1] == NEGATION)] in _NOMINAL
    if guess == VAGUE or (guess in "Gg" and tag in "AGV"):
        return guess
    if tag in "AG":
        return "A" if follows_a_noun else "b" if classes[row + 1] in (OPEN, "P") else "x"
    return "A" if tag == "N" and follows_a_noun else tag
