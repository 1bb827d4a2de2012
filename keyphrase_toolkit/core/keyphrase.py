"""What an extractor is and what it gives, and any tool's predictions as evaluation sees them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, runtime_checkable

from keyphrase_toolkit.core.document import Document, Field


@dataclass(frozen=True, slots=True)
class Span:
    """Code points `start` up to `end` of a document's untouched `field`, "title" or "text".

    >>> Span("text", 4, 8).text_in(Document("The pump failed."))
    'pump'
    """

    field: Field
    start: int
    end: int

    def text_in(self, document: Document) -> str:
        return getattr(document, self.field)[self.start : self.end]


@dataclass(frozen=True, slots=True)
class Keyphrase:
    """A phrase with all its variants.

    Args:
        text, key: Its spelling, and the `phrase_key` that groups its variants across documents.
        score: From 0 to 1.
        present, spans: Whether the document has it, and where.
        source: What proposed it, such as "bank" or "tagger".
        term_id: Its id in the vocabulary, if it is a term of one.
        concept: Its dictionary form, the same in every document; see `phrase_concept`.
        acronym: Its short form, if the document or the bank's corpus defines one.

    >>> Keyphrase("heat pumps", "heat pump", 0.9, False, "memory").to_dict()["spans"]
    []
    """

    text: str
    key: str
    score: float
    present: bool
    source: str
    spans: tuple[Span, ...] = ()
    term_id: str | None = None
    concept: str = ""
    acronym: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "key": self.key,
            "concept": self.concept,
            "score": self.score,
            "present": self.present,
            "source": self.source,
            "spans": [{"field": s.field, "start": s.start, "end": s.end} for s in self.spans],
            **({} if self.term_id is None else {"term_id": self.term_id}),
            **({} if self.acronym is None else {"acronym": self.acronym}),
        }


@dataclass(frozen=True, slots=True)
class LabelledDocument:
    """A `document` and its `keyphrases`: present ones first, each kind best first.

    `language` is the code of the language in which its text was read.

    >>> phrase = Keyphrase("heating", "heat", 0.4, False, "memory")
    >>> result = LabelledDocument(Document("The boiler failed.", id="a"), (phrase,))
    >>> result.id, result.present, result.absent[0].text
    ('a', (), 'heating')
    """

    document: Document
    keyphrases: tuple[Keyphrase, ...]
    language: str = "en"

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
        """Return the output line."""
        phrases = [phrase.to_dict() for phrase in self.keyphrases]
        return {"id": self.id, "language": self.language, "keyphrases": phrases}


@runtime_checkable
class Extractor(Protocol):
    """What both tiers offer, and what any other extractor needs in order to stand in for them.

    >>> import keyphrase_toolkit as kptk
    >>> isinstance(kptk.UnsupervisedExtractor(preset="fast"), Extractor)
    True
    """

    def extract(self, document: str | Document) -> list[Keyphrase]:
        """Return the keyphrases of one document: present ones first, each kind best first."""

    def label(self, documents: Iterable[str | Document]) -> Iterator[LabelledDocument]:
        """Yield one result for each document, in order, reading only a batch ahead."""


class PredictedPhrase(NamedTuple):
    text: str
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Prediction:
    """Phrases come best first. With no id, it belongs to the document at the same position."""

    id: str | None
    phrases: tuple[PredictedPhrase, ...]
