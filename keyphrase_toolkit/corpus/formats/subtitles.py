"""SRT and WebVTT subtitles, as running text."""

import html
import re
from itertools import groupby
from typing import TextIO

import webvtt

from keyphrase_toolkit.core.errors import KptkWarning
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import (
    Entries,
    parsing,
    whole_text,
)
from keyphrase_toolkit.corpus.limits import (
    LONGEST_RECORD,
)

_CUE_WITH_TEXT = re.compile(r"\d *-->.*\n(?!\d+\n.*-->).*\S")
_STYLING = re.compile(r"\{\\[^{}]*\}")


def read_subtitles(stream: TextIO, named: Columns) -> Entries:
    source = "\n".join(map(str.strip, whole_text(stream, LONGEST_RECORD).strip().splitlines()))
    kind = "vtt" if source.startswith("WEBVTT") else "srt"
    # YouTube opens a cue with a blank line, which would end it.
    source = re.sub(r"(-->.*\n)\n(?=.)(?!NOTE\b|.*-->|.*\n.*-->)", r"\1", source)
    with parsing("subtitles"):
        cues = webvtt.from_buffer(source.split("\n"), format=kind).captions
    if (lost := len(_CUE_WITH_TEXT.findall(source)) - len(cues)) > 0:
        yield "", KptkWarning(f"left out {lost:,} cue(s) whose number or times cannot be read.")
    turns = []
    for _, spoken in groupby(cues, key=lambda cue: cue.voice):
        shown = (_STYLING.sub("", line).strip() for cue in spoken for line in cue.text.split("\n"))
        # Rolling captions repeat each line in the next cue.
        turns.append(" ".join(line for line, _ in groupby(filter(None, shown))))
    yield "", {"text": html.unescape("\n\n".join(filter(None, turns)))}
