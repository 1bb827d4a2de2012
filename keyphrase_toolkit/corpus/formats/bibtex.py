"""BibTeX and BibLaTeX: an entry is a record, with its key as the id."""

import logging
import re
from typing import TextIO

import bibtexparser
from bibtexparser.middlewares import RemoveEnclosingMiddleware
from bibtexparser.model import Entry, ParsingFailedBlock

from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import (
    Cells,
    Entries,
    Objects,
    parsing,
    whole_text,
    with_columns_checked,
)
from keyphrase_toolkit.corpus.formats.latex import from_latex
from keyphrase_toolkit.corpus.limits import LONGEST_BIBLIOGRAPHY, check_text_length
from keyphrase_toolkit.corpus.names import distinct

_REMEDY = "Check the entry's braces, quotes and commas"
_VERBATIM = {"url", "doi", "file", "eprint", "pdf"}

# Their faults are reported as bad records, so they need not be logged as well.
for _library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


def read_bibtex(stream: TextIO, named: Columns) -> Entries:
    text = whole_text(stream, LONGEST_BIBLIOGRAPHY, "Export it in several parts")
    return with_columns_checked(_entries(re.sub(r"\r\n?", "\n", text)), named)


def _entries(text: str) -> Objects:
    with parsing("BibTeX"):
        library = bibtexparser.parse_string(text)
    blocks = [block for block in library.blocks if isinstance(block, Entry | ParsingFailedBlock)]
    if not blocks and re.search(r"(?m)^\s*[^%@\s]", text):
        raise CorpusError("there is no BibTeX entry", "Start each one like @article{key,")
    for block in blocks:
        place = f"line {(block.start_line or 0) + 1}"
        if isinstance(block, Entry):
            yield place, _cells(block)
        elif isinstance(block.ignore_error_block, Entry):  # a key or a field that is used twice
            entry = RemoveEnclosingMiddleware().transform_entry(block.ignore_error_block, library)
            yield place, _cells(entry)
        elif block.ignore_error_block is None:
            reason = " ".join(str(getattr(block.error, "abort_reason", block.error)).split())
            cause = f"not valid BibTeX ({reason[:100].rstrip('. ')})"
            yield place, CorpusError(cause, _REMEDY)


def _cells(entry: Entry) -> Cells | CorpusError:
    cells = {"id": entry.key, "entry type": entry.entry_type}
    cells |= dict.fromkeys(("title", "abstract", "keywords"), "")
    for field in entry.fields:
        name, value = field.key.lower(), str(field.value)
        try:
            check_text_length(len(value))
            with parsing("LaTeX"):
                value = value if name in _VERBATIM else from_latex(value)
        except CorpusError as error:
            return CorpusError(f"in the field {name!r}: {error.cause}", _REMEDY)
        if name == "keywords" and cells[name]:
            value = f"{cells[name]}; {value}"
        elif cells.get(name):
            name = distinct([*cells, name])[-1]
        cells[name] = value
    return cells
