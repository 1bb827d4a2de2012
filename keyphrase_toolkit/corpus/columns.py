"""Which column is the text, the title, the id or the keyphrases, and a record as a Document."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError

# Best first. Two columns from one group are equally likely, so the user has to choose.
_USUAL_NAMES = {
    "text": [
        {"text", "abstract", "abstract note", "body", "content", "contents", "full text"},
        {"description", "message", "document", "article", "question", "fulltext"},
        {"summary"},
    ],
    "title": [{"title"}, {"document title", "article title", "headline"}, {"subject"}],
    "id": [
        {name}
        for name in ("id", "doc id", "document id", "ticket id", "identifier", "key", "eid", "doi")
    ],
    "keyphrases": [
        {name}
        for name in ("keyphrases", "key phrases", "keywords", "keyword", "author keywords", "tags")
    ],
}
# Beside one of these, a column "keyphrases" is likely to be the gold.
_PREDICTED = [{"present keyphrases", "absent keyphrases"}, {"predictions"}, {"predicted"}]


@dataclass(frozen=True)
class Columns:
    """A column's name for each role, or None: not named by the user, or not found in the file."""

    text: str | None = None
    title: str | None = None
    id: str | None = None
    keyphrases: str | None = None

    def roles_among(self, names: Iterable[str]) -> int:
        """How much a row looks like the header: 0 unless it has a text or a title."""
        found = {role for role, matches in _matches(self, tuple(names)).items() if matches}
        return len(found) if found & {"text", "title"} else 0

    def check_named_are_among(self, names: Iterable[str]) -> None:
        names = tuple(names)
        for role, wanted in asdict(self).items():
            if wanted is not None and not _matches(self, names)[role]:
                raise CorpusError(
                    f"there is no column {wanted!r}; found {_listed(names)}",
                    f"Give one of those to --{role}-field",
                )

    def check_header(self, names: Iterable[str]) -> None:
        self.check_named_are_among(names)
        find_columns(self, tuple(names))


class PredictionColumns(Columns):
    """A file of predictions needs keyphrases, and no text."""

    def roles_among(self, names: Iterable[str]) -> int:
        ids, lists = _prediction_matches(tuple(names))
        return bool(lists) + bool(lists and ids)

    def check_header(self, names: Iterable[str]) -> None:
        self.find(tuple(names))

    def find(self, names: tuple[str, ...]) -> tuple[str | None, list[str]]:
        """The column of ids, and those of phrases."""
        ids, lists = _prediction_matches(names)
        if not lists:
            raise CorpusError(
                f"there is no column of keyphrases; found {_listed(names)}",
                'Call the predicted phrases "keyphrases"',
            )
        for role, found in (("id", ids), ("keyphrases", lists)):
            if len({_plain(name) for name in found}) < len(found):
                raise CorpusError(
                    f"the columns {_listed(found)} could each be the {role}", "Rename one of them"
                )
        return next(iter(ids), None), lists


@lru_cache(maxsize=256)
def _prediction_matches(names: tuple[str, ...]) -> tuple[list[str], list[str]]:
    usual = _matches(Columns(), names)
    groups = ([name for name in names if _plain(name) in group] for group in _PREDICTED)
    return usual["id"], next(filter(None, groups), usual["keyphrases"])


@lru_cache(maxsize=256)
def find_columns(named: Columns, names: tuple[str, ...]) -> Columns:
    """Each role's column among `names`: the one that the user named, or else the usual one."""
    matches = _matches(named, names)
    if not matches["text"] and not matches["title"]:
        remedy = "Name the column with --text-field or --title-field"
        if _prediction_matches(names)[1]:
            remedy += (
                "; labels alone go with their documents, as `kptk train INPUT --silver LABELS`"
            )
        raise CorpusError(f"there is no text or title column; found {_listed(names)}", remedy)
    for role, found in matches.items():
        if len(found) > 1:
            raise CorpusError(
                f"the columns {_listed(found)} could each be the {role}",
                f"Choose one with --{role}-field" if len(set(found)) > 1 else "Rename one of them",
            )
    return Columns(**{role: found[0] for role, found in matches.items() if found})


def to_document(record: Mapping[str, Any], columns: Columns, default_id: str) -> Document:
    return Document(
        cell_text(record, columns.text),
        title=cell_text(record, columns.title),
        id=cell_text(record, columns.id) or default_id,
        keyphrases=_phrases(record[columns.keyphrases] if columns.keyphrases else None),
    )


def _matches(named: Columns, names: tuple[str, ...]) -> dict[str, list[str]]:
    taken = {_plain(name) for name in asdict(named).values() if name is not None}
    free = [name for name in names if _plain(name) not in taken]
    matches = {}
    for role, wanted in asdict(named).items():
        if wanted is not None:
            exact = [name for name in names if name == wanted]
            matches[role] = exact or [name for name in names if _plain(name) == _plain(wanted)]
        else:
            groups = ([n for n in free if _plain(n) in group] for group in _USUAL_NAMES[role])
            matches[role] = next(filter(None, groups), [])
    return matches


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", str(name)).strip().casefold()


def _listed(names: Iterable[str]) -> str:
    shown = [repr(str(name)[:40]) for name in names]
    return ", ".join(shown[:30]) + (", …" if len(shown) > 30 else "") or "none"


def cell_text(record: Mapping[str, Any], column: str | None) -> str:
    value = record[column] if column is not None else None
    if value is None or value != value:  # pandas writes NaN for an empty cell
        return ""
    if isinstance(value, list | tuple) and all(isinstance(part, str) for part in value):
        return "\n\n".join(value)
    if isinstance(value, Mapping | list | tuple | bytes):
        raise CorpusError(
            f"{column!r} holds a {type(value).__name__}, not text",
            "Make it a string, or name another column",
        )
    return str(value)


def _phrases(value: Any) -> tuple[str, ...]:
    """From a list, or from one cell separated by semicolons, bars or commas."""
    if isinstance(value, str):
        value = split_cell(value)
    if not isinstance(value, Iterable):
        return ()
    texts = (item.get("text") if isinstance(item, Mapping) else item for item in value)
    return tuple(filter(None, (str(text).strip() for text in texts if text is not None)))


def split_cell(cell: str, last_resort: str = ",") -> list[Any]:
    if cell.startswith("["):
        try:
            return json.loads(cell)
        except (ValueError, RecursionError):
            pass
    return cell.split(next((mark for mark in ";|\n" if mark in cell), last_resort))
