"""The tags in which a language's folder writes its function words and its patterns of phrases."""

import re

# The first have the names of Universal Dependencies. Each is one letter in a text's classes.
LETTERS = {
    "NOUN": "N",
    "PROPN": "P",
    "ADJ": "A",
    "VERB": "V",
    "NUM": "9",
    "X": "x",
    "DET": "d",
    "ADP": "p",
    "PRON": "r",
    "AUX": "u",
    "CCONJ": "c",
    "ADV": "z",
    "PARTICIPLE": "G",  # in Chinese, a verb that may be a noun
    "CLAUSE": "g",  # a participle that seems to open a clause
    "ADJ_BEFORE": "b",  # before its noun, where most adjectives follow
    "VAGUE": "v",  # "new", "various"
    "STOCK": "f",  # a noun that any text of a kind has: "chapter", "result"
    "ARTICLE": "t",
    "OF": "o",
    "OF_THE": "O",
    "LINK": "w",  # another preposition that may stand inside a term
    "LINK_THE": "W",
    "NEGATION": "n",
    "LAST_NOUN": "E",  # the next word does not depend on it, as a genitive would
    "LAST_PROPN": "F",
    "PREFIX": "h",  # no phrase parts it from the next word
    "SUFFIX": "j",  # nor this from the one before
    "PIECE": "s",  # a character that may be part of a word which the dictionary lacks
}
NAMES = LETTERS["PROPN"] + LETTERS["LAST_PROPN"]
_TAG = re.compile("[A-Z_]+")


def letters(source: str) -> str:
    """Return the text with a letter for each tag, and without its spaces."""
    return "".join(_TAG.sub(lambda tag: LETTERS[tag[0]], source).split())


def pattern(source: str) -> re.Pattern[str]:
    """Compile a regular expression over tags, such as "ADJ* [NOUN PROPN]+"."""
    return re.compile(letters(source))
