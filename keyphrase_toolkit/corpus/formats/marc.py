"""Library catalogue records in MARC 21 and MARCXML."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from typing import IO, Any

from pymarc import Field, MARCReader, Record, Subfield

from keyphrase_toolkit.core.errors import CorpusError, first_line
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import (
    Cells,
    Entries,
    Objects,
    with_columns_checked,
)
from keyphrase_toolkit.corpus.formats.xml_records import (
    elements,
    find_all,
    local_name,
    text_of,
)
from keyphrase_toolkit.text.language import languages_named

_LONGEST = 99_999  # a record states its length in five digits
_PADDING = b"\r\n \0\x1a"
_SUBJECT_TAGS = ("600", "610", "611", "630", "650", "651", "653")
# An authority record's number begins with its source. These sources have URIs for their numbers.
_AUTHORITIES = {
    "(DE-588)": "https://d-nb.info/gnd/",
    "(DLC)sh": "http://id.loc.gov/authorities/subjects/sh",
    "(DNLM)": "http://id.nlm.nih.gov/mesh/",
    "(uri)": "",
}
# Cataloguing rules end a field in punctuation, but an initial or an ellipsis keeps its full stop.
_PUNCTUATION = re.compile(r"(?:\s*[/:;,=]|(?<!\.\.)(?<!\b[A-Z])(?<!\betc)\.)$")
_NON_SORTING = re.compile("[\x88\x89\x98\x9c]|<<|>>")

# It logs each small fault that it mends.
logging.getLogger("pymarc").addHandler(logging.NullHandler())


def read_binary(stream: IO[bytes], named: Columns) -> Entries:
    return with_columns_checked(_binary_records(stream), named)


def read_xml(stream: IO[bytes], named: Columns) -> Entries:
    return with_columns_checked(_xml_records(stream), named)


def binary_records(stream: IO[bytes]) -> Iterator[tuple[str, Record | CorpusError]]:
    """Yield the records, cut at their terminators so that a broken one takes no other with it."""
    for number, data in enumerate(filter(None, _terminated(stream)), start=1):
        reader = MARCReader(data + b"\x1d", hide_utf8_warnings=True)
        if (record := next(reader)) is not None:
            yield f"record {number}", record
        else:
            cause = f"not valid MARC 21 ({first_line(reader.current_exception)[:100]})"
            yield f"record {number}", CorpusError(cause, "Export the file again")


def record_elements(stream: IO[bytes]) -> Iterator[tuple[str, Any]]:
    """Yield MARC's "record" elements, and not those that OAI-PMH and SRU wrap them in."""
    for place, record in elements(stream, "record"):
        if any(local_name(child) in ("leader", "controlfield", "datafield") for child in record):
            yield place, record


def _binary_records(stream: IO[bytes]) -> Objects:
    for place, record in binary_records(stream):
        yield place, record if isinstance(record, CorpusError) else _cells(record.fields)


def _terminated(stream: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while chunk := stream.read(1 << 20):
        *records, rest = (rest[:_LONGEST] + chunk).split(b"\x1d")
        yield from (record.lstrip(_PADDING) for record in records)
    yield rest.lstrip(_PADDING)


def _xml_records(stream: IO[bytes]) -> Objects:
    for place, record in record_elements(stream):
        fields = [
            Field(
                field.get("tag", ""),
                data=text_of(field),
                subfields=[
                    Subfield(s.get("code"), text_of(s)) for s in find_all(field, "subfield")
                ],
            )
            for field in record
            if local_name(field) in ("controlfield", "datafield")
        ]
        yield place, _cells(fields)


def _cells(fields: list[Field]) -> Cells:
    def joined(tag: str, codes: str) -> list[str]:
        return [_clean(" ".join(f.get_subfields(*codes))) for f in fields if f.tag == tag]

    subjects = (
        a for field in fields if field.tag in _SUBJECT_TAGS for a in field.get_subfields("a")
    )
    keywords = (_PUNCTUATION.sub("", _clean(subject)) for subject in subjects)
    ids = [
        _term_id(number)
        for field in fields
        if field.tag in (*_SUBJECT_TAGS, "689")
        for number in field.get_subfields("0")
    ]
    by_tag: dict[str, list[str]] = {}
    for field in fields:
        by_tag.setdefault(field.tag, []).append(_clean(field.value()))
    # The summary's language, or else the text's.
    fixed = [field.data or "" for field in fields if field.tag == "008"]
    named = (joined("041", "b"), joined("041", "a"), fixed)
    languages = (languages_named("; ".join(cells)) for cells in named)
    return {
        "id": by_tag.get("001", [""])[0],
        "title": _PUNCTUATION.sub("", next(iter(joined("245", "abnp")), "")),
        "abstract": "\n\n".join(joined("520", "ab")),
        "keywords": list(dict.fromkeys(filter(None, keywords))),
        **({"subject ids": list(dict.fromkeys(ids))} if ids else {}),
        "language": " ".join(next(filter(None, languages), [])),
        **{tag: "; ".join(values) for tag, values in by_tag.items()},
    }


def _term_id(number: str) -> str:
    number = "".join(number.split())
    source = next(filter(number.startswith, _AUTHORITIES), "")
    return _AUTHORITIES.get(source, "") + number.removeprefix(source)


def _clean(value: str) -> str:
    """Compose accents, which catalogues keep apart from their letters, and drop sorting marks."""
    return unicodedata.normalize("NFC", " ".join(_NON_SORTING.sub("", value).split()))
