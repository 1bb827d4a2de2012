"""The formats that kptk reads. Each reader, and its library, loads when a file needs it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any

from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import Entries


@dataclass(frozen=True)
class Format:
    name: str
    module: str
    function: str
    binary: bool = False
    one_document: bool = False
    slow: bool = False
    """Whether its records are worth keeping in memory for the corpus's next pass."""
    extra: str = ""

    def reader(self, shown_as: str) -> Callable[[Any, Columns], Entries]:
        try:
            return getattr(import_module(f"{__name__}.{self.module}"), self.function)
        except ImportError as error:
            # Not a CorpusError: the file is sound, and must not be skipped as a bad record.
            target = f"'.[{self.extra}]'" if self.extra else "."
            raise SettingError(
                f"{shown_as}: reading {self.name} needs the package {error.name}",
                f"Run pip install {target} in kptk's folder",
            ) from error


JSON_LINES = Format("JSON Lines", "json_records", "read_json_lines")
JSON = Format("JSON", "json_records", "read_json")
TABLE = Format("CSV", "delimited", "read_table")
PLAIN_TEXT = Format("plain text", "plain", "read_plain_text", one_document=True)
_WORKBOOK = Format("an Excel workbook", "workbook", "read_workbook", binary=True)
_RIS = Format("RIS", "ris", "read_ris")
_BIBTEX = Format("BibTeX", "bibtex", "read_bibtex", slow=True)
_HTML = Format("HTML", "markup", "read_html", one_document=True)
_MARKDOWN = Format("Markdown", "markup", "read_markdown", one_document=True)
_heavy = partial(Format, binary=True, one_document=True, slow=True, extra="documents")

FORMATS = {
    ".jsonl": JSON_LINES,
    ".ndjson": JSON_LINES,
    ".json": JSON,
    ".csv": TABLE,
    ".tsv": TABLE,
    ".xlsx": _WORKBOOK,
    ".xlsm": _WORKBOOK,
    ".parquet": Format("Parquet", "parquet", "read_parquet", binary=True),
    ".bib": _BIBTEX,
    ".bibtex": _BIBTEX,
    ".ris": _RIS,
    ".nbib": _RIS,
    ".ciw": _RIS,
    ".txt": PLAIN_TEXT,
    ".text": PLAIN_TEXT,
    ".md": _MARKDOWN,
    ".markdown": _MARKDOWN,
    ".html": _HTML,
    ".htm": _HTML,
    ".xhtml": _HTML,
    ".pdf": _heavy("PDF", "pdf", "read_pdf"),
    ".docx": _heavy("a Word document", "word", "read_word"),
}
