"""RIS, and its relatives: Web of Science's plain text and PubMed's own format."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TextIO

from rispy import RisParser, WokParser

from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import (
    Cells,
    Entries,
    Objects,
    lines,
    with_columns_checked,
)

# Pasted into a mail or a word processor, a tag loses a space or gets a longer dash.
_RETYPED_TAG = re.compile(r"^([A-Z][A-Z0-9])\s+[-–—](?=\s|$)")

_Fields = list[tuple[str, list[str]]]
"""Each tag of a record, with its lines."""


class _Dialect(NamedTuple):
    split: Callable[[str], tuple[str | None, str]]
    """A line's tag, or None if it continues the line above, and its content."""
    names: Mapping[str, str]
    start: str
    end: str | None
    roles: Mapping[str, tuple[str, ...]]
    """The tags that may fill each of kptk's columns, best first."""
    a_line_each: tuple[str, ...] = ()
    """Tags whose further lines are further values."""


def _split_ris(line: str) -> tuple[str | None, str]:
    return _RIS_PARSER.parse_line(_RETYPED_TAG.sub(r"\1  -", line))


def _split_pubmed(line: str) -> tuple[str | None, str]:
    tagged = line[4:5] == "-" and line[:4].isupper()
    return (line[:4].strip(), line[5:].strip()) if tagged else (None, line.strip())


_RIS_PARSER = RisParser()
_RIS = _Dialect(
    _split_ris,
    RisParser.DEFAULT_MAPPING,
    "TY",
    "ER",
    {
        "id": ("ID", "AN", "DO"),
        "title": ("TI", "T1"),
        "abstract": ("AB", "N2"),
        "keywords": ("KW",),
    },
    ("KW",),
)
_WEB_OF_SCIENCE = _Dialect(
    WokParser().parse_line,
    WokParser.DEFAULT_MAPPING,
    "PT",
    "ER",
    {"id": ("UT",), "title": ("TI",), "abstract": ("AB",), "keywords": ("DE",)},
    ("AU", "AF", "CR"),
)
_PUBMED = _Dialect(
    _split_pubmed,
    {},
    "PMID",
    None,
    {"id": ("PMID",), "title": ("TI", "BTI"), "abstract": ("AB",), "keywords": ("OT",)},
)


def read_ris(stream: TextIO, named: Columns) -> Entries:
    return with_columns_checked(_records(stream, _dialect(stream)), named)


def _dialect(stream: TextIO) -> _Dialect:
    top = stream.read(10_000)
    stream.seek(0)
    if re.match(r"\s*PMID-", top):
        return _PUBMED
    return _WEB_OF_SCIENCE if re.match(r"\s*(FN |PT \w\s)", top) else _RIS


def _records(stream: TextIO, dialect: _Dialect) -> Objects:
    for line, fields, closed in _field_lists(stream, dialect):
        if fields[0][0] != dialect.start:
            cause = f"the record does not begin with a {dialect.start} line"
            yield f"line {line}", CorpusError(cause, "Add one, or export the file again")
        elif not closed:
            cause = f"the record does not end with an {dialect.end} line, so it may be cut short"
            yield f"line {line}", CorpusError(cause, "Add one, or export the file again")
        else:
            yield f"line {line}", _cells(fields, dialect)


def _field_lists(stream: TextIO, dialect: _Dialect) -> Iterator[tuple[int, _Fields, bool]]:
    """Each record's line and fields, and whether it is whole.

    rispy's own loop gives no lines, and drops or merges a record that lacks its end.
    """
    fields: _Fields = []
    start, prose = 0, False
    for number, line in enumerate(lines(stream), start=1):
        if not (line := line.lstrip("\ufeff").rstrip()):
            continue
        tag, content = dialect.split(line)
        if fields and (tag == dialect.start or (tag and tag == dialect.end)):
            yield start, fields, tag == dialect.end or not dialect.end
            fields = []
        if tag is None and fields:
            fields[-1][1].append(content)
        elif tag is None:
            prose = True
        elif tag not in (dialect.end, "FN", "VR", "EF"):
            start = start if fields else number
            fields.append((tag, [content]))
    if fields:
        yield start, fields, not dialect.end
    elif prose and not start:
        raise CorpusError("there is no RIS record", "Start each one with a line like TY  - JOUR")


def _cells(fields: _Fields, dialect: _Dialect) -> Cells:
    values: dict[str, list[str]] = {}
    for tag, parts in fields:
        parts = parts if tag in dialect.a_line_each else [" ".join(parts).strip()]
        values.setdefault(tag, []).extend(filter(None, parts))
    found = {
        role: next((values[tag] for tag in tags if values.get(tag)), [])
        for role, tags in dialect.roles.items()
    }
    keywords = (word.strip() for value in found["keywords"] for word in value.split(";"))
    cells: dict[str, Any] = {
        "id": next(iter(found["id"]), ""),
        "title": " ".join(found["title"]),
        "abstract": "\n\n".join(found["abstract"]),
        "keywords": list(filter(None, keywords)),
    }
    moved = {tags[0] for tags in dialect.roles.values()}
    for tag, parts in values.items():
        name = dialect.names.get(tag, tag)
        if tag not in moved:
            cells[tag if name in cells else name] = "; ".join(parts)
    return cells
