"""A text with its escapes read as the characters that they stand for, and the way back."""

import html
import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple

import regex

from keyphrase_toolkit.text.lexicon import word_frequency
from keyphrase_toolkit.text.rules import Rule

_ACCENTS = dict(zip("`'^~=u.\"rHvck", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308"
                    "\u030a\u030b\u030c\u0327\u0328", strict=True))  # fmt: skip
_LETTERS = {"ss": "ß", "ae": "æ", "AE": "Æ", "oe": "œ", "OE": "Œ", "aa": "å", "AA": "Å"}
_LETTERS |= {"o": "ø", "O": "Ø", "l": "ł", "L": "Ł", "i": "ı"}
_LETTER = "|".join(_LETTERS)
_ACCENT = r"""
    \\ (?: (?P<sign>[`'^~=."]) \{ (?P<letter>[A-Za-z]|\\i) \}
         | (?P<sign>[urHvck]) (?: \{ (?P<letter>[A-Za-z]) \} | \x20 (?P<letter>[A-Za-z]) (?=\}) )
         | (?P<sign>[`'^~"]) (?: (?P<letter>\\i) (?:\{\}|\x20|\b)
                              | (?P<letter>[aeiouyAEIOUY]|(?<=~)[nN]|(?<=\{..)[A-Za-z](?=\})) ) )
"""
_GREEK = "alpha|beta|gamma|delta|epsilon|eta|theta|kappa|lambda|mu|nu|pi|rho|sigma|tau|phi|chi|psi"
_RAISED = str.maketrans("0123456789+-–−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# "pre- and post-harvest" has no broken word.
_CONJUNCTIONS = ("and", "or", "nor", "to", "in", "on", "und", "oder", "et", "ou")
_KNOWN_WORD = 1e-7


def _entity(match: regex.Match) -> str | None:
    character = html.unescape(f"&{match[1]};")
    return character if len(character) == 1 else None


def _accented(match: regex.Match) -> str:
    return unicodedata.normalize("NFC", match["letter"][-1] + _ACCENTS[match["sign"]])


def _symbol(match: regex.Match) -> str:
    return match["latin"] or html.unescape(f"&{match['greek']};")


def _closed_gap(match: regex.Match) -> str | None:
    """Return a soft hyphen if the parts are likelier as one word than the rarer is alone."""
    left, right = match["left"], match["right"]
    apart = max(min(word_frequency(left), word_frequency(right)), _KNOWN_WORD)
    return "\xad" if right not in _CONJUNCTIONS and word_frequency(left + right) > apart else None


# What each rule's match reads as; None leaves it as it is.
_READINGS: tuple[tuple[Rule, Callable[[regex.Match], str | None]], ...] = (
    (Rule("&", r"&(?:amp;)?(\#\d{1,7}|\#[xX][\dA-Fa-f]{1,6}|[A-Za-z]\w{1,15});"), _entity),
    (
        Rule(
            "\\",
            rf"""
            \{{ {_ACCENT} \}}
          | (?! (?<!\p{{L}}) \\(?P<quote>["']) [^\\\n]{{1,200}}+    # not a string in escaped quotes
                \\(?P=quote) (?![\p{{L}}{{]) )
            {_ACCENT}
            """,
        ),
        _accented,
    ),
    (
        Rule("\\", rf"\{{\\(?P<name>{_LETTER})\}} | \\(?P<name>{_LETTER})\{{\}}"),
        lambda match: _LETTERS[match["name"]],
    ),
    (Rule("\\", r"\\([&_\#])"), lambda match: match[1]),
    (
        Rule(
            "$<\\",
            r"""
            \$_(?P<n>\d)\$ | \$_\{(?P<n>\d{1,3})\}\$
          | <(?i:sub|inf)>(?P<n>\d{1,3})</(?i:sub|inf)>
          | \\textsubscript\{(?P<n>\d{1,3})\}
            """,
        ),
        lambda match: match["n"].translate(_LOWERED),
    ),
    (
        Rule(
            "$<\\",
            r"""
            \$\^(?P<n>\d)\$ | \$\^\{(?P<n>\d[\d,+–−-]{0,20}+)\}\$
          | <(?i:sup)>(?P<n>\d[\d,+–−-]{0,20}+)</(?i:sup)>
          | \\textsuperscript\{(?P<n>\d[\d,+–−-]{0,20}+)\}
            """,
        ),
        lambda match: match["n"].translate(_RAISED),
    ),
    (
        Rule(("$-",), rf"\$(?:(?P<latin>[A-Za-z])|\\(?P<greek>{_GREEK}))\$(?=-\p{{L}})"),
        _symbol,
    ),
    (
        # Part of a word in italics, as in <i>k</i>-means.
        Rule(
            "<\\",
            r"""
            (?=[<\\]) (?P<after_hyphen>(?<=\p{L}-))?
            (?: <(?P<tag>i|em|b|strong)> (?P<part>\p{L}{1,30}+) </(?P=tag)>
              | \\(?:emph|textit|textbf)\{ (?P<part>\p{L}{1,30}+) \} )
            (?(after_hyphen)|(?=[-'’]\p{L}))
            """,
        ),
        lambda match: match["part"],
    ),
    (Rule("ʼ´‘＇", r"(?<=\p{L}{2})[ʼ´‘＇](?=[st]\b)"), lambda match: "'"),
    # PDF readers set an umlaut before its letter, and mark a line-end hyphen in ways of their own.
    (
        Rule("¨", r"(?<=\p{L})¨([aeouı])"),
        lambda match: unicodedata.normalize("NFC", match[1].replace("ı", "i") + "\u0308"),
    ),
    (Rule("\\\x02\ufffe", r"(?<=\p{L})(?:\\-|[\x02\ufffe])(?=\p{L})"), lambda match: "\xad"),
    (
        Rule(
            ("- ", "\xad ", "ﬀ ", "ﬁ ", "ﬂ ", "ﬃ ", "ﬄ "),
            r"""
            (?: [-\xad]\x20 (?<=\b(?P<left>\p{L}{2,30}+)..)
              | \x20 (?<=\b(?P<left>\p{L}{0,30}+[ﬀ-ﬄ]).) )
            (?=(?P<right>\p{Ll}{2,30}+)(?!\w))
            """,
        ),
        _closed_gap,
    ),
    (Rule("\r", r"\r(?!\r?\n)"), lambda match: "\n"),
)


class _Change(NamedTuple):
    start: int
    end: int
    written_start: int
    written_end: int


class Unescaped:
    """`text` is how the written text reads."""

    def __init__(self, written: str) -> None:
        found = [
            (match.start(), match.end(), reading)
            for rule, read in _READINGS
            if rule.may_be_in(written)
            for match in rule.pattern.finditer(written)
            if (reading := read(match))
        ]
        self._changes: list[_Change] = []
        parts, done, length = [], 0, 0
        for start, end, reading in sorted(found):
            if start >= done:
                parts += [written[done:start], reading]
                length += start - done + len(reading)
                self._changes.append(_Change(length - len(reading), length, start, end))
                done = end
        self._starts = [change.start for change in self._changes]
        self.text = "".join([*parts, written[done:]])
        self.is_as_written = not found

    def written_at(self, start: int, end: int) -> tuple[int, int]:
        """Return where a stretch of `text` was written. An escape is never cut."""
        return self._source_of(start)[0], self._source_of(end - 1)[1]

    def _source_of(self, index: int) -> tuple[int, int]:
        if row := bisect_right(self._starts, index):
            change = self._changes[row - 1]
            if index < change.end:
                return change.written_start, change.written_end
            index += change.written_end - change.end
        return index, index + 1
