"""RIS: each phrase is a KW line."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, pairwise
from typing import IO, TextIO

from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.corpus.columns import Record
from keyphrase_toolkit.corpus.formats.ris import record_starts, tag_of
from keyphrase_toolkit.corpus.output.layout import Labelled, Table
from keyphrase_toolkit.corpus.output.records import (
    Piece,
    RecordFormat,
    citation,
    line_end,
    not_among,
    one_line,
    write_records,
)

_CITATION_TAGS = {"authors": "AU", "year": "PY", "journal": "T2", "doi": "DO", "url": "UR"}


def write_ris(table: Table, results: Iterable[Labelled], out: IO[bytes]) -> None:
    write_records(RecordFormat("RIS", {"RIS": _pieces}, _new_record), table, results, out)


def _pieces(stream: TextIO) -> Iterator[Piece]:
    """Yield the lines above the first record, and each record with all that follows it."""
    if starts := record_starts(stream):
        stream.seek(0)
        yield "".join(islice(stream, starts[0] - 1))
        for start, following in pairwise(starts):
            yield partial(_with_keywords, list(islice(stream, following - start)))
        yield partial(_with_keywords, list(stream))


def _with_keywords(lines: list[str], phrases: Sequence[Keyphrase]) -> str:
    """Return the record with new KW lines after its last one, or else before its end."""
    tagged = [(row, tag) for row, line in enumerate(lines) if (tag := tag_of(line))]
    # The reader cuts a line at its semicolons, but a whole line may be an earlier run's phrase.
    held = (lines[row].partition("-")[2] for row, tag in tagged if tag == "KW")
    if not (phrases := not_among(held, phrases)):
        return "".join(lines)
    end = next(row for row, tag in tagged if tag == "ER")
    after_keywords = [row for (_, tag), (row, _) in pairwise(tagged) if tag == "KW" and row <= end]
    place = max(after_keywords, default=end)
    new = (f"KW  - {one_line(phrase.text)}{line_end(lines[0])}" for phrase in phrases)
    return "".join([*lines[:place], *new, *lines[place:]])


def _new_record(record: Record, phrases: Sequence[Keyphrase]) -> str:
    document, cited = record.document, citation(record)
    fields = [("TY", "JOUR" if cited["journal"] else "GEN"), ("ID", document.id)]
    fields += [("TI", document.title), ("AB", document.text), ("LA", record.language)]
    fields += [(tag, value) for name, tag in _CITATION_TAGS.items() for value in cited[name]]
    fields += [("KW", text) for text in (*document.keyphrases, *(p.text for p in phrases))]
    lines = (f"{tag}  - {text}\n" for tag, value in fields if (text := one_line(value)))
    return "".join([*lines, "ER  - \n\n"])
