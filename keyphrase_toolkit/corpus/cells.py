"""A cell's value as text or as a list of phrases."""

import ast
import json
from collections.abc import Iterable, Mapping
from typing import Any

from keyphrase_toolkit.core.errors import CorpusError

# Scopus writes these where a field is empty.
_PLACEHOLDERS = {"[No abstract available]", "[No title available]"}


def cell_text(record: Mapping[str, Any], column: str | None) -> str:
    value = record[column] if column is not None else None
    if isinstance(value, str):
        return "" if value in _PLACEHOLDERS else value
    if value is None or value != value:  # pandas writes NaN for an empty cell
        return ""
    if type(value) is float and value.is_integer():  # one such gap turns the id 7 into 7.0
        return str(int(value))
    if isinstance(value, list | tuple) and all(isinstance(part, str) for part in value):
        return "\n\n".join(value)
    if isinstance(value, Mapping | list | tuple | bytes):
        raise CorpusError(
            f"{column!r} holds a {type(value).__name__}, not text",
            "Make it a string, or name another column",
        )
    return str(value)


def cell_phrases(value: Any) -> tuple[str, ...]:
    """Return the phrases of a list, or of a cell separated by semicolons, bars or commas."""
    if isinstance(value, str):
        value = split_cell(value)
    elif isinstance(value, int | float) and not isinstance(value, bool) and value == value:
        value = [value]
    if not isinstance(value, Iterable):
        return ()
    texts = (_phrase_in(item) if isinstance(item, Mapping) else item for item in value)
    return tuple(filter(None, (str(text).strip() for text in texts if text is not None)))


def split_cell(cell: str, fallback: str = ",") -> list[Any]:
    if cell.startswith("["):
        # pandas saves a list in a table as Python prints it.
        for parse in (json.loads, ast.literal_eval):
            try:
                if isinstance(items := parse(cell), list):
                    return items
            except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                pass
    return cell.split(next((mark for mark in ("||", ";", "|", "\n") if mark in cell), fallback))


def _phrase_in(item: Mapping[str, Any]) -> Any:
    """Return a keyword object's phrase: kptk's "text", Zotero's "tag", a help desk's "name"."""
    return next((item[key] for key in ("text", "tag", "name") if key in item), None)
