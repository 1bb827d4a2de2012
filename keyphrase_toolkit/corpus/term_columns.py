"""Which columns of a vocabulary hold its ids, preferred terms and synonyms."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.names import plain

# Without their spaces. Of two columns for ids or for terms, the one that matches earlier is taken.
_USUAL = {
    "id": (
        "(term|concept|subject|descriptor)(id|ui|uri|code)",
        "id|identifier",
        "ur[il]|iri",
        "code|notation|ui",
    ),
    "label": (
        "pref(erred)?(term|label|name)?s?",
        "terms?(name)?",
        "labels?",
        "descriptors?(name)?|(subject)?headings?",
        "names?|concepts?|subjects?|topics?",
        "keywords?|(key|stop)?phrases?|tags?",
    ),
    "synonyms": (
        "synonyms?|alias(es)?|variants?|abbreviations?|acronyms?|used?for|uf|alsoknownas"
        "|(alt(ernat(iv)?e)?|hidden|entry|nonpreferred|other)(term|label|name)s?",
    ),
}
_NAME = re.compile(r"(?:skos:)?(.+?)(?:\(s\))?(?: ?\d+)?(?:(?: ?[@(\[]| )([a-z]{2})[)\]]?)?")
_REPEATED = re.compile(r"\(column \d+\)$")
_UNNAMED = re.compile(r"column \d+")


class Column(NamedTuple):
    name: str
    role: str
    language: str


@dataclass(frozen=True)
class TermColumns(Columns):
    unheaded: list[str] = field(default_factory=list, compare=False)
    """What a reader took for the header of a lone column, but is its first term."""

    def roles_among(self, names: Iterable[str]) -> int:
        roles = {column.role for column in columns_among(tuple(names))}
        return len(roles) if "label" in roles else 0

    def text_among(self, names: Iterable[str]) -> list[str]:
        return [plain(own.name) for own in columns_among(tuple(names)) if own.role == "label"]

    def check_header(self, names: Iterable[str]) -> None:
        filled = list(filter(None, names))
        if self.roles_among(filled):
            return
        if len(filled) > 1:
            found = ", ".join(repr(name[:40]) for name in filled[:30])
            raise CorpusError(
                f"there is no column of terms; found {found}",
                'Name the columns in a header: "term" and, if there are any, "id" and "synonyms". '
                "A plain list, with a term on each line, goes in a .txt file",
            )
        self.unheaded.extend(filled)


@lru_cache(maxsize=256)
def columns_among(names: tuple[str, ...]) -> list[Column]:
    """Every column of synonyms, the likeliest of ids, and the likeliest of terms by language."""
    ranked: list[tuple[int, Column]] = []
    before = None
    for name in names:
        if before and before[1].role == "synonyms" and _UNNAMED.fullmatch(name):
            before = 0, before[1]._replace(name=name)  # synonyms that run on past their header
        else:
            before = _recognised(name)
        ranked += [before] if before else []
    best: dict[object, Column] = {}
    for _, column in sorted(ranked, key=lambda own: own[0]):
        best.setdefault(column if column.role == "synonyms" else column[1:], column)
    return list(best.values())


def _recognised(name: str) -> tuple[int, Column] | None:
    whole = plain(_REPEATED.sub("", name))
    parts = _NAME.fullmatch(whole)
    for stem, language in [(whole, ""), *([parts.groups("")] if parts else [])]:
        for role, patterns in _USUAL.items():
            for rank, pattern in enumerate(patterns):
                if re.fullmatch(pattern, stem.replace(" ", "")):
                    return rank, Column(name, role, language)
    return None
