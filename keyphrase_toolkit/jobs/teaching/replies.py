"""A language model's reply as a list of phrases, which is all that it is ever read as."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.printable import printable

MOST_PHRASES = 50
LONGEST_PHRASE = 100
"""In characters. What is longer is a sentence."""

_LONGEST_REPLY = 20_000
_OPENING = re.compile(r'\[\s*(?=["{\]])')
_NAMED_LIST = re.compile(r'"key[ _]?(?:phrase|word)s"\s*:\s*', re.IGNORECASE)
_COMMA = re.compile(r"\s*,?\s*")
_BULLET = re.compile(r"^[ \t]*(?:[-*•]|\d{1,2}[.)])[ \t]+(.+)$", re.MULTILINE)
_PHRASE_FIELDS = ("keyphrase", "phrase", "keyword", "text")


class Answer(NamedTuple):
    phrases: list[str]
    partial: bool = False
    """Whether the reply was cut short, so that it may lack some phrases."""


def read_reply(reply: str, *, cut: bool = False) -> Answer | None:
    """Read a JSON list or a list with bullets, whatever stands around it. None if there is neither.

    >>> read_reply('Here you are: {"keyphrases": ["heat pump", "boiler"]}')
    Answer(phrases=['heat pump', 'boiler'], partial=False)
    >>> read_reply('["heat pump", "boi', cut=True)
    Answer(phrases=['heat pump'], partial=True)
    >>> read_reply("Sorry, I cannot help with that.") is None
    True
    """
    reply = reply.rpartition("</think>")[2][:_LONGEST_REPLY]
    if "<think>" in reply:  # it was cut while it was still reasoning
        return None
    named = _NAMED_LIST.search(reply)
    if opening := _OPENING.match(reply, named.end()) if named else _OPENING.search(reply):
        items, whole = _json_items(reply, opening.end())
        if whole and not items:
            return Answer([])
        if not whole and not cut:
            return None
    else:
        lines = reply.rpartition("\n")[0] if cut else reply
        items, whole = [item.strip(' \r*`"“”') for item in _BULLET.findall(lines)], not cut
    phrases = _phrases(items)
    return Answer(phrases, not whole) if phrases else None


def _json_items(reply: str, place: int) -> tuple[list[Any], bool]:
    """Return the whole items of a list from this place on, and whether it was closed."""
    items: list[Any] = []
    with suppress(ValueError, RecursionError):
        while not reply.startswith("]", place):
            item, place = json.JSONDecoder().raw_decode(reply, place)
            items.append(item)
            place = comma.end() if (comma := _COMMA.match(reply, place)) else place
        return items, True
    return items, False


def _phrases(items: Iterable[Any]) -> list[str]:
    named = (
        next(filter(None, map(item.get, _PHRASE_FIELDS)), None) if isinstance(item, dict) else item
        for item in items
    )
    texts = (" ".join(printable(text).split()) for text in named if isinstance(text, str))
    kept = [text for text in texts if len(text) <= LONGEST_PHRASE and any(map(str.isalnum, text))]
    # A Document mends the half of a UTF-16 pair that JSON can hold.
    return list(Document(keyphrases=tuple(dict.fromkeys(kept))).keyphrases[:MOST_PHRASES])
