"""For each language, how words get their classes and which runs of them are noun phrases."""

from keyphrase_toolkit.text.languages import Language
from phrase_bank.mining.grammars.base import Grammar
from phrase_bank.mining.grammars.chinese import ChineseGrammar
from phrase_bank.mining.grammars.english import EnglishGrammar
from phrase_bank.mining.grammars.french import FrenchGrammar
from phrase_bank.mining.grammars.german import GermanGrammar
from phrase_bank.mining.grammars.spanish import SpanishGrammar

__all__ = ["Grammar", "grammar_of"]

_GRAMMARS = (EnglishGrammar(), FrenchGrammar(), GermanGrammar(), SpanishGrammar(), ChineseGrammar())
_BY_LANGUAGE: dict[Language, Grammar] = {grammar.language: grammar for grammar in _GRAMMARS}


def grammar_of(language: Language) -> Grammar:
    return _BY_LANGUAGE[language]
