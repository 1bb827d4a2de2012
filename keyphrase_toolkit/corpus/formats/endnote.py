"""EndNote's XML, which Zotero and Mendeley write too. Its tagged text is read as RIS is."""

from typing import IO, Any

from keyphrase_toolkit.corpus.cells import split_cell
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import (
    Cells,
    Entries,
    with_columns_checked,
)
from keyphrase_toolkit.corpus.formats.xml_records import (
    elements,
    find_all,
    first_text,
    texts,
)


def read_xml(stream: IO[bytes], named: Columns) -> Entries:
    records = elements(stream, "record")
    return with_columns_checked(((place, _cells(record)) for place, record in records), named)


def _cells(record: Any) -> Cells:
    doi = first_text(record, "electronic-resource-num")
    cells = ("".join(keyword.itertext()) for keyword in find_all(record, "keywords/keyword"))
    keywords = (part for cell in cells for part in split_cell(cell, "\r，、"))
    return {
        "id": first_text(record, "rec-number", "accession-num") or doi,
        "title": first_text(record, "titles/title", "titles/translated-title"),
        "abstract": "\n\n".join(texts(record, "abstract")),
        "keywords": list(filter(None, (str(keyword).strip() for keyword in keywords))),
        "authors": "; ".join(texts(record, "contributors/authors/author")),
        "journal": first_text(record, "titles/secondary-title", "periodical/full-title"),
        "year": first_text(record, "dates/year"),
        "doi": doi,
    }
