"""PubMed's XML, and the text that it saves as "Abstract (text)"."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any, TextIO

from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import (
    Cells,
    Entries,
    Objects,
    lines,
    with_columns_checked,
)
from keyphrase_toolkit.corpus.formats.xml_records import (
    elements,
    first_text,
    texts,
)

_PMID = re.compile(r"(?m)(?:^| )PMID: (\d+)(?: +\[.*\])?$")
_IDENTIFIERS = re.compile(r"(?:DOI|PMCID|PMID|Bookshelf ID): ")
_BOOK = re.compile(r"In: |.*\[Internet\]\.")
_NOTE = re.compile(
    r"Author information:|Collaborators?:|\[Article in |\[[^\]]*\]$|(?:Copyright\b|©|\(c\) \d)"
    r"|(?:Comment|Erratum|Update|Retraction|Republished|Expression of concern|Corrected and "
    r"republished) (?:in|on|of|for|from)(?:\n|$)|Published by |Conflict of interest statement"
)


def read_xml(stream: IO[bytes], named: Columns) -> Entries:
    citations = elements(stream, "MedlineCitation", "BookDocument")
    return with_columns_checked(((place, _cells(c)) for place, c in citations), named)


def _cells(citation: Any) -> Cells:
    titles = (".//ArticleTitle", ".//VernacularTitle", "Book/BookTitle")
    abstract = texts(citation, ".//Abstract/AbstractText", "OtherAbstract/AbstractText")
    return {
        "id": first_text(citation, "PMID"),
        "title": first_text(citation, *titles),
        "abstract": "\n\n".join(abstract),
        "keywords": texts(citation, "KeywordList/Keyword"),
        "mesh": texts(citation, "MeshHeadingList/MeshHeading/DescriptorName"),
        "journal": first_text(citation, "Article/Journal/Title"),
        "year": first_text(citation, ".//PubDate/Year", ".//PubDate/MedlineDate")[:4],
        "doi": first_text(citation, ".//ELocationID[@EIdType='doi']"),
    }


def read_abstracts(stream: TextIO, named: Columns) -> Entries:
    return with_columns_checked(_abstracts(stream), named)


def _abstracts(stream: TextIO) -> Objects:
    """Yield the records, each of which ends in a paragraph with its PMID."""
    record: list[str] = []
    start, between_records = 0, False
    for line, paragraph in _paragraphs(stream):
        # A statement of interests may follow the PMID.
        if between_records and not re.match(r"\d+\. |.*\. \d{4} ?\w*[ \d]*[;:.]", paragraph):
            continue
        start, between_records = start if record else line, False
        record.append(paragraph)
        if _IDENTIFIERS.match(paragraph) and (pmid := _PMID.search(paragraph)):
            yield f"line {start}", _abstract_cells(record[:-1], pmid[1])
            record, between_records = [], True
    if record:
        cause = "the record does not end with a PMID line, so it may be cut short"
        yield f"line {start}", CorpusError(cause, "Export the file again")


def _paragraphs(stream: TextIO) -> Iterator[tuple[int, str]]:
    paragraph: list[str] = []
    for number, line in enumerate(chain(lines(stream), [""]), start=1):
        if line := line.strip("\ufeff \t\r\n"):
            paragraph.append(line)
        elif paragraph:
            yield number - len(paragraph), "\n".join(paragraph)
            paragraph = []


def _abstract_cells(paragraphs: list[str], pmid: str) -> Cells | CorpusError:
    """Read the citation, the title, the authors and the abstract. A book's title comes first."""
    if len(paragraphs) < 2:
        return CorpusError("the record has no title", "Export it in PubMed's format or as XML")
    if re.fullmatch(r"(?:\d+\. )?RETRACTED ARTICLE", paragraphs[0]) and paragraphs[2:]:
        paragraphs = paragraphs[1:]
    first, title, *rest = (re.sub(r"^\d+\. ", "", paragraphs[0]), *paragraphs[1:])
    citation = next((p for p in paragraphs[1:4] if _BOOK.match(p)), first)
    if citation is not first:
        title, rest = first, [p for p in paragraphs[1:] if p is not citation]
    rest = [paragraph for paragraph in rest if not _NOTE.match(paragraph)]
    authors = rest.pop(0) if rest and _is_author_list(rest[0]) else ""
    return {
        "id": pmid,
        "title": _unwrapped(title),
        "abstract": "\n\n".join(map(_unwrapped, rest)),
        "authors": _unwrapped(authors),
        "citation": _unwrapped(citation),
    }


def _is_author_list(paragraph: str) -> bool:
    """Return whether most words are capitalised, as names and initials are and prose is not."""
    words = paragraph.split()
    return 2 * sum(not word.islower() for word in words) > len(words) and ": " not in paragraph[:40]


def _unwrapped(paragraph: str) -> str:
    return " ".join(paragraph.split())
