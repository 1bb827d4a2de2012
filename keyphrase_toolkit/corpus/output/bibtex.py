"""BibTeX and BibLaTeX: the phrases go at the end of the field `keywords`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import IO, TextIO

from bibtexparser.model import Entry, ImplicitComment, ParsingFailedBlock, String

from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.corpus.columns import Record
from keyphrase_toolkit.corpus.formats.bibtex import parse_blocks
from keyphrase_toolkit.corpus.output.layout import Labelled, Table
from keyphrase_toolkit.corpus.output.records import (
    Piece,
    RecordFormat,
    citation,
    line_end,
    one_line,
    write_records,
)

# BibTeX counts a brace or a quote even after a backslash, so these have commands.
_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "%&#$_"}
    | {"\\": r"\textbackslash{}", "{": r"\textbraceleft{}", "}": r"\textbraceright{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", '"': r"\textquotedbl{}"}
)
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=')(?=')|(?<=[`!?])(?=`)")
_NOT_IN_KEY = re.compile(r"[^\w:./+-]+")
_NOT_IN_URL = str.maketrans({mark: f"%{ord(mark):X}" for mark in '{}\\"'})
_NEXT_START = re.compile(r"(?<=.)@\w*[ \t]*\Z", re.DOTALL)  # where a broken entry may end
_GROUP = re.compile(r"\{[^{}]*\}|\([^()]*\)|\\.")


def write_bibtex(table: Table, results: Iterable[Labelled], out: IO[bytes]) -> None:
    writer = _Writer(table.layout.separator)
    form = RecordFormat("BibTeX", {"BibTeX": writer.pieces}, writer.new_entry)
    write_records(form, table, results, out)


class _Writer:
    def __init__(self, separator: str | None) -> None:
        self._separator = separator
        self._keys: set[str] = set()
        self._strings: dict[str, str] = {}

    def pieces(self, stream: TextIO) -> Iterator[Piece]:
        text, done = stream.read(), 0
        # The line ends that the reader gave the parser, at the offsets of the file's own.
        parsed = text.replace("\r\n", "\n ").replace("\r", "\n")
        for block in parse_blocks(parsed):
            if isinstance(block, ImplicitComment):
                continue
            raw = _NEXT_START.sub("", block.raw or "").rstrip()
            start = parsed.index(raw, done)
            yield text[done:start]
            done = start + len(raw)
            if isinstance(block, Entry):
                self._keys.add(block.key.casefold())
                yield partial(self._with_keywords, block, text[start:done])
            elif isinstance(block, ParsingFailedBlock):
                yield partial(lambda broken, phrases: broken, text[start:done])
            else:
                if isinstance(block, String):
                    self._strings[block.key.lower()] = str(block.value)[1:-1]
                yield text[start:done]
        yield text[done:]

    def new_entry(self, record: Record, phrases: Sequence[Keyphrase]) -> str:
        document, cited = record.document, citation(record)
        key = stem = _NOT_IN_KEY.sub("_", document.id)
        while key.casefold() in self._keys:
            key = f"{stem}-{len(self._keys)}" if key == stem else f"{key}_"
        self._keys.add(key.casefold())
        keywords = [*document.keyphrases, *(phrase.text for phrase in phrases)]
        fields = {
            "title": _escaped(document.title),
            "author": " and ".join(map(_escaped, cited["authors"])),
            **{name: _escaped(" ".join(cited[name])) for name in ("year", "journal")},
            **{name: " ".join(cited[name]).translate(_NOT_IN_URL) for name in ("doi", "url")},
            "abstract": _escaped(document.text),
            "language": record.language,
            "keywords": _joined(keywords, self._separator or ", "),
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        return f"@{'article' if cited['journal'] else 'misc'}{{{key},\n{lines}}}\n\n"

    def _with_keywords(self, entry: Entry, text: str, phrases: Sequence[Keyphrase]) -> str:
        if not phrases:
            return text
        texts, raw, end = [phrase.text for phrase in phrases], entry.raw or "", 0
        keywords, indent = None, "  "
        for field in entry.fields:
            value, equals = str(field.value), raw.index("=", end)
            end = raw.index(value, equals + 1) + len(value)
            line = re.split(r"[\r\n]", text[:equals])[-1]
            indent = line.removesuffix(line.lstrip())
            # A comment above a field is parsed as a part of its name.
            if field.key.rsplit("\n")[-1].strip().lower() in ("keywords", "keyword"):
                keywords = keywords or (value, end)
        if keywords is None:
            start = f"{line_end(text)}{indent}" if "\n" in raw else " "
            new = f",{start}keywords = {{{_joined(texts, self._separator or ', ')}}}"
        else:
            value, end = keywords
            is_enclosed = value.endswith(("}", '"'))
            held = value[1:-1] if is_enclosed else self._strings.get(value.lower(), value)
            outside = _GROUP.sub("", held)
            marks = (f"{mark} " for mark in ("||", ";", "|", ",") if mark in outside)
            separator = self._separator or next(marks, ", ")
            is_open = held.rstrip().endswith(separator.strip() or separator) or not held.strip()
            new = ("" if is_open else separator) + _joined(texts, separator)
            if is_enclosed:
                end -= 1
            else:  # the name of a @string, or no value at all
                new = f" # {{{new}}}" if value else f"{{{new}}}"
        return text[:end] + new + text[end:]


def _joined(keywords: Iterable[str], separator: str) -> str:
    """Return the keywords as a field's value. Braces keep one with a separator in it whole."""
    marks = {*",;|", separator.strip() or separator}
    escaped = filter(None, map(_escaped, keywords))
    return separator.join(f"{{{k}}}" if any(mark in k for mark in marks) else k for k in escaped)


def _escaped(text: str) -> str:
    return _LIGATURE.sub("{}", one_line(text).translate(_ESCAPES))
