"""Chinese characters cut into the likeliest words of a dictionary.

The dictionary is Jieba's, which wordfreq installs. A word's likelihood does not depend on its
neighbours, so a run of words is cut the same way on its own as in its sentence. That is what gives
a phrase one key wherever it stands.
"""

import gzip
import math
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from keyphrase_toolkit.core.errors import ModelError, first_line

_LONGEST_WORD = 6
_ALL_USES = 60_000_000  # the sum of the dictionary's counts


class Entry(NamedTuple):
    cost: int
    """Minus the log of its frequency. A whole number, so that sums do not depend on their order."""
    frequency: float
    tag: str
    """Its usual part of speech, in the tags of ICTCLAS: n, v, a and so on."""


def _entry(uses: int, tag: str) -> Entry:
    return Entry(round(1000 * math.log(_ALL_USES / uses)), uses / _ALL_USES, tag)


_UNKNOWN = _entry(1, "x")


def simplified(text: str) -> str:
    """Character for character, so that offsets stay. Good for looking words up, not for reading."""
    return text.translate(_simplifications())


def entry_of(word: str) -> Entry | None:
    return _dictionary().get(simplified(word))


def word_ends(characters: str) -> list[int]:
    """Where each word ends. Of equally likely cuts, it takes that with the longest first word."""
    text, look_up = simplified(characters), _dictionary().get
    costs, next_end = [0] * (len(text) + 1), [0] * len(text)
    for start in reversed(range(len(text))):
        least, best = (look_up(text[start]) or _UNKNOWN).cost + costs[start + 1], start + 1
        for end in range(start + 2, min(start + _LONGEST_WORD, len(text)) + 1):
            if (entry := look_up(text[start:end])) and entry.cost + costs[end] <= least:
                least, best = entry.cost + costs[end], end
        costs[start], next_end[start] = least, best
    ends = [0]
    while ends[-1] < len(text):
        ends.append(next_end[ends[-1]])
    return ends[1:]


@cache
def _dictionary() -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    shared = cache(_entry)
    for line in simplified(_data("jieba_zh_orig.txt").decode()).splitlines():
        word, uses, tag = line.split()
        entry = shared(int(uses), tag)
        if entry.cost < entries.setdefault(word, entry).cost:  # two spellings became one
            entries[word] = entry
    return entries


@cache
def _simplifications() -> dict[int, str]:
    import msgpack  # type: ignore[import-untyped]

    packed = gzip.decompress(_data("_chinese_mapping.msgpack.gz"))
    return msgpack.unpackb(packed, strict_map_key=False)


def _data(name: str) -> bytes:
    try:
        return files("wordfreq").joinpath("data", name).read_bytes()
    except OSError as error:
        raise ModelError(
            f"cannot read {name}, which Chinese needs, from wordfreq: {first_line(error)}",
            "Run `pip install --force-reinstall --no-deps wordfreq==3.1.1`",
        ) from error
