"""French and Spanish with no tagger: word classes from function words, endings and position.

A noun comes first and its adjectives follow, so position tells most: the open word after a
determiner or a preposition is a noun, and those after it modify it unless they are verbs.
"""

import re
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import ClassVar

from keyphrase_toolkit.text.grammar.base import Extent
from keyphrase_toolkit.text.grammar.chunks import ChunkGrammar
from keyphrase_toolkit.text.grammar.conjugation import (
    FINITE,
    GERUND,
    INFINITIVE,
    PARTICIPLE,
    Conjugation,
)
from keyphrase_toolkit.text.grammar.shapes import (
    NUMERAL,
    OPEN,
    STOP,
    VAGUE,
    capitalised_inside,
    is_acronym,
    shape_of,
)
from keyphrase_toolkit.text.languages.base import Language

# Closed classes. A capital is the preposition fused with an article: "du", "au", "del".
ARTICLE, DETERMINER, PREPOSITION = "t", "d", "p"
OF, OF_THE, LINK, LINK_THE = "o", "O", "w", "W"
PRONOUN, AUXILIARY, COORDINATOR, ADVERB, NEGATION = "r", "u", "c", "z", "n"
# "b" is an adjective before its noun; "g" a participle that seems to open a clause.
_BEFORE_A_NOUN, _NOMINAL, _BEFORE_AN_OBJECT = "tdOWb", "NPAGg", "td"
_ONLY_A_SUBJECT = re.compile("[td][tdoObvNPAG]+")
_LONGEST_CLAUSE = 30
_ORDINARY_WORD = 1e-6


class RomanceGrammar(ChunkGrammar):
    chunk = re.compile("(?:N|P+9?)(?:n?[AG])*")
    plain = re.compile("b?[NP]+A*")
    links: ClassVar = {"o": 0.5, "": 0.25, "ot": 0.25, "O": 0.25, "w": 0.25, "wt": 0.1, "W": 0.1}
    loose: ClassVar = {"G": 0.5, "b": 0.25, NUMERAL: 0.25}

    conjugation: Conjugation
    closed: ClassVar[Mapping[str, Iterable[str]]]
    """The words of each closed class. A later class overrules an earlier one."""
    set_expressions: str
    """Adverbs and prepositions of several words, with commas between them."""
    also_nouns: frozenset[str]
    """Function words that are nouns after an article."""
    amounts: frozenset[str]
    """Nouns that only count or sort what follows their "of"."""
    dates: frozenset[str]
    """Days and months, which follow a noun as an adverb does. With a capital they may be names."""
    before_their_noun: frozenset[str]
    adjective: re.Pattern[str]
    with_pronoun: re.Pattern[str]
    """A verb and its pronoun written as one word."""

    def __init__(self, language: Language) -> None:
        super().__init__(language)
        self._closed = dict.fromkeys(self.language.function_words, "x")
        self._closed |= {word: kind for kind, words in self.closed.items() for word in words}
        self._expressions: dict[str, list[list[str]]] = {}
        for words in map(str.split, self.set_expressions.split(",")):
            self._expressions.setdefault(words[0], []).append(words)
        self._by_form = lru_cache(maxsize=1 << 17)(self._class_by_form)

    def classes(self, forms: Sequence[str], tagged: str) -> str:
        lower = [form.lower() for form in forms]
        # A stop at the end serves as the neighbour of the first word too.
        classes = [*map(self._by_form, forms), STOP]
        self._mark_function_words(lower, classes)
        self._mark_names(forms, classes)
        lead = STOP  # the last class that is no adverb's
        for row in range(len(forms)):
            if classes[row] == OPEN:
                classes[row] = self._by_position(lower, row, classes, lead)
                if tagged:
                    classes[row] = _with_tag(classes[row], tagged[row], classes, row)
            lead = lead if classes[row] in (ADVERB, NEGATION) else classes[row]
        return "".join(classes[:-1])

    def around(self, classes: str, start: int, end: int) -> tuple[list[Extent], list[Extent]]:
        before = classes[start - 1 : start]
        parts = [(start, last) for last in range(start + 1, end) if classes[last - 1] != NEGATION]
        if classes.startswith("PP", start):  # a surname is used on its own
            last = classes.rindex("P", start, end)
            parts.append((last, last + 1))
        if clause := re.match("n?g", classes[end : end + 2]):
            parts.append((start, end + clause.end()))
        if before == VAGUE:
            parts.append((start - 1, end))
        whole = [(start - 1, end)] if before == "b" else []
        if classes[end - 1] == NUMERAL:  # a version, or a count that merely follows
            whole.append((start, end - 1))
        return whole, parts

    @abstractmethod
    def is_adverb(self, word: str) -> bool:
        """Whether its ending makes a word an adverb."""

    def _class_by_form(self, form: str) -> str:
        lower = form.lower()
        kind = self._closed.get(lower) or shape_of(form, self.language)
        return ADVERB if kind == OPEN and (form in self.dates or self.is_adverb(lower)) else kind

    def _mark_function_words(self, lower: list[str], classes: list[str]) -> None:
        for row, word in enumerate(lower):
            before, kind = classes[row - 1], classes[row]
            for words in self._expressions.get(word, ()):
                if lower[row : row + len(words)] == words:
                    classes[row : row + len(words)] = ADVERB * len(words)
            if before == PRONOUN and kind in (ARTICLE, LINK):  # "il les propose"
                classes[row] = PRONOUN
            elif before == ARTICLE and word in self.also_nouns:
                classes[row] = "N"
            elif kind == ADVERB and before in "tdoOW" and self._only_ends_as_an_adverb(word):
                classes[row] = OPEN  # "l'allaitement"
            elif word in self.amounts and classes[row + 1] in (OF, OF_THE) and before != OF:
                classes[row] = "x"

    def _only_ends_as_an_adverb(self, word: str) -> bool:
        return word not in self._closed and self.is_adverb(word)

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
        if word in self.before_their_noun and after in (OPEN, "P") and lead not in _NOMINAL:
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
