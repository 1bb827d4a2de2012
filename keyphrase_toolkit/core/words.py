"""Text cut into words and marks, each with its offsets in the untouched text."""

import html
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import regex

from keyphrase_toolkit.core.language import word_frequency

BREAK = "¶"
"""The form of whatever no phrase may cross or hold: markup, an address, the end of a block."""

# A line shorter than this was ended by its writer; a longer one may have been wrapped.
_WRAPPED_LINE = 55
# Longer "words" are hashes, keys and encoded data.
_LONGEST_WORD = 60

_PIECE = r"""
    (?: [\p{L}\p{N}][\p{L}\p{N}\p{M}]*+
      | &[A-Za-z](?:acute|grave|uml|circ|tilde|cedil|ring|slash); )++
"""
_JOINT = r"""
    (?: [-‐‑\xad][ \t]{0,8}\r?\n[ \t]{0,40}                 # a word broken at a line end
      | [-‐‑–_\xad\u200c\u200d\u2060]
      | (?<=\p{Lu})(?:&amp;|[&/])(?=\p{Lu})                 # R&D, TCP/IP
      | (?<=\d)[.,](?=\d)                                   # v2.3.1, 10,000
      | \.(?=\p{Ll}{1,4}\b|\p{Lu}{3}\b|\p{Lu}\.)            # Node.js, ASP.NET, U.S.
      | ['’](?!(?i:s|re|ve|ll|d|m)\b) )                     # O'Clock, can't
"""
# Repeats are bounded or possessive, so that no text takes more than linear time.
_TOKEN = regex.compile(
    rf"""
    (?P<plain> [A-Za-z]{{1,{_LONGEST_WORD}}}+ (?=[ ]|[,.][ ]) )
  | (?P<space> &(?:nbsp|ensp|emsp|thinsp|\#160|\#x[aA]0); | [\xad\u200b\ufeff] )
  | (?P<markup>
        <!--[^<]{{0,5000}}?-->
      | <(?i:script|style)\b[^<>]{{0,500}}+>[^<]*+
      | <[!?][A-Za-z][^<>]{{0,500}}+>
      | </?[A-Za-z][\w:-]{{0,30}}+ (?:\s[^<>=]{{1,80}}+=[^<>]{{0,2000}}+|\s?/)? >
      | (?i:(?:https?|ftp|file)://|www\.|mailto:|doi:10\.)[^\s<>"]++
      | [\w.+-]{{1,64}}+@[\w-]{{1,64}}+(?:\.[\w-]{{1,64}}+){{1,8}}
      | \\[A-Za-z]++
      | \n[ \t\r]*+\n | [\t\f\u2028\u2029] )
  | (?P<line> \n )
  | (?P<clitic> (?<=[\p{{L}}\p{{N}}\p{{M}}]\x20?) ['’](?i:s|re|ve|ll|d|m)\b )
  | (?P<word>
        (?:(?<![\w.])\.(?=(?i:net)\b))?
        {_PIECE} (?:(?:(?<=[A-Za-z])(?:\+\+|\#))?{_JOINT}{_PIECE})*+
        (?: (?<=[A-Za-z])\+\+\d{{0,2}} (?!\w) | (?<=\b[A-Za-z])\#(?!\w) )? )
  | (?P<mark> &\#?\w{{2,8}}; | \S )
    """,
    regex.VERBOSE,
)
_LINE_END_HYPHEN = regex.compile(r"(\w*)([-\xad])[ \t]*\r?\n[ \t]*(?=(\w*))")
_TYPOGRAPHY = str.maketrans("‐‑–’", "---'", "\u200c\u200d\u2060")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


class Word(NamedTuple):
    """A word or a mark. `form` is how it reads, with breaks mended and typography made plain."""

    form: str
    start: int
    end: int


def split_words(text: str) -> list[Word]:
    words = []
    line_start = 0
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup
        start, end = match.span()
        if kind == "plain":
            words.append(Word(match[0], start, end))
        elif kind in ("word", "clitic"):
            too_long = end - start > _LONGEST_WORD
            words.append(Word(BREAK if too_long else _mend(match[0]), start, end))
        elif kind == "mark":
            mark = html.unescape(match[0])
            words.append(Word(mark if len(mark) == 1 and not mark.isalnum() else BREAK, start, end))
        elif kind == "markup":
            words.append(Word(BREAK, start, end))
        elif kind == "line":
            line_start = text.rfind("\n", line_start, start) + 1
            if start - line_start < _WRAPPED_LINE and text[end : end + 9].lstrip()[:1].isupper():
                words.append(Word(BREAK, start, end))
            line_start = start
    return words


def join_words(forms: Iterable[str]) -> str:
    """As a phrase is written, with no space before a possessive ending."""
    return " ".join(forms).replace(" '", "'")


def _mend(written: str) -> str:
    if written.isascii() and written.isalnum():
        return written
    form = html.unescape(written) if ";" in written else written
    form = unicodedata.normalize("NFC", form).translate(_TYPOGRAPHY).translate(_LIGATURES)
    if "\n" in form:
        form = _LINE_END_HYPHEN.sub(_rejoin, form)
    return form.replace("\xad", "")


def _rejoin(match: regex.Match) -> str:
    """Keep the hyphen of "wood-/fired", and drop that of "irri-/gation"."""
    left, hyphen, right = match.groups()
    is_compound = word_frequency(left + right) < 1e-7 and (
        not right.islower() or min(word_frequency(left), word_frequency(right)) > 1e-6
    )
    return left + "-" if hyphen == "-" and (is_compound or not right.isalpha()) else left
