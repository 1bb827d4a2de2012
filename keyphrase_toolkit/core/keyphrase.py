"""What an extractor is and what it gives, and any tool's predictions as evaluation sees them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, runtime_checkable

from keyphrase_toolkit.core.document import Document, Field


@dataclass(frozen=True, slots=True)
class Span:
    """Code points `start` up to `end` of a document's untouched title or text."""

    field: Field
    start: int
    end: int

    def text_in(self, document: Document) -> str:
        return getattr(document, self.field)[self.start : self.end]


@dataclass(frozen=True, slots=True)
class Keyphrase:
    """A phrase with all its variants. `key` groups them across documents; `score` is in [0, 1]."""

    text: str
    key: str
    score: float
    present: bool
    source: str
    spans: tuple[Span, ...] = ()
    term_id: str | None = None
    """Its id in the vocabulary, if it is a term of one."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "key": self.key,
            "score": self.score,
            "present": self.present,
            "source": self.source,
            "spans": [{"field": s.field, "start": s.start, "end": s.end} for s in self.spans],
            **({} if self.term_id is None else {"term_id": self.term_id}),
        }


@dataclass(frozen=True, slots=True)
class LabelledDocument:
    """A document and its keyphrases: present ones first, each kind best first."""

    document: Document
    keyphrases: tuple[Keyphrase, ...]

    @property
    def id(self) -> str:
        return self.document.id

    @property
    def present(self) -> tuple[Keyphrase, ...]:
        return tuple(phrase for phrase in self.keyphrases if phrase.present)

    @property
    def absent(self) -> tuple[Keyphrase, ...]:
        return tuple(phrase for phrase in self.keyphrases if not phrase.present)

    def to_dict(self) -> dict[str, Any]:
        """The output line."""
        return {"id": self.id, "keyphrases": [phrase.to_dict() for phrase in self.keyphrases]}


@runtime_checkable
class Extractor(Protocol):
    def extract(self, document: str | Document) -> list[Keyphrase]:
        """The keyphrases of one document: present ones first, each kind best first."""

    def label(self, documents: Iterable[str | Document]) -> Iterator[LabelledDocument]:
        """One result for each document, in order, reading only a batch ahead."""


class PredictedPhrase(NamedTuple):
    text: str
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Prediction:
    """Phrases come best first. With no id, it belongs to the document at the same position."""

    id: str | None
    phrases: tuple[PredictedPhrase, ...]
