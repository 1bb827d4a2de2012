"""BibTeX and BibLaTeX: an entry is a record, with its key as the id."""

import logging
import re
from collections.abc import Iterator
from typing import TextIO

import bibtexparser
from bibtexparser.model import Block, Entry, ParsingFailedBlock, String
from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.corpus.cells import cell_phrases, split_cell
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import (
    Cells,
    Entries,
    Objects,
    parsing,
    whole_text,
    with_columns_checked,
)
from keyphrase_toolkit.corpus.limits import LONGEST_BIBLIOGRAPHY, check_expansion, check_text_length
from keyphrase_toolkit.corpus.names import distinct

_REMEDY = "Check the entry's braces, quotes and commas"
_VERBATIM = {"url", "doi", "file", "eprint", "pdf"}
_KEYWORDS = {"keywords", "author_keywords"}
_DELIMITER = re.compile(r'\\.|[{}"#]')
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
    "textasciicircum": "^",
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


class _Strings:
    """The @string definitions, and the values that are joined from them with #."""

    def __init__(self, file_size: int) -> None:
        self._defined: dict[str, str] = {}
        self._file_size, self._expanded = file_size, 0

    def define(self, string: String) -> None:
        self._defined[string.key.lower()] = self.expand(string.value)

    def expand(self, value: str) -> str:
        parts = [
            part[1:-1]
            if part[:1] + part[-1:] in ("{}", '""')
            else self._defined.get(part.lower(), part)
            for part in _operands(value)
        ]
        self._expanded += sum(map(len, parts))
        check_expansion(self._expanded, self._file_size)
        return "".join(parts)


def _operands(value: str) -> Iterator[str]:
    """Split a value at each # that is outside braces and quotes."""
    depth, quoted, start = 0, False, 0
    for mark in _DELIMITER.finditer(value) if "#" in value else ():
        depth += (mark[0] == "{") - (mark[0] == "}")
        quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not depth and not quoted:
            yield value[start : mark.start()].strip()
            start = mark.end()
    yield value[start:].strip()


def parse_blocks(text: str) -> list[Block]:
    """Return the entries, strings and comments, with their values as they were written."""
    with parsing("BibTeX"):
        library = bibtexparser.parse_string(text, parse_stack=[])
    # The library sets a block aside if its key, or one of its fields, is used twice.
    return [getattr(block, "ignore_error_block", None) or block for block in library.blocks]


def _entries(text: str) -> Objects:
    blocks = parse_blocks(text)
    has_entries = any(isinstance(block, Entry | ParsingFailedBlock) for block in blocks)
    if not has_entries and re.search(r"(?m)^\s*[^%@\s]", text):
        raise CorpusError("there is no BibTeX entry", "Start each one like @article{key,")
    strings = _Strings(len(text))
    firsts = {block.key: block for block in reversed(blocks) if isinstance(block, String)}
    for string in reversed(firsts.values()):  # some files define theirs at the end
        strings.define(string)
    for block in blocks:
        place = f"line {(block.start_line or 0) + 1}"
        if isinstance(block, String):
            strings.define(block)
        elif isinstance(block, Entry):
            fields = [(f.key.lower(), strings.expand(str(f.value))) for f in block.fields]
            yield place, _cells(block, fields)
        elif isinstance(block, ParsingFailedBlock):
            reason = " ".join(str(getattr(block.error, "abort_reason", block.error)).split())
            cause = f"not valid BibTeX ({reason[:100].rstrip('. ')})"
            yield place, CorpusError(cause, _REMEDY)


def _cells(entry: Entry, fields: list[tuple[str, str]]) -> Cells | CorpusError:
    cells = {"id": entry.key, "entry type": entry.entry_type}
    cells |= dict.fromkeys(("title", "abstract", "keywords"), "")
    for name, value in fields:
        name = "keywords" if name == "keyword" else name
        convert = str if name in _VERBATIM else _keywords if name in _KEYWORDS else _from_latex
        try:
            check_text_length(len(value))
            with parsing("LaTeX"):
                value = convert(value)
        except CorpusError as error:
            return CorpusError(f"in the field {name!r}: {error.cause}", _REMEDY)
        if name in _KEYWORDS and not value:
            continue
        if name in _KEYWORDS and cells.get(name):
            value = _joined([*cell_phrases(cells[name]), *cell_phrases(value)])
        elif cells.get(name):
            name = distinct([*cells, name])[-1]
        cells[name] = value
    cells["title"] = cells["title"] or cells.get("booktitle", "")
    return cells


def _keywords(source: str) -> str:
    """Return a field of keywords as text, in which what braces held together stays together."""
    text = _from_latex(source)
    if "{" not in source:
        return text
    parts = split_cell(" ".join(source.split()))
    phrases = list(filter(None, (_from_latex(str(part)) for part in parts)))
    return text if phrases == list(cell_phrases(text)) else _joined(phrases)


def _joined(phrases: list[str]) -> str:
    return ("||" if any(";" in phrase for phrase in phrases) else "; ").join(phrases)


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
