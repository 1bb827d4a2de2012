"""A cell's value as text or as a list of phrases."""

import ast
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from keyphrase_toolkit.core.errors import CorpusError

SPREADSHEET_ERRORS = {
    *("#N/A", "#VALUE!", "#REF!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!")
}
# Scopus writes these where a field is empty.
_PLACEHOLDERS = {"[No abstract available]", "[No title available]", *SPREADSHEET_ERRORS}
# R, pandas and databases write these for a missing value.
_NULL = re.compile(r"\s*(?:NA|<NA>|N/A|n/a|NULL|null|None|NaN|nan|\\N)\s*")
_SEPARATORS = (r"\|\|", "[;；]", r"\|", r"\n")
_OPENING = dict(zip(")]}）】", "([{（【", strict=True))
_BRACKET = re.compile(r"[()\[\]{}（）【】]")
_PHRASE_KEYS = ("text", "tag", "name", "display_name", "keyword", "label", "term", "value", "uri")


def is_null(value: Any) -> bool:
    """Return whether a cell holds a word for a missing value, such as NA."""
    return isinstance(value, str) and _NULL.fullmatch(value) is not None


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


def inverted_index_text(value: Any) -> str:
    """Return the text of OpenAlex's mapping from each word to its positions.

    >>> inverted_index_text({"tide": [1, 3], "Low": [0], "high": [2]})
    'Low tide high tide'
    """
    if value is None or value != value or value == "" or is_null(value):
        return ""
    try:
        index = dict(_literal(value) if isinstance(value, str) else value)
        index = index.get("InvertedIndex", index)
        words = sorted((int(place), word) for word in index for place in index[word] or ())
        return " ".join(word for _, word in words)
    except (TypeError, ValueError, OverflowError) as error:
        raise CorpusError(
            "the inverted index of the abstract does not map words to positions",
            "Export the record again",
        ) from error


def cell_phrases(value: Any) -> tuple[str, ...]:
    """Return the phrases of a list, or of a cell separated by semicolons, bars or commas."""
    if isinstance(value, str):
        value = () if value in _PLACEHOLDERS else split_cell(value)
    elif isinstance(value, int | float) and not isinstance(value, bool) and value == value:
        value = [value]
    if not isinstance(value, Iterable):
        return ()
    texts = (_phrase_in(item) if isinstance(item, Mapping) else item for item in value)
    return tuple(filter(None, (str(text).strip() for text in texts if text is not None)))


def split_cell(cell: str, fallback: str = ",，、") -> list[Any]:
    """Split at the strongest separator outside brackets, or else at a character of `fallback`.

    >>> split_cell("peat (depth; age), bogs")
    ['peat (depth; age)', ' bogs']
    """
    # pandas saves a list in a table as Python prints it.
    if cell.startswith("[") and isinstance(items := _literal(cell), list):
        return items
    brackets = _bracketed(cell)
    if brackets == [(0, len(cell))] and cell[0] in "[{" and re.search(f"[;{fallback}]", cell):
        return [part.strip(" \"'") for part in _split(cell[1:-1], fallback)]  # YAML's, SQL's
    return _split(cell, fallback)


def _split(cell: str, fallback: str) -> list[str]:
    outside, done = [], 0
    for start, end in _bracketed(cell):
        outside += [cell[done:start], " " * (end - start)]
        done = end
    masked = "".join([*outside, cell[done:]])
    for separator in (*_SEPARATORS, f"[{fallback}]"):
        if cuts := [edge for found in re.finditer(separator, masked) for edge in found.span()]:
            edges = [0, *cuts, len(cell)]
            return [cell[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    return [cell]


def _bracketed(cell: str) -> list[tuple[int, int]]:
    """Return the spans of the outermost pairs of brackets. A lone bracket is ordinary text."""
    spans: list[tuple[int, int]] = []
    opened: list[int] = []
    for bracket in _BRACKET.finditer(cell):
        if bracket[0] not in _OPENING:
            opened.append(bracket.start())
        elif opened and cell[opened[-1]] == _OPENING[bracket[0]]:
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, bracket.end()))
    return spans


def _literal(cell: str) -> Any:
    """Return the value that JSON or Python printed into a cell, or None."""
    for parse in (json.loads, ast.literal_eval):
        try:
            return parse(cell)
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            pass
    return None


def _phrase_in(item: Mapping[str, Any]) -> Any:
    """Return a keyword object's phrase, which each service keeps under another key."""
    return next((item[key] for key in _PHRASE_KEYS if item.get(key) is not None), None)
