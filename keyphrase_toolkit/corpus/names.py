"""The names under which people and their tools keep a text, a title, an id and keyphrases."""

import re
from collections.abc import Sequence, Set

INVERTED_INDEX = "abstract inverted index"

# Best first. Two columns from one group are equally likely, so the user has to choose.
# The names of two letters are the field tags of Web of Science.
_USUAL = {
    "text": [
        {"text", "abstract", "abstract note", "body", "content", "contents", "full text"},
        {"dc.description.abstract", "dcterms.abstract"},
        {"abstractnote", "abstract text", "abstracttext"},
        {"description", "message", "document", "article", "question", "fulltext"},
        {"ticket description"},
        {"summary"},
        {"dc.description", "dcterms.description"},
        {"ab"},
        {INVERTED_INDEX},
    ],
    "title": [
        {"title"},
        {"dc.title", "dcterms.title"},
        {"document title", "article title", "headline"},
        {"subject"},
        {"ticket subject", "short description"},
        {"ti"},
    ],
    "id": [
        {name}
        for name in (
            *("id", "doc id", "document id", "ticket id", "ticket number", "issue key"),
            *("case number", "identifier", "key", "eid", "pmid", "ut (unique wos id)", "doi"),
        )
    ],
    "keyphrases": [
        {name}
        for name in (
            *("keyphrases", "key phrases", "keywords", "keyword", "author keywords"),
            *("manual tags", "tags", "dc.subject", "dcterms.subject"),
            *("keywords.display name", "keywords display name", "keywords.keyword"),  # OpenAlex
            *("subject uris", "subjects"),  # Annif
        )
    ],
}
# Names that mean something else in other files, each with a column that marks the export.
_BY_EXPORT = {
    "title": {"summary": "issue key"},  # Jira
    "id": {"number": "short description", "ut": "ti"},  # ServiceNow; Web of Science
    "keyphrases": {"de": "ti", "author keywords": "entry type"},  # Web of Science; Scopus's BibTeX
}
_OPENALEX = {"abstract", INVERTED_INDEX, "ab", "doi", "publication year", "cited by count"}
# What stands in for a role's column in a record that leaves it empty, best first.
_SUBSTITUTES = {
    "text": [
        *("abstractnote", "abstract text", INVERTED_INDEX),
        *("description", "summary", "fulltext", "ab"),
    ],
    "title": ["display name"],
    "id": [
        *(name for [name] in _USUAL["id"] if name != "id"),
        *("lens id", "pubmed id", "pmcid", "accession number"),
    ],
}
_DUBLIN_CORE = re.compile(r"(dc(?:terms)?\.[\w.]+)(?:\[([a-z]*)[^\]]*\])?")


def usual_names(role: str, names: Sequence[str], taken: Set[str], language: str) -> list[str]:
    """Return the likeliest `names` for a role. `language` chooses among DSpace's columns."""
    fields = [_field(name) for name in names]
    special = [{name} for name, mark in _BY_EXPORT.get(role, {}).items() if mark in fields]
    free = [pair for pair in zip(names, fields, strict=True) if plain(pair[0]) not in taken]
    last = [{"display name"}] if role == "title" and _OPENALEX.intersection(fields) else []
    for group in special + _USUAL[role] + last:
        if found := [name for name, field in free if field in group]:
            return _one_for_each_language(found, language) if is_dublin_core(found[0]) else found
    return []


def substitutes(role: str, names: Sequence[str]) -> list[str]:
    """Return the `names` that may stand in for a role's empty cell, best first."""
    fields = [plain(name) for name in names]
    if role == "title" and _OPENALEX.isdisjoint(fields):
        return []
    pairs = list(zip(names, fields, strict=True))
    return [name for usual in _SUBSTITUTES.get(role, ()) for name, field in pairs if field == usual]


def with_siblings(column: str, names: Sequence[str]) -> list[str]:
    """Return a column with DSpace's others for its field: `dc.subject[en]`, `dc.subject`."""
    if not is_dublin_core(column):
        return [column]
    same = (name for name in names if name != column and _field(name) == _field(column))
    return [column, *(name for name in same if language_of(name) in ("", language_of(column)))]


def is_dublin_core(name: str) -> bool:
    return _dublin_core(name) is not None


def language_of(name: str) -> str:
    match = _dublin_core(name)
    return (match[2] or "") if match else ""


def plain(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", str(name)).strip().casefold()


def distinct(header: Sequence[str]) -> list[str]:
    """Return a header with no name blank or repeated, so that a mapping holds every column."""
    names: dict[str, None] = {}
    taken = set(header)
    for number, name in enumerate(header, start=1):
        if not name or name in names:
            name = f"{name} (column {number})" if name else f"column {number}"
            while name in taken:
                name += "'"
        names[name] = None
    return list(names)


def _dublin_core(name: str) -> re.Match[str] | None:
    return _DUBLIN_CORE.fullmatch(str(name).strip().casefold())


def _field(name: str) -> str:
    match = _dublin_core(name)
    return match[1] if match else plain(name)


def _one_for_each_language(found: list[str], language: str) -> list[str]:
    leading: dict[str, str] = {}
    for name in sorted(found, key=len):
        leading.setdefault(language_of(name), name)
    unmarked = leading.pop("", None)
    if language in leading:
        return [leading[language]]
    if unmarked and len(leading) != 1:
        return [unmarked] if language or not leading else [*leading.values(), unmarked]
    return list(leading.values())
