"""RIS, and its relatives: the tagged exports of Web of Science, PubMed and EndNote."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TextIO

from rispy import RisParser, WokParser

from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.corpus.cells import split_cell
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import (
    Cells,
    Entries,
    Objects,
    lines,
    with_columns_checked,
)

# Pasted into a mail or a word processor, a tag loses a space or gets a longer dash.
_RETYPED_TAG = re.compile(r"^([A-Z][A-Z0-9])\s+[-–—](?=\s|$)|^(ER)$")
_ENDNOTE_TAG = re.compile(r"(%\S)(?:\s|$)")
_OVID_LINK = "Link to the Ovid Full Text or citation:"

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
    comma_lists: bool = False
    """Whether commas separate the keywords of a record that has one line of them."""


def _split_ris(line: str) -> tuple[str | None, str]:
    return _RIS_PARSER.parse_line(_RETYPED_TAG.sub(r"\1\2  -", line))


def _split_pubmed(line: str) -> tuple[str | None, str]:
    tagged = line[4:5] == "-" and line[:4].isupper()
    return (line[:4].strip(), line[5:].strip()) if tagged else (None, line.strip())


def _split_endnote(line: str) -> tuple[str | None, str]:
    tag = _ENDNOTE_TAG.match(line)
    return (tag[1], line[2:].strip()) if tag else (None, line.strip())


_RIS_PARSER = RisParser()
_RIS = _Dialect(
    _split_ris,
    RisParser.DEFAULT_MAPPING,
    "TY",
    "ER",
    {
        "id": ("ID", "AN", "DO"),
        "title": ("TI", "T1", "CT", "BT"),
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
_ENDNOTE = _Dialect(
    _split_endnote,
    {"%0": "type", "%A": "authors", "%D": "year", "%J": "journal", "%R": "doi", "%U": "url"},
    "%0",
    None,
    {"id": ("%M", "%R"), "title": ("%T", "%B"), "abstract": ("%X",), "keywords": ("%K",)},
    ("%K",),
    comma_lists=True,
)
_FIRST_TAG = re.compile(r"(?:^|[\r\n])(?:(PMID-)|(%0 )|(FN |PT \w\s)|TY\s+[-–—])")


def read_ris(stream: TextIO, named: Columns) -> Entries:
    return with_columns_checked(_records(stream, _dialect(stream)), named)


def record_starts(stream: TextIO) -> list[int]:
    """Return the first line of each record that `read_ris` yields; none for a relative of RIS."""
    records = _records(stream, _RIS) if _dialect(stream) is _RIS else ()
    return [int(place.removeprefix("line ")) for place, _ in records]


def tag_of(line: str) -> str | None:
    return _split_ris(line.lstrip("\ufeff").rstrip())[0]


def _dialect(stream: TextIO) -> _Dialect:
    top = stream.read(10_000)
    stream.seek(0)
    first = _FIRST_TAG.search(top.lstrip())
    return (_RIS, _PUBMED, _ENDNOTE, _WEB_OF_SCIENCE)[(first and first.lastindex) or 0]


def _records(stream: TextIO, dialect: _Dialect) -> Objects:
    content = dialect.roles["title"] + dialect.roles["abstract"]
    for line, fields, closed in _field_lists(stream, dialect):
        has_content = any(tag in content for tag, _ in fields)
        if fields[0][0] != dialect.start and not (has_content or (closed and dialect.end)):
            continue  # Ovid writes some tags after the record's end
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
        if not (line := line.lstrip("\ufeff").rstrip()) or line.startswith(_OVID_LINK):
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
    commas = ",，、" if dialect.comma_lists and len(found["keywords"]) == 1 else "，、"
    keywords = (str(w).strip() for value in found["keywords"] for w in split_cell(value, commas))
    cells: dict[str, Any] = {
        "id": next(iter(found["id"]), ""),
        "title": " ".join(found["title"]),
        "abstract": "\n\n".join(found["abstract"]),
        "keywords": list(filter(None, keywords)),
    }
    moved = {tags[0] for tags in dialect.roles.values()}
    for tag, parts in values.items():
        name = dialect.names.get(tag, tag)
        if tag not in moved:  # one MeSH heading may hold commas, so these stay a list
            cells[tag if name in cells else name] = parts if tag == "MH" else "; ".join(parts)
    return cells
