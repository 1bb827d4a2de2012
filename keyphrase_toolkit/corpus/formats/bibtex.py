"""BibTeX and BibLaTeX: an entry is a record, with its key as the id."""

import logging
import re
from typing import TextIO

import bibtexparser
from bibtexparser.middlewares import RemoveEnclosingMiddleware
from bibtexparser.model import Entry, ParsingFailedBlock
from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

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
from keyphrase_toolkit.corpus.limits import LONGEST_BIBLIOGRAPHY, check_text_length
from keyphrase_toolkit.corpus.names import distinct

_REMEDY = "Check the entry's braces, quotes and commas"
_VERBATIM = {"url", "doi", "file", "eprint", "pdf"}
_MARKUP = re.compile(r"[\\$~]|--|``|''")
# Exports leave these marks bare, and LaTeX would drop all that follows "40%". Dollars enclose
# mathematics only if they touch it, so "$5 or $10" is money.
_BARE_MARK = re.compile(
    r"\\.|\$(?=[^\s$])[^$]{1,500}(?<=[^\s\\])\$(?!\d)|(?P<bare>[%&#$]|(?<![\w.,}])~)"
)
# pylatexenc would drop these commands together with the words that they wrap.
_WRAPPER = re.compile(r"\\(?:text(?:tt|sf|md|up|normal)|mbox)\s*(?=\{)|\\href\s*\{[^{}]*\}")
# Reference managers write these, and pylatexenc does not know them.
_SYMBOLS = {
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "textunderscore": "_",
    "textquotesingle": "'",
    "textquotedbl": '"',
    "textdollar": "$",
    "textasciitilde": "~",
    "textbraceleft": "{",
    "textbraceright": "}",
    "slash": "/",
    **{name: name for name in ("TeX", "LaTeX", "BibTeX")},
}

_CONTEXT = get_default_latex_context_db()
_CONTEXT.add_context_category(
    "exports", [MacroTextSpec(name, text) for name, text in _SYMBOLS.items()], prepend=True
)
_CONVERTER = LatexNodes2Text(_CONTEXT, strict_latex_spaces="macros")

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
                value = value if name in _VERBATIM else _from_latex(value)
        except CorpusError as error:
            return CorpusError(f"in the field {name!r}: {error.cause}", _REMEDY)
        if name == "keywords" and cells[name]:
            value = f"{cells[name]}; {value}"
        elif cells.get(name):
            name = distinct([*cells, name])[-1]
        cells[name] = value
    return cells


def _from_latex(source: str) -> str:
    # The converter is slow, and most fields have no more than braces around capitals.
    if _MARKUP.search(source):
        text = _CONVERTER.latex_to_text(_BARE_MARK.sub(_escaped, _WRAPPER.sub("", source)))
    else:
        text = source.replace("{", "").replace("}", "")
    return "\n\n".join(" ".join(part.split()) for part in re.split(r"\n\s*\n", text.strip()))


def _escaped(match: re.Match[str]) -> str:
    mark = match["bare"]
    return match[0] if not mark else r"\textasciitilde{}" if mark == "~" else f"\\{mark}"
