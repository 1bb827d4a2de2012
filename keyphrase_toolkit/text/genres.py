"""The guess between the kinds of text, and a transcript's speakers."""

import re
from bisect import bisect_left
from collections import Counter
from operator import attrgetter
from typing import TYPE_CHECKING

import regex

from keyphrase_toolkit.core.document import Document, Genre
from keyphrase_toolkit.text.words import BREAK, Word

if TYPE_CHECKING:
    from keyphrase_toolkit.text.analysis import Analysis


WEAK_CUE = "weak"
"""Marks a word that any genre has, such as "not" or "failed". It is half a word of complaint."""

# Nineteen forum posts in twenty reach this share of asking words, and one abstract in seventy.
_ASKING_SHARE = 0.02
_COMPLAINING_SHARE = 0.025
# In a longer text the words of complaint are its subject, unless its writer speaks as "I".
_LONGEST_NOTE, _LONGEST_LINE = 90, 15

_TIME = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?:\x20?[AaPp][Mm]\b)?[\])]?"
_SPEAKER = r"""
    (?: \p{Lu}[\p{L}\p{N}_'’-]{0,30}+
        (?:(?:(?<=\b(?:Dr|Mr|Mrs|Ms|Prof|DR|MR|MRS|MS|\p{Lu}))\.)?
           \x20(?:\p{Lu}[\p{L}'’-]{0,30}+|\#?\d{1,2}(?!\d|:\d))){0,3}+
      | (?:speaker|spk|agent|customer|caller|user|interviewer)(?:[\x20_]?\d{1,2})? )
"""
_LABEL = regex.compile(
    rf"""
    (?: (?<=^[\x20\t>*-]{{0,8}}|[.?!]\x20) (?P<time>{_TIME}[\x20-]{{0,3}})?
      | (?P<time>{_TIME}[\x20-]{{1,3}}) )
    (?: (?P<name>{_SPEAKER}) (?:\x20?\([\p{{L}}\x20]{{1,30}}\))?
        (?: [\x20\t]*+ (?P<time>{_TIME}) (?::|[\x20\r]*+$) | \**:(?![\d/]) )
      | \[(?P<name>{_SPEAKER})\]:? )
    """,
    regex.VERBOSE | regex.MULTILINE,
)
_CLOCK = re.compile(r"(?<![\dT:-])(?<!\d )0\d:\d\d:\d\d(?!\d)")  # time into a recording
_TIME_STAMP = re.compile(_TIME)
_STAGE_NOTE = re.compile(
    r"(?i)\[[a-z ]{1,30}\]|[(*](?:[a-z]{1,12} )?"
    r"(?:laugh|chuckl|cough|sigh|paus|silence|applau|music|noise)[a-z ]{0,20}[)*]"
)
_ROLE = re.compile(r"(?i)(speaker|spk|agent|customer|caller|interviewe[er]|moderator|host)[ _#\d]*")
_HEADINGS = re.compile(
    r"(?i)(note|error|warn(ing)?|info|debug|step|example|input|output|edit|update|results?|methods?"
    r"|conclusions?|from|to|sent|date|subject|keywords|pros|cons|expected|actual|table|figure)"
    r"[ \d]*"
)
_CHARACTERS_READ = 4000


def guess_genre(document: Document, language: str = "en") -> Genre:
    """Return the kind of text that a document seems to be.

    Args:
        document: Its title and its text are both read.
        language: Its code or name. Tickets and reviews are told from posts only in English.

    >>> guess_genre(Document("I was charged twice. Please send a refund."))
    <Genre.TICKET: 'ticket'>
    """
    # Both modules import this one.
    from keyphrase_toolkit.text.analysis import Analysis
    from keyphrase_toolkit.text.languages import language_for

    return Analysis.of(document, language_for(language)).genre


def genre_of(analysis: "Analysis") -> Genre:
    """Return `guess_genre` of a document that is already cut into words."""
    cues = list(filter(None, map(analysis.language.genre_cues.get, analysis.forms)))
    if _has_speakers(analysis.document.text, hesitates=Genre.TRANSCRIPT in cues):
        return Genre.TRANSCRIPT
    if not cues:
        return Genre.ARTICLE
    length = analysis.word_count
    often = max(_ASKING_SHARE * length, 2)
    if cues.count(Genre.TRANSCRIPT) >= often:
        return Genre.TRANSCRIPT
    asks = cues.count(Genre.POST) >= often
    as_ticket, as_review = cues.count(Genre.TICKET), cues.count(Genre.REVIEW)
    complaints: float = as_ticket + as_review
    if complaints or Genre.POST in cues or length <= _LONGEST_LINE:
        complaints += cues.count(WEAK_CUE) / 2
    complaints -= cues.count(Genre.ARTICLE)
    if complaints >= _COMPLAINING_SHARE * length > 0 and (asks or length <= _LONGEST_NOTE):
        return Genre.REVIEW if as_review > as_ticket else Genre.TICKET
    return Genre.POST if asks else Genre.ARTICLE


def without_speakers(text: str, words: list[Word]) -> list[Word]:
    """Return a transcript's words with a break for each label, time stamp and stage note."""
    spans = [match.span() for match in _TIME_STAMP.finditer(text)]
    spans += [match.span() for match in _STAGE_NOTE.finditer(text)]
    spans += [m.span() for m in _LABEL.finditer(text) if not _HEADINGS.fullmatch(m["name"])]
    kept: list[Word] = []
    done = 0
    for span in sorted(spans):
        first, end = (bisect_left(words, place, done, key=attrgetter("start")) for place in span)
        if first < end:
            kept += [*words[done:first], Word(BREAK, words[first].start, words[end - 1].end)]
            done = end
    return kept + words[done:]


def _has_speakers(text: str, *, hesitates: bool) -> bool:
    """Whether labels take turns, which the headings of a form or of an abstract do not."""
    opening = text[:_CHARACTERS_READ]
    if opening.count(":") < 2 and opening.count("[") < 2:
        return False
    labels = [m for m in _LABEL.finditer(opening) if not _HEADINGS.fullmatch(m["name"])]
    turns = Counter(label["name"] for label in labels)
    if len(labels) < 2:
        return len(_CLOCK.findall(opening)) > 2
    return (
        (len(turns) > 1 and len(labels) >= 1.3 * len(turns))
        or sum(bool(label["time"] or _ROLE.fullmatch(label["name"])) for label in labels) > 1
        or hesitates
    )
