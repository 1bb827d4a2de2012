"""A controlled vocabulary, as plain data."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from typing import Any, NamedTuple, Self

from keyphrase_toolkit.core.errors import SettingError


class Term(NamedTuple):
    id: str
    label: str
    synonyms: tuple[str, ...] = ()
    language: str = ""
    """Empty if it serves in any."""


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """A concept that is named in several languages has a term for each, with one id."""

    terms: tuple[Term, ...] = field(repr=False)
    links: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """The ids of two terms of which one is broader than the other, or related to it."""
    replaced: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """The id of a deprecated term, and that of a current one that takes its place."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vocabulary) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    @cached_property
    def digest(self) -> str:
        content = [*self.terms, *filter(None, (self.links, self.replaced))]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()

    def to_json(self) -> str:
        return json.dumps([self.terms, self.links, self.replaced])

    @classmethod
    def from_json(cls, content: str | bytes) -> Self:
        terms, links, replaced = json.loads(content)
        return cls(
            tuple(Term(id, label, tuple(others), code) for id, label, others, code in terms),
            tuple(map(tuple, links)),
            tuple(map(tuple, replaced)),
        )

    def for_language(self, code: str) -> list[Term]:
        """Return a term for each id: in another language, where it has no name in this one.

        Later terms with that id add their names to its synonyms.
        """
        by_id: dict[str, Term] = {}
        for term in (t for wanted in (code, "") for t in self.terms if t.language == wanted):
            if first := by_id.get(term.id):
                label = () if term.label == first.label else (term.label,)
                term = first._replace(synonyms=(*first.synonyms, *label, *term.synonyms))
            by_id[term.id] = term
        for term in sorted(self.terms, key=lambda term: term.language != "en"):
            by_id.setdefault(term.id, term)
        return list(by_id.values())


Terms = Vocabulary | Mapping[str, Iterable[str]] | Iterable[str]
"""A vocabulary, a dictionary from preferred terms to their synonyms, or a list of terms."""


def as_vocabulary(terms: Terms) -> Vocabulary:
    """Return the terms as a vocabulary. A term with no id has its label for one."""
    if isinstance(terms, Vocabulary):
        return terms
    if isinstance(terms, str | PathLike):
        raise SettingError(
            "the vocabulary is a path or one string", "Open a file with kptk.read_vocabulary(path)"
        )
    if not isinstance(terms, Mapping):
        terms = dict.fromkeys(as_phrases("vocabulary", terms), ())
    found = tuple(
        Term(label, label, as_phrases(f"the vocabulary's entry for {label!r}", synonyms))
        for name, synonyms in terms.items()
        for label in as_phrases("vocabulary", [name])
    )
    if not found:
        raise SettingError("the vocabulary is empty", "Give it some terms, or leave it out")
    return Vocabulary(found)


def as_phrases(name: str, phrases: Any) -> tuple[str, ...]:
    """Return the phrases with plain spacing, and without the blank ones."""
    is_list = isinstance(phrases, Iterable) and not (
        isinstance(phrases, str) or hasattr(phrases, "columns")
    )
    items = list(phrases) if is_list else []
    if not is_list or not all(isinstance(item, str) for item in items):
        raise SettingError(f"{name} is not a list of strings", 'Pass one, such as ["heat pump"]')
    return tuple(filter(None, (" ".join(item.split()) for item in items)))
