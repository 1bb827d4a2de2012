"""Phrases written into the input's own bibliographic records, with the rest copied as it was."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import IO, Any, NamedTuple

from keyphrase_toolkit.core.errors import CorpusError, KptkWarning
from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.core.printable import printable
from keyphrase_toolkit.corpus.cells import cell_phrases
from keyphrase_toolkit.corpus.columns import Record
from keyphrase_toolkit.corpus.names import plain
from keyphrase_toolkit.corpus.output.layout import Labelled, Table, as_headings
from keyphrase_toolkit.corpus.output.text import is_file, printable_lines, write_text
from keyphrase_toolkit.text.concepts import phrase_concept

Piece = str | Callable[[Sequence[Keyphrase]], str]
"""Text between records, or a record: a function that returns its text with phrases added.

A file has one function for each record that its reader yields, good or bad, in the same order.
"""

_CITATION_COLUMNS = {
    "authors": ("authors", "author", "author full names", "fau", "au"),
    "year": ("year", "publication year", "py"),
    "journal": ("journal", "journal name", "source title", "publication title", "jt"),
    "doi": ("doi",),
    "url": ("url", "link"),
}


class RecordFormat(NamedTuple):
    name: str
    splitters: Mapping[str, Callable[[Any], Iterator[Piece]]]
    """By the name of an input format, what cuts an open file of it into pieces."""
    new_record: Callable[[Record, Sequence[Keyphrase]], str]
    """Returns the text for a record of any other format."""


def write_records(
    form: RecordFormat, table: Table, results: Iterable[Labelled], out: IO[bytes]
) -> None:
    clean = str if is_file(out) else printable_lines
    for text in _texts(form, table, results):
        write_text(clean(text), out)


def _texts(form: RecordFormat, table: Table, results: Iterable[Labelled]) -> Iterator[str]:
    def pieces(part: int) -> Iterator[Piece]:
        return table.corpus.reread(part, form.splitters) if table.corpus else iter(())

    def without_records(parts: range) -> Iterator[str]:
        """Yield the files that gave no document, such as one of @string definitions."""
        for part in parts:
            try:
                yield from list(_filled(pieces(part), iter(())))
            except CorpusError:  # it was reported, and skipped, when it was read
                continue

    done, has_warned = 0, False
    for part, group in groupby(results, key=lambda result: result[0].part):
        yield from without_records(range(done, part))
        done = part + 1
        remaining = ((record, _new_phrases(record, phrases)) for record, phrases in group)
        yield from _filled(pieces(part), remaining)
        for record, phrases in remaining:
            if not has_warned and set(record.cells) - {"id", "title", "text", "keyphrases"}:
                has_warned = True
                message = (
                    f"{record.file or 'the input'} is not {form.name}, so its records are made "
                    "anew, with their main fields only. A table can keep all the columns."
                )
                warnings.warn(message, KptkWarning, stacklevel=1)
            yield form.new_record(record, phrases)
    yield from without_records(range(done, table.corpus.parts if table.corpus else 0))


def _filled(pieces: Iterator[Piece], results: Iterator[Labelled]) -> Iterator[str]:
    """Yield a file's text. A record that has no result was skipped, and gets no phrases."""
    number, waiting, last = 0, None, "\n"
    for piece in pieces:
        if callable(piece):
            number, waiting = number + 1, waiting or next(results, None)
            if waiting and waiting[0].number == number:
                piece, waiting = piece(waiting[1]), None
            else:
                piece = piece(())
        if piece:
            yield (last := piece)
    if number and (waiting or next(results, None)):
        raise CorpusError("the input changed while it was labelled", "Run this again")
    if not last.endswith(("\n", "\r")):  # or the next file would begin on its last line
        yield "\n"


def _new_phrases(record: Record, phrases: Sequence[Keyphrase]) -> list[Keyphrase]:
    held = [*record.document.keyphrases, *cell_phrases(record.cells.get("keywords"))]
    return not_among(held, as_headings(record, phrases), record.language or "en")


def not_among(
    keywords: Iterable[str], phrases: Sequence[Keyphrase], language: str = "en"
) -> list[Keyphrase]:
    """Return the phrases that are not among the keywords in any variant, each once."""
    held = {_concept(keyword, language) for keyword in keywords} if phrases else set()
    new = (p for p in phrases if one_line(p.text) and _concept(p.text, language) not in held)
    firsts: dict[str, Keyphrase] = {}
    for phrase in new:
        firsts.setdefault(one_line(phrase.text).casefold(), phrase)
    return list(firsts.values())


def _concept(keyword: str, language: str) -> str:
    return phrase_concept(one_line(keyword), language) or keyword


def citation(record: Record) -> dict[str, list[str]]:
    """Return the authors, year, journal, DOI and URL that a record has under a usual name."""
    cells = {plain(name): value for name, value in record.cells.items()}
    found = {}
    for field, names in _CITATION_COLUMNS.items():
        value = next(filter(None, map(cells.get, names)), "")
        if isinstance(value, str) and field == "authors":
            value = re.split(";" if ";" in value else r"\s+and\s+", value)
        values = value if isinstance(value, list) else [value]
        texts = (one_line(str(v)) for v in values if isinstance(v, str | int))
        found[field] = list(filter(None, texts))
    return found


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def line_end(text: str) -> str:
    """Return the line end that a text uses first."""
    found = re.search(r"\r\n?|\n", text)
    return found[0] if found else "\n"
