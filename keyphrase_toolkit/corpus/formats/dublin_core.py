"""Dublin Core in XML, as repositories serve it over OAI-PMH."""

from typing import IO, Any

from keyphrase_toolkit.corpus.cells import split_cell
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import (
    Cells,
    Entries,
    Objects,
    with_columns_checked,
)
from keyphrase_toolkit.corpus.formats.xml_records import (
    elements,
    first_text,
    texts,
)

_NAMESPACES = "{http://purl.org/dc/"


def read_xml(stream: IO[bytes], named: Columns) -> Entries:
    return with_columns_checked(_records(stream), named)


def _records(stream: IO[bytes]) -> Objects:
    """Yield each element that holds Dublin Core's fields. A deleted record has none."""
    for place, holder in elements(stream, "dc", "qualifieddc", "metadata", "record"):
        if any(str(field.tag).startswith(_NAMESPACES) for field in holder):
            yield place, _cells(holder)


def _cells(holder: Any) -> Cells:
    in_header = (first_text(r, "header/identifier") for r in holder.iterancestors("{*}record"))
    subjects = (part for subject in texts(holder, "subject") for part in split_cell(subject, ";"))
    return {
        "id": next(in_header, "") or first_text(holder, "identifier"),
        "title": first_text(holder, "title"),
        "abstract": "\n\n".join(texts(holder, "abstract", "description")),
        "keywords": list(filter(None, (str(subject).strip() for subject in subjects))),
        **{
            name: "; ".join(texts(holder, name)) for name in ("creator", "date", "language", "type")
        },
    }
