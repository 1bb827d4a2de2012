"""Text cut into words and marks, each with its offsets in the untouched text."""

import unicodedata
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import regex

from keyphrase_toolkit.text.boilerplate.citations import marks_on_words
from keyphrase_toolkit.text.boilerplate.finding import boilerplate_in
from keyphrase_toolkit.text.boilerplate.quotations import has_a_subject, quotations_in
from keyphrase_toolkit.text.escapes import Unescaped
from keyphrase_toolkit.text.lexicon import word_frequency
from keyphrase_toolkit.text.markup import as_lines, markup_in
from keyphrase_toolkit.text.rules import Skip

BREAK = "¶"
"""The form of whatever no phrase may cross or hold: markup, an address, the end of a block."""

# A line shorter than this was ended by its writer; a longer one may have been wrapped.
_WRAPPED_LINE = 55
# Longer "words" are hashes, keys and encoded data.
_LONGEST_WORD = 60

_PIECE = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*+"
_JOINT = r"""
    (?: [-‐‑\xad][ \t]{0,8}\r?\n[ \t]{0,40}                 # a word broken at a line end,
        (?!and\b(?!-)|(?:or|to)\s\w{1,30}+-)                # but not pre- and post-harvest
      | [-‐‑–_\xad\u200c\u200d\u2060]
      | (?<=\p{Lu})[&/](?=\p{Lu})                           # R&D, TCP/IP
      | (?<=\d)[.,](?=\d)                                   # v2.3.1, 10,000
      | \.(?=\p{Ll}{1,4}\b|\p{Lu}{3}\b|\p{Lu}\.)            # Node.js, ASP.NET, U.S.
      | (?<=\d-(?:alpha|beta|rc))\.(?=\d)                   # v2.0-beta.3
      | ['’](?!(?i:s|re|ve|ll|d|m)(?:\b|[_\u200c\u200d])) ) # O'Clock, can't
"""
# Repeats are bounded or possessive, so that no text takes more than linear time.
_TOKEN = regex.compile(
    rf"""
    (?: (?P<plain> [A-Za-z]{{1,{_LONGEST_WORD}}}+ (?=[ ,):?]|\.[ ]|\.?\Z) | [,()] | \.(?=[ ]|\Z) )
        [ ]? ){{1,500}}+
  | (?P<space> [\xad\u200b\ufeff] | (?<=\p{{L}})~(?=\p{{L}}) )
  | (?P<gap> \n[ \t\r]*+\n | [\t\f\u2028\u2029] | &\#?\w{{2,8}}; )
  | (?P<line> \n )
  | (?P<clitic> (?<=[\p{{L}}\p{{N}}\p{{M}}]\x20?) ['’](?i:s|re|ve|ll|d|m)(?=\b|[_\u200c\u200d]) )
  | (?P<word>
        (?:(?<![\w.])\.(?=(?i:net)\b))?
        {_PIECE} (?:(?:(?<=[A-Za-z])(?:\+\+|\#))?{_JOINT}{_PIECE})*+
        (?: (?<=[A-Za-z])\+\+\d{{0,2}} (?!\w) | (?<=\b[A-Za-z])\#(?!\w) )? )
  | (?P<mark> \S )
    """,
    regex.VERBOSE,
)
# What a phrase's own key is made from. It must never be taken for a signature or a heading.
_ONE_PHRASE = regex.compile(r"\s*+(?:(?:[\w'’/&+\#\xad‐‑–-]|\.(?=\w))++\s*+){1,12}+")
_NEW_BLOCK = regex.compile(r"[\x20\t]*+(?:[-*+•]\x20|\p{Lu}[\p{Lu}\x20]{3,80}+\r?\n)")
_OPENING_CAPITAL = regex.compile(r"[\x20\t]{0,8}+(?:[*_]{1,3}+|<\w{1,6}>)?\p{Lu}")
_HEADING = regex.compile(r"\#{1,6}\x20")
_PUNCTUATION = regex.compile(r"[.,;:](?!\S)")
_LINE_END_HYPHEN = regex.compile(r"(\w*)([-\xad])[ \t]*\r?\n[ \t]*(?=(\w*))")
_TYPOGRAPHY = str.maketrans("‐‑–’", "---'", "\u200c\u200d\u2060")
_QUOTES = dict.fromkeys("“”„‟", '"') | dict.fromkeys("‘’‚‛", "'")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


class Word(NamedTuple):
    """A word or a mark. `form` is how it reads, with breaks mended and typography made plain."""

    form: str
    start: int
    end: int


_new_word = partial(tuple.__new__, Word)


def split_words(text: str) -> list[Word]:
    """Return the words and marks in order. Markup and boilerplate give none."""
    if text.isascii() and text.replace(" ", "").isalnum():
        return _words_between(text, [])
    return split_unescaped(text, _content_words)


def split_unescaped(text: str, split: Callable[[str], list[Word]]) -> list[Word]:
    """Split a text with its escapes read ("l&rsquo;eau" as "l’eau"), and keep its offsets."""
    unescaped = Unescaped(text)
    if unescaped.is_as_written:
        return split(text)
    words: list[Word] = []
    for word in split(unescaped.text):
        start, end = unescaped.written_at(word.start, word.end)
        if not words or words[-1].end <= start:  # one escape may read as several marks
            words.append(Word(word.form, start, end))
    return words


def join_words(forms: Iterable[str]) -> str:
    """Return the words as a phrase is written, with no space before a possessive or a full stop."""
    return " ".join(forms).replace(" '", "'").replace(" . ", ". ")


def _content_words(text: str) -> list[Word]:
    """Return the words outside markup, boilerplate and quotations, unless that leaves none."""
    markup = markup_in(text) + marks_on_words(text)
    if _ONE_PHRASE.fullmatch(text):
        return _words_between(text, markup)
    lines = as_lines(text)
    introductions, quotations = quotations_in(lines)
    boilerplate = boilerplate_in(lines) + introductions
    if quotations:
        words = _words_between(text, markup + boilerplate + quotations)
        if has_a_subject(word.form for word in words):
            return words
    words = _words_between(text, markup + boilerplate)
    if not boilerplate or any(word.form[0].isalpha() for word in words):
        return words
    return _words_between(text, markup)


def _words_between(text: str, skips: list[Skip]) -> list[Word]:
    words: list[Word] = []
    done = 0
    for start, end, parts in sorted(skips, key=lambda skip: (skip.start, -skip.end, skip.parts)):
        if end > max(start, done):
            start = max(start, done)
            _add_words(words, text, done, start)
            # Before a stop or a comma no break is needed, and "soil [3]." reads as "soil." does.
            if parts and not _PUNCTUATION.match(text, end):
                words.append(Word(BREAK, start, end))
            done = end
    _add_words(words, text, done, len(text))
    return words


def _add_words(words: list[Word], text: str, first: int, last: int) -> None:
    for match in _TOKEN.finditer(text, first, last):
        kind = match.lastgroup
        if kind == "plain":
            # Most words come this way, in long runs, and Word's own constructor is slow.
            cells = zip(match.captures(1), match.starts(1), match.ends(1), strict=True)
            words += map(_new_word, cells)
            continue
        start, end = match.span()
        if kind == "mark":
            words.append(Word(_QUOTES.get(match[0], match[0]), start, end))
        elif kind in ("word", "clitic"):
            form = BREAK if end - start > _LONGEST_WORD else _mend(match[0])
            # A mended word that would be read again as several could have no one key.
            if kind == "word" and form != match[0] and not _TOKEN.fullmatch(form):
                form = BREAK
            words.append(Word(form, start, end))
        elif kind == "gap" or (kind == "line" and _ends_a_block(text, start)):
            words.append(Word(BREAK, start, end))


def _ends_a_block(text: str, line_end: int) -> bool:
    line_start = text.rfind("\n", 0, line_end) + 1
    if line_end - line_start < _WRAPPED_LINE and _OPENING_CAPITAL.match(text, line_end + 1):
        return True
    return bool(_HEADING.match(text, line_start) or _NEW_BLOCK.match(text, line_end + 1))


def _mend(written: str) -> str:
    if written.isascii() and "\n" not in written:
        return written
    form = unicodedata.normalize("NFC", written).translate(_TYPOGRAPHY).translate(_LIGATURES)
    if "\n" in form:
        form = _LINE_END_HYPHEN.sub(_rejoin, form)
    return form.replace("\xad", "")


def _rejoin(match: regex.Match) -> str:
    """Keep the hyphen of "wood-/fired", and drop that of "irri-/gation"."""
    left, hyphen, right = match.groups()
    joined, apart = word_frequency(left + right), min(word_frequency(left), word_frequency(right))
    if joined < 1e-7:
        is_compound = not right.islower() or apart > 1e-6
    else:  # the word list also holds slips, such as "longterm"
        is_compound = min(len(left), len(right)) > 3 and joined < apart / 250
    return left + "-" if hyphen == "-" and (is_compound or not right.isalpha()) else left
