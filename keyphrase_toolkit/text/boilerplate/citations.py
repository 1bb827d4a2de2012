"""Citation marks in running text."""

from collections import Counter
from collections.abc import Iterator

import regex

from keyphrase_toolkit.text.rules import Rule, Skip, skips_by

YEAR = r"(?:1[89]|20)\d\d[a-h]?\b"

_PARTICLE = r"(?:(?:van|von|de|der|den|del|di|da|le|la)\s++){0,2}"
_SURNAME = rf"{_PARTICLE}\p{{Lu}}['’]?\p{{Lu}}?\p{{Ll}}[\p{{L}}\p{{M}}'’-]{{0,30}}+"
_ET_AL = r"et\.?\s++al\b\.?"
_MONTHS = (
    "Jan|January|Feb|February|Mar|March|Apr|April|May|June?|July?|Aug|August|Sept?|September"
    "|Oct|October|Nov|November|Dec|December|Spring|Summer|Autumn|Fall|Winter|Since|From|In"
)
# With one name, only a comma tells (Hulth, 2003) from (Windows 2000).
_WORK = rf"""
    (?!(?:{_MONTHS})\b) {_SURNAME}
    (?: (?:,\s++{_SURNAME}){{0,6}} ,?\s++ (?:(?:and|&|et|und|y)\s++{_SURNAME}|{_ET_AL}) ,? | , )
    \s*+{YEAR} (?:,\s*+{YEAR}){{0,6}} (?:(?:,\s++pp?\.|:)\s*+\d[\d–-]{{0,12}}+)?
"""
_ANY_WORK = rf"(?:{_WORK}|(?!(?:{_MONTHS})\b){_SURNAME}\s++{YEAR})"
_LEAD = r"(?:(?:e\.g\.|i\.e\.|cf\.|see(?:\s++also)?),?\s++){0,2}"
_NUMBERS = r"[1-9]\d{0,2}(?:\s*+[,;–-]{1,2}\s*+[1-9]\d{0,2}){0,30}+"
_LABEL = r"\p{Lu}[A-Za-z]{1,4}\+?\d\d[a-h]?"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"

_RULES = (
    Rule(
        "[",
        rf"""
        \[ (?: \s*+{_NUMBERS}\s*+ | {_LABEL}(?:,\s*+{_LABEL}){{0,20}}+ | {_SURNAME}\s++{YEAR}
             | \^\w{{1,20}}+ | citation\s++needed | -?@[\w:-]++(?:;\s*+@[\w:-]++){{0,20}}+ ) \]
        """,
    ),
    Rule(
        (" 18", " 19", " 20", "\n19", "\n20"),
        rf"""
        [(\[] {_LEAD} (?: {_ANY_WORK} (?:[;,]\s*+{_LEAD}{_ANY_WORK}){{1,20}}+ | {_WORK} ) [)\]]
        """,
    ),
)
# Powers and charges (m², sin², Ca²⁺) follow shorter words than citations do.
_SUPERSCRIPTS = Rule(
    _RAISED,
    rf"""
        [{_RAISED}]
        (?<= \p{{L}}{{4}}. | \p{{L}}{{3}}(?:[^²³]|.(?=[{_RAISED}]))
           | \p{{L}}-\d{{1,4}}. | \p{{L}}[.,;)]. )
        [{_RAISED}]*+ (?:[,˒⁻–-][{_RAISED}]++)*+
        """,
)
_AUTHORS = Rule(
    ("et al", "et. al", "et\nal", "et \nal"),
    rf"(?<![\p{{L}}'’-]){_SURNAME},?\s++{_ET_AL}(?:['’]s)?",
)

# Raised numbers that were flattened on the way: "soils12,13" and "soils.4 The".
_FLAT_LIST = regex.compile(
    r"[1-9](?<=\p{Ll}{4}.)\d{0,2}(?:[,–][1-9]\d{0,2})++(?!(?:-\s*+)?[\p{L}\p{N}])"
)
_FLAT_AFTER_A_STOP = regex.compile(r"\.(?<=\p{Ll}{4}.)[1-9][\d,–-]{0,20}+\s\p{Lu}")
_FLAT_ONE = regex.compile(r"\b\p{Ll}{5,30}+([1-9]\d{0,2}+)(?=[.,;:]?(?:\s|\Z))")
_DIGIT_AFTER_A_WORD = regex.compile(r"[1-9](?<=\p{Ll}{4}\.?.)")


def citations_in(text: str) -> list[Skip]:
    return skips_by((*_RULES, _AUTHORS), text)


def marks_on_words(text: str) -> list[Skip]:
    """Return the numbers of citations that are stuck to the end of a word."""
    skips = list(_SUPERSCRIPTS.skips(text))
    if _DIGIT_AFTER_A_WORD.search(text):
        skips += _flattened(text)
    return skips


def _flattened(text: str) -> Iterator[Skip]:
    """A lone number may belong to a name (python3): it goes only in a text that cites this way."""
    lists = [Skip(*match.span()) for match in _FLAT_LIST.finditer(text)]
    yield from lists
    if len(lists) + len(_FLAT_AFTER_A_STOP.findall(text)) >= 2:
        matches = list(_FLAT_ONE.finditer(text))
        uses = Counter(match[0] for match in matches)
        yield from (Skip(*match.span(1)) for match in matches if uses[match[0]] == 1)
