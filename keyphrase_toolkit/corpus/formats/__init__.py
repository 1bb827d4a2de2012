"""The formats that kptk reads. Each reader, and its library, loads when a file needs it."""

from collections.abc import Callable
from dataclasses import dataclass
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
    """Whether its document is worth keeping in memory for the corpus's next pass."""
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

FORMATS = {
    ".jsonl": JSON_LINES,
    ".ndjson": JSON_LINES,
    ".json": JSON,
    ".csv": TABLE,
    ".tsv": TABLE,
    ".txt": PLAIN_TEXT,
    ".text": PLAIN_TEXT,
    ".md": PLAIN_TEXT,
}
