"""The table of input formats, and how the format of a file is recognised."""

import re
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import partial
from importlib import import_module
from itertools import islice
from typing import IO, Any, TextIO

from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.delimited import is_table
from keyphrase_toolkit.corpus.formats.entries import ROWS_ABOVE_HEADER, Entries, parsing
from keyphrase_toolkit.corpus.limits import check_zip


@dataclass(frozen=True)
class Format:
    name: str
    function: str
    """The reader in this package, as "module.function". It is imported when a file needs it."""
    suffixes: str = ""
    opening: str = "(?!)"
    """A pattern for a text's first lines, a binary file's first bytes, or a name in a zip file."""
    _: KW_ONLY
    binary: bool = False
    one_document: bool = False
    slow: bool = False
    """Whether its records are kept in memory for the next pass over the corpus."""
    extra: str = ""

    def reader(self, shown_as: str) -> Callable[[Any, Columns], Entries]:
        module, function = self.function.split(".")
        try:
            return getattr(import_module(f"{__name__}.{module}"), function)
        except ImportError as error:
            # Not a CorpusError: the file is sound, and must not be skipped as a bad record.
            target = f"'.[{self.extra}]'" if self.extra else "."
            raise SettingError(
                f"{shown_as}: reading {self.name} needs the package {error.name}",
                f"Run pip install {target} in kptk's folder",
            ) from error


_document = partial(Format, one_document=True)
_binary_document = partial(_document, binary=True, slow=True, extra="documents")
_BIBTEX = r"(?:%.*\n)*\s*@\w+\s*\{[^\n=]*,\s*[\w-]+\s*=|(?:%.*\n)*@(?i:string)\{"
_RIS = r"TY  - \w+\s*\n\w\w  -|PMID- \d+\s*\n[A-Z]|FN .*\s*\nVR "
_HTML = r"(?i)\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[\s>])"

FORMATS = (
    Format("JSON Lines", "json_records.read_json_lines", ".jsonl .ndjson", r"\Z"),
    Format("JSON", "json_records.read_json", ".json", r"\s*(?:\[\s*)?\{|\s*\[\s*\]\s*\Z"),
    TABLE := Format("CSV", "delimited.read_table", ".csv .tsv"),
    Format("an Excel workbook", "workbook.read_workbook", ".xlsx .xlsm", "xl/", binary=True),
    Format("Parquet", "parquet.read_parquet", ".parquet", "PAR1\x15", binary=True),
    Format("BibTeX", "bibtex.read_bibtex", ".bib .bibtex", _BIBTEX, slow=True),
    Format("RIS", "ris.read_ris", ".ris .nbib .ciw", _RIS),
    PLAIN_TEXT := _document("plain text", "plain.read_plain_text", ".txt .text"),
    _document("Markdown", "markup.read_markdown", ".md .markdown"),
    _document("HTML", "markup.read_html", ".html .htm .xhtml", _HTML),
    _binary_document("PDF", "pdf.read_pdf", ".pdf", "%PDF-"),
    _binary_document("a Word document", "word.read_word", ".docx", "word/"),
)
BY_SUFFIX = {suffix: form for form in FORMATS for suffix in form.suffixes.split()}


def binary_format(stream: IO[bytes]) -> Format | None:
    names, fallback = [stream.read(5).decode("latin-1")], None
    if names[0].startswith("PK\x03\x04"):
        with parsing("a zip archive"):
            names, fallback = [part.filename for part in check_zip(stream)], BY_SUFFIX[".xlsx"]
    found = (f for f in FORMATS if f.binary and any(re.match(f.opening, n) for n in names))
    return next(found, fallback)


def text_format(stream: TextIO, named: Columns, *, called_text: bool) -> Format:
    """Return a text's format. A file that is `called_text` is prose unless it is an export."""
    starts = iter(lambda: stream.readline(100_000), "")
    top = [line for line in islice(starts, ROWS_ABOVE_HEADER) if line.strip()]
    for form in FORMATS:
        is_export = not (form.one_document or form.name.startswith("JSON"))
        if (
            not form.binary
            and (is_export or not called_text)
            and re.match(form.opening, "".join(top))
        ):
            return form
    if called_text:
        header = top[0].strip().replace('"', "").split("\t") if top[1:] else []
        return TABLE if named.roles_among(header) > 1 else PLAIN_TEXT
    return TABLE if is_table(top, named) else PLAIN_TEXT
