"""Russian: each word's readings from pymorphy3's dictionary, and phrases by their agreement."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import regex

from keyphrase_toolkit.core.packages import require
from keyphrase_toolkit.text.grammar.base import Grammar
from keyphrase_toolkit.text.grammar.chunks import ChunkGrammar
from keyphrase_toolkit.text.grammar.listed import STOCK
from keyphrase_toolkit.text.grammar.shapes import OPEN, VAGUE, capitalised_inside, is_acronym
from keyphrase_toolkit.text.grammar.tags import NAMES, letters
from keyphrase_toolkit.text.languages.described import Described
from keyphrase_toolkit.text.lexicon import stem

PERSONAL = frozenset(["Name", "Surn", "Patr"])
ADJECTIVAL = frozenset(["ADJF", "PRTF"])
_CYRILLIC_END = regex.compile(r"\p{Cyrillic}$")
_CASES = {"nomn": "nomn", "gent": "gent", "gen2": "gent", "datv": "datv", "accs": "accs"}
_CASES |= {"acc2": "accs", "ablt": "ablt", "loct": "loct", "loc2": "loct"}
GENDERS = frozenset(["masc", "femn", "neut"])
_LAST = dict(zip(letters("NOUN PROPN"), letters("LAST_NOUN LAST_PROPN"), strict=True))
_CACHED_FORMS = 1 << 16


class Reading(NamedTuple):
    """One way to read a form, in the tags of OpenCorpora."""

    lemma: str
    tags: frozenset[str]
    chance: float
    agreement: frozenset[tuple[str, str]]
    """Its case with each gender that it may have, or with "plur". Words that share one agree."""
    parse: Any

    @property
    def is_genitive(self) -> bool:
        return any(case == "gent" for case, _ in self.agreement)


class Russian(Described):
    own_libraries = ("pymorphy3",)

    def __init__(self, code: str, settings: Mapping[str, Any], folder: Path | None = None) -> None:
        super().__init__(code, settings, folder)
        self.readings = lru_cache(_CACHED_FORMS)(self._readings)
        """A lower-case word's readings, the likeliest first; none unless it ends in Cyrillic."""

    @cached_property
    def grammar(self) -> Grammar:
        return RussianGrammar(self)

    def _stem(self, word: str) -> str:
        """Snowball alone parts "рынок" from "рынка", and "Китай" from "Китая"."""
        readings = self.readings(word)
        return self.snowball(readings[0].lemma.replace("ё", "е")) if readings else stem(word)

    def _readings(self, word: str) -> list[Reading]:
        parses = self._analyser.parse(word) if _CYRILLIC_END.search(word) else []
        if parses and not parses[0].is_known:
            # These are guesses from its ending. A noun's true lemma is a word that people write.
            parses.sort(key=lambda p: p.normal_form[:-1] not in word)
            parses.sort(key=lambda p: -self.frequency(p.normal_form) * (p.tag.POS == "NOUN"))
        return [
            Reading(p.normal_form, p.tag.grammemes, p.score, _agreement(p.tag.grammemes), p)
            for p in parses
        ]

    @cached_property
    def _analyser(self) -> Any:
        require(self.name, *self.libraries)
        from pymorphy3 import MorphAnalyzer

        return MorphAnalyzer(lang="ru")


@lru_cache
def _agreement(tags: frozenset[str]) -> frozenset[tuple[str, str]]:
    genders = ["plur"] if "plur" in tags else tags & GENDERS or GENDERS
    return frozenset((_CASES[case], gender) for case in tags & _CASES.keys() for gender in genders)


class _Entry(NamedTuple):
    """What the readings of a form come to."""

    kind: str
    as_noun: frozenset[tuple[str, str]]
    as_adjective: frozenset[tuple[str, str]]
    is_genitive: bool
    is_personal: bool
    is_impersonal_name: bool


class RussianGrammar(ChunkGrammar):
    language: Russian

    def __init__(self, language: Russian) -> None:
        super().__init__(language)
        self._entry = lru_cache(_CACHED_FORMS)(self._entry_of)

    def mark_open_words(self, forms: Sequence[str], classes: list[str], tagged: str) -> None:
        names = capitalised_inside(forms, classes[:-1])
        noun = None  # the entry of the noun that an adjective here would belong to
        for row in reversed(range(len(forms))):
            if classes[row] != OPEN:
                noun = None
                continue
            form, entry = forms[row], self._entry(forms[row].lower())
            is_name = is_acronym(forms, row) or (form in names and not form.isupper())
            may_modify = entry.kind in "AGv" or (entry.kind == "N" and not entry.is_personal)
            is_a_team = entry.kind == "N" and noun and noun.is_impersonal_name  # "сборной России"
            if noun and entry.as_adjective & noun.as_noun and may_modify and not is_a_team:
                classes[row] = "A" if entry.kind == "N" or is_name else entry.kind
                noun = noun._replace(as_noun=entry.as_adjective & noun.as_noun)
                continue
            kind = "P" if is_name and (entry.as_noun or form.isupper()) else entry.kind
            if kind == "P" and form.islower() and not entry.is_impersonal_name and names:
                kind = "N"
            elif kind in "AGv":  # with no noun of its own
                kind = "x"
            if tagged and kind in "NPV":
                kind = tagged[row] if tagged[row] in "NPV" else "x"
            if kind == "P" and not entry.as_noun and form.islower():
                kind = "x"  # a word in Latin letters that is no name
            goes_on = noun and self._goes_on(kind, entry, classes[row + 1], noun)
            classes[row] = kind if goes_on or not noun else _LAST.get(kind, kind)
            noun = entry if kind in ("N", "P", STOCK) else None

    def _goes_on(self, kind: str, entry: _Entry, after: str, noun: _Entry) -> bool:
        """Whether the next chunk is this noun's genitive, or the rest of a person's name."""
        if after in NAMES:
            if not entry.as_noun or not noun.as_noun:  # in Latin letters, or an acronym
                return kind == "N" or entry.as_noun == noun.as_noun
            if kind == "P":
                return not entry.is_impersonal_name and not noun.is_impersonal_name
            if noun.is_personal:
                return False
        return (
            kind in ("N", STOCK)
            and noun.is_genitive
            and any(case == "gent" for case, _ in noun.as_noun)
        )

    def _entry_of(self, word: str) -> _Entry:
        readings = self.language.readings(word)
        if not readings:
            return _Entry("P", frozenset(), frozenset(), False, False, False)
        best, nouns = readings[0], [r for r in readings if "NOUN" in r.tags]
        adjectives = (r.agreement for r in readings if r.tags & ADJECTIVAL and r.chance > 0.01)
        is_name = bool(best.tags & (PERSONAL | {"Geox", "Orgn"}))
        if "NOUN" in best.tags:
            kind = "P" if is_name else STOCK if best.lemma in self.stock_nouns else "N"
        elif best.tags & ADJECTIVAL and "Apro" not in best.tags:
            is_vague = "Anum" in best.tags or best.lemma in self.language.vague_modifiers
            kind = VAGUE if is_vague else "A" if "ADJF" in best.tags else "G"
        else:
            kind = "V" if best.tags & {"VERB", "INFN"} else "x"
        return _Entry(
            kind,
            frozenset().union(*(noun.agreement for noun in nouns)),
            frozenset().union(*adjectives),
            sum(noun.chance for noun in nouns if noun.is_genitive) > 0.05,
            any(noun.tags & PERSONAL for noun in nouns),
            bool(best.tags & {"Geox", "Orgn"}),
        )
