"""Which column is the text, the title, the id or the keyphrases, and a record as a Document."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, astuple, dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError, spelled
from keyphrase_toolkit.corpus.cells import cell_phrases, cell_text, inverted_index_text, is_null
from keyphrase_toolkit.corpus.names import (
    INVERTED_INDEX,
    is_dublin_core,
    language_of,
    plain,
    substitutes,
    usual_names,
    with_siblings,
)

# Beside one of these, a column "keyphrases" is likely to be the gold.
_PREDICTED = [{"present keyphrases", "absent keyphrases"}, {"predictions"}, {"predicted"}]
_REJECTED = re.compile(r"rejected( (key ?)?(phrases|words)| terms| tags)?")
_PARTIAL = re.compile(r"(is )?partial")
_YES = frozenset(["true", "yes", "y", "x", "1", "1.0", "partial", "wahr", "vrai", "verdadero"])
# MeSH and Emtree star a major topic: "*Soil", "Soil/*analysis", "Soil [*analysis]" or "Soil*".
_MAJOR_TOPIC = re.compile(r"(?:^|(?<=[/\[])|(?<=, ))\*(?=[\w\"(])|(?<=[a-z]{3})\*(?= ?/|$)")


@dataclass(frozen=True)
class Columns:
    """A column's name for each role, or None: not named by the user, or not found in the file."""

    text: str | None = None
    title: str | None = None
    id: str | None = None
    keyphrases: str | None = None
    language: str | None = None
    """Only if it is named: a catalogue's column may give a book's language, not its summary's."""

    def roles_among(self, names: Iterable[str]) -> int:
        """Count the roles that have a column: 0 unless one is the text or the title."""
        found = {role for role, matches in _matches(self, tuple(names)).items() if matches}
        return len(found) if found & {"text", "title"} else 0

    def check_named_are_among(self, names: Iterable[str]) -> None:
        names = tuple(names)
        for role, wanted in asdict(self).items():
            if wanted is not None and not _matches(self, names)[role]:
                raise CorpusError(
                    f"there is no column {wanted!r}; found {_listed(names)}",
                    f"Give one of those to {_option(role)}",
                )

    def text_among(self, names: Iterable[str]) -> list[str]:
        return [plain(name) for name in _matches(self, tuple(names))["text"]]

    def has_role_for(self, name: str) -> bool:
        return any(_matches(self, (name,)).values())

    def check_roles(self, names: Iterable[str]) -> None:
        find_columns(self, tuple(names))

    def check_header(self, names: Iterable[str]) -> None:
        self.check_named_are_among(names)
        self.check_roles(names)


class _Row(NamedTuple):
    document: Document
    cells: Mapping[str, Any]
    """All the input's own columns, in order. Two records of one input may differ in them."""
    columns: Columns
    """The keys of `cells` that play each role."""


class Record(_Row):
    """A document with the row that it came from. It unpacks as `document, cells, columns`."""

    file = ""
    """The name of its file, if the corpus has several."""
    part = 0
    """Which of the corpus's sources it came from, counting from 0."""
    number = 0
    """Its position in that source, counting from 1, and counting bad records too."""
    language = ""
    """The code of the language in which it was read, once it is labelled."""


class PredictionColumns(Columns):
    """A file of predictions needs keyphrases, and no text."""

    def roles_among(self, names: Iterable[str]) -> int:
        ids, lists = _prediction_matches(tuple(names))
        return bool(lists) + bool(lists and ids)

    def text_among(self, names: Iterable[str]) -> list[str]:
        return [plain(name) for name in _prediction_matches(tuple(names))[1]]

    def check_roles(self, names: Iterable[str]) -> None:
        self.find(tuple(names))

    def find(self, names: tuple[str, ...]) -> tuple[str | None, list[str]]:
        """Return the column of ids, and those of phrases."""
        ids, lists = _prediction_matches(names)
        if not lists:
            raise CorpusError(
                f"there is no column of keyphrases; found {_listed(names)}",
                'Call the predicted phrases "keyphrases"',
            )
        for role, found in (("id", ids), ("keyphrases", lists)):
            if len({plain(name) for name in found}) < len(found):
                raise CorpusError(
                    f"the columns {_listed(found)} could each be the {role}", "Rename one of them"
                )
        return next(iter(ids), None), lists


@lru_cache(maxsize=256)
def _prediction_matches(names: tuple[str, ...]) -> tuple[list[str], list[str]]:
    usual = _matches(Columns(), names)
    groups = ([name for name in names if plain(name) in group] for group in _PREDICTED)
    # kptk's own "id" may stand beside the input's "ID".
    ids = ["id"] if names.count("id") == 1 else usual["id"]
    return ids, next(filter(None, groups), usual["keyphrases"])


@lru_cache(maxsize=256)
def find_columns(named: Columns, names: tuple[str, ...]) -> Columns:
    """Return each role's column: the one that the user named, or else the usual one."""
    matches = _matches(named, names)
    if not matches["text"] and not matches["title"]:
        remedy = f"Name the column with {_option('text')} or {_option('title')}"
        if _prediction_matches(names)[1]:
            remedy += (
                "; labels alone go with their documents, as `kptk train INPUT --silver LABELS`"
            )
        raise CorpusError(f"there is no text or title column; found {_listed(names)}", remedy)
    for role, found in matches.items():
        if len(found) > 1:
            raise CorpusError(
                f"the columns {_listed(found)} could each be the {role}",
                f"Choose one with {_option(role)}" if len(set(found)) > 1 else "Rename one of them",
            )
    return Columns(**{role: found[0] for role, found in matches.items() if found})


def to_record(cells: Mapping[str, Any], named: Columns, default_id: str = "") -> Record:
    names = tuple(cells)
    columns = find_columns(named, names)
    texts, titles, _, labels, languages = _filled_from(named, columns, names)
    title = _first_filled(cells, titles, null_is_text=True)
    document = Document(
        _first_filled(cells, texts, null_is_text=not title),
        title=title,
        id=record_id(cells, named, columns) or default_id,
        keyphrases=tuple(phrase for name in labels for phrase in _phrases(name, cells[name])),
        rejected=tuple(p for name in _named(_REJECTED, names) for p in _rejected(cells[name])),
        partial=any(plain(cells[name]) in _YES for name in _named(_PARTIAL, names)),
        language=" ".join(filter(None, (_language(cells[name]) for name in languages))),
    )
    return Record(document, cells, columns)


def record_id(cells: Mapping[str, Any], named: Columns, columns: Columns) -> str:
    """Return the id in the id column or, where that is empty or NA, in the next best."""
    names = _filled_from(named, columns, tuple(cells))[2]
    # In the only column of ids, NA may be Namibia.
    as_typed = len(names) == 1 and (named.id is not None or names[0].lower() == "id")
    found = _first_filled(cells, names, null_is_text=as_typed)
    return found if found.strip() else ""


def as_record(document: Document) -> Record:
    """Return the record of a document that came with no columns."""
    cells: dict[str, Any] = {"id": document.id, "title": document.title, "text": document.text}
    if document.keyphrases:
        cells["keyphrases"] = list(document.keyphrases)
    if document.rejected or document.partial:
        cells |= {"rejected": list(document.rejected), "partial": document.partial}
    return Record(document, cells, find_columns(Columns(), tuple(cells)))


@lru_cache(maxsize=256)
def _filled_from(named: Columns, columns: Columns, names: tuple[str, ...]) -> list[list[str]]:
    """Return each role's column, followed by those that may stand in for it."""
    free = [name for name in names if name not in astuple(columns)]
    filled = []
    for role, column in asdict(columns).items():
        others = [] if getattr(named, role) else [n for n in substitutes(role, names) if n in free]
        filled.append([] if column is None else [*with_siblings(column, names), *others])
    return filled


def _first_filled(cells: Mapping[str, Any], names: list[str], *, null_is_text: bool) -> str:
    blank = ""
    for name in names:
        value = cells[name]
        if _is_inverted_index(name):
            text = inverted_index_text(value)
        elif name != names[0] and isinstance(value, Mapping | list | bytes | bool):
            continue  # the name means something else in this file
        else:
            text = cell_text(cells, name) if null_is_text or not is_null(value) else ""
        if text.strip():
            return text
        blank = blank or text
    return blank


@lru_cache(maxsize=256)
def _is_inverted_index(name: str) -> bool:
    return plain(name) == INVERTED_INDEX


@lru_cache(maxsize=256)
def _named(pattern: re.Pattern[str], names: tuple[str, ...]) -> list[str]:
    return [name for name in names if pattern.fullmatch(plain(name))]


def _language(value: Any) -> str:
    """A cell may list several, and one that holds no text names none."""
    parts = value if isinstance(value, list | tuple) else [value]
    return "; ".join(part for part in parts if isinstance(part, str) and not is_null(part))


def _rejected(value: Any) -> tuple[str, ...]:
    """A column of that name may also hold something else, such as a count or a flag."""
    return cell_phrases(value) if isinstance(value, Iterable) and not is_null(value) else ()


def _phrases(column: str, value: Any) -> list[str]:
    if is_null(value) and not (value == "null" and plain(column) == "tags"):
        return []
    if isinstance(value, str) and is_dublin_core(column):
        value = value.split("||")  # a subject heading may hold commas
    elif isinstance(value, str) and value.lstrip().startswith("<") and "uri" in column.lower():
        value = [uri.strip("<>") for uri in value.split()]
    phrases = cell_phrases(value)
    return [_unstarred(phrase, column) if "*" in phrase else phrase for phrase in phrases]


def _unstarred(phrase: str, column: str) -> str:
    is_code = phrase.islower() and (plain(column) == "tags" or phrase.endswith("*"))
    return phrase if is_code else _MAJOR_TOPIC.sub("", phrase)


def _matches(named: Columns, names: tuple[str, ...]) -> dict[str, list[str]]:
    taken = {plain(name) for name in asdict(named).values() if name is not None}
    matches: dict[str, list[str]] = {}
    for role, wanted in asdict(named).items():
        if wanted is not None:
            exact = [name for name in names if name == wanted]
            matches[role] = exact or [name for name in names if plain(name) == plain(wanted)]
        elif role == "language":
            matches[role] = []
        else:
            language = language_of(matches["text"][0]) if matches.get("text") else ""
            matches[role] = usual_names(role, names, taken, language)
            taken.update(map(plain, matches[role]))
    return matches


def _option(role: str) -> str:
    return spelled(f"{role}_field")


def _listed(names: Iterable[str]) -> str:
    shown = [repr(str(name)[:40]) for name in names]
    return ", ".join(shown[:30]) + (", …" if len(shown) > 30 else "") or "none"
