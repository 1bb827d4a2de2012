"""What a terminal shows: a table of each document's phrases, or its text with them marked."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, NamedTuple

from keyphrase_toolkit.core.document import FIELDS
from keyphrase_toolkit.core.keyphrase import Keyphrase, Span
from keyphrase_toolkit.core.printable import printable
from keyphrase_toolkit.corpus.columns import Record
from keyphrase_toolkit.corpus.output.layout import Labelled, Table, as_headings
from keyphrase_toolkit.corpus.output.text import printable_lines, write_text


class _Style(NamedTuple):
    """A format string for each thing that stands out."""

    id: str
    present: str
    absent: str


_PLAIN = _Style("# {}", "[[{}]]", "{}")
_COLOURED = _Style("\x1b[1m{}\x1b[0m", "\x1b[30;43m{}\x1b[0m", "\x1b[36m{}\x1b[0m")


def write_tables(table: Table, results: Iterable[Labelled], out: IO[bytes]) -> None:
    for record, phrases in results:
        document, phrases = record.document, as_headings(record, phrases)
        heading = " ".join(printable(document.title or document.text[:200]).split())
        heading = heading if len(heading) <= 80 else heading[:79] + "…"
        write_text(f"{_name(record)}  {heading}".rstrip() + "\n", out)
        width = max((len(phrase.text) for phrase in phrases), default=0)
        for phrase in phrases:
            kind = "present" if phrase.present else f"absent ({phrase.source})"
            write_text(f"  {phrase.score:.2f}  {printable(phrase.text):{width}}  {kind}\n", out)
        write_text("\n" if phrases else f"  {_why_no_phrases(table, record)}\n\n", out)


def _name(record: Record) -> str:
    language = f" ({record.language})" if record.language not in ("", "en") else ""
    return printable(record.document.id) + language


def _why_no_phrases(table: Table, record: Record) -> str:
    return "(no keyphrases)" if table.layout.wants(record) else "(already labelled)"


def write_highlighted(table: Table, results: Iterable[Labelled], out: IO[bytes]) -> None:
    is_coloured = out.isatty() and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"
    style = _COLOURED if is_coloured else _PLAIN
    for record, phrases in results:
        lines = list(_lines(record, as_headings(record, phrases), style))
        if not phrases:
            lines.append(_why_no_phrases(table, record))
        write_text("\n".join(lines) + "\n\n", out)


def _lines(record: Record, phrases: Sequence[Keyphrase], style: _Style) -> Iterator[str]:
    yield style.id.format(_name(record))
    for field in FIELDS:
        spans = (span for phrase in phrases for span in phrase.spans if span.field == field)
        if marked := _marked(getattr(record.document, field), spans, style).rstrip():
            yield marked
    if absent := [style.absent.format(printable(p.text)) for p in phrases if not p.present]:
        yield f"Absent: {'; '.join(absent)}"


def _marked(text: str, spans: Iterable[Span], style: _Style) -> str:
    pieces, done = [], 0
    for start, end in _merged(spans):
        phrase = style.present.format(printable_lines(text[start:end]))
        pieces += [printable_lines(text[done:start]), phrase]
        done = end
    return "".join(pieces) + printable_lines(text[done:])


def _merged(spans: Iterable[Span]) -> list[tuple[int, int]]:
    """Return the spans' offsets, with those that overlap joined."""
    merged: list[tuple[int, int]] = []
    for start, end in sorted((span.start, span.end) for span in spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
