"""The input of every extractor."""

import hashlib
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import StrEnum
from typing import Literal

from keyphrase_toolkit.core.errors import CorpusError, KptkWarning, SettingError

Field = Literal["title", "text"]
FIELDS: tuple[Field, ...] = ("title", "text")

MAX_CHARACTERS = 5_000_000
USED_UP = "the iterator gave no document. If it was read before, it is used up: pass a list."

_SURROGATE = re.compile("[\ud800-\udfff]")


class Genre(StrEnum):
    """The kinds of text that are mined differently."""

    ARTICLE = "article"
    """Edited prose: papers, news, law, manuals. Its candidates are noun phrases."""
    POST = "post"
    """A question or a message. A complaint is a candidate, but a weak one."""
    TICKET = "ticket"
    """A request for help, in which a complaint counts as much as a noun phrase."""
    REVIEW = "review"
    """An opinion of a product or a service. It is mined as a ticket is."""
    TRANSCRIPT = "transcript"
    """Speech. It is mined as a ticket is, less its speakers' labels and its time stamps."""


GENRES = tuple(genre.value for genre in Genre)


class InventedId(str):
    """The id of a document that came with none. Another run may give it to another document."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Document:
    """A text, a title or both.

    Args:
        text, title: Strings, which are never changed, so that offsets into them hold.
        id: Its name in the output; by default its position, counted from 1.
        keyphrases: Its known keyphrases. With none, it is unlabelled.
        rejected: Phrases that are known not to be its keyphrases.
        partial: Whether a phrase in neither list is unknown, and not wrong.
        language: Its language's code or name, if that is known, such as "fr", "fre" or "French".

    >>> Document("The pump failed.", title="Heat pumps", keyphrases=["heat pump"]).keyphrases
    ('heat pump',)
    """

    text: str = ""
    _: KW_ONLY
    title: str = ""
    id: str = ""
    keyphrases: tuple[str, ...] = ()
    rejected: tuple[str, ...] = field(default=(), repr=False)
    partial: bool = field(default=False, repr=False)
    language: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        for name in (*FIELDS, "id", "language"):
            value = getattr(self, name)
            if not isinstance(value, str):
                raise CorpusError(
                    f"a document's {name} is {type(value).__name__}, not a string",
                    'Pass a string, or "" for none',
                )
            # Half of a UTF-16 pair cannot be stored or printed. One for one keeps the offsets.
            if not value.isascii() and _SURROGATE.search(value):
                object.__setattr__(self, name, _SURROGATE.sub("\ufffd", value))
        for name, noun in (("keyphrases", "keyphrases"), ("rejected", "rejected phrases")):
            if isinstance(given := getattr(self, name), str):
                raise CorpusError(f"a document's {noun} are one string", "Pass a list of strings")
            phrases = (_SURROGATE.sub("\ufffd", p) if isinstance(p, str) else p for p in given)
            object.__setattr__(self, name, tuple(phrases))
        length = len(self.title) + len(self.text)
        if length > MAX_CHARACTERS:
            raise CorpusError(
                f"a document has {length:,} characters, and the limit is {MAX_CHARACTERS:,}",
                "Split it into chapters or sections",
            )


def fingerprint(document: Document) -> int:
    """64 bits that are equal for documents with the same content, whatever their spacing or id."""
    return stable_hash("\n".join(_single_spaced(getattr(document, field)) for field in FIELDS))


def _single_spaced(text: str) -> str:
    # Of all white space, only the plain space is printable.
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())


def stable_hash(text: str) -> int:
    """Return a hash that is the same in every process, so that it can be stored."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little")


def as_documents(items: Iterable[str | Document]) -> Iterator[Document]:
    """Yield strings or Documents as Documents. One with no id gets its position, from 1."""
    if isinstance(items, str | Document):
        raise CorpusError(
            "expected several documents but got one string or Document",
            "Put it in a list, or open a file with read_corpus(path)",
        )
    position = 0
    for position, item in enumerate(items, start=1):
        if isinstance(item, str):
            yield Document(item, id=InventedId(position))
        elif isinstance(item, Document):
            yield item if item.id else replace(item, id=InventedId(position))
        else:
            raise CorpusError(
                f"document {position} is {type(item).__name__}, not a string or a Document",
                "Pass strings or Documents; read_corpus() converts paths and dictionaries",
            )
    if not position and isinstance(items, Iterator):
        warnings.warn(USED_UP, KptkWarning, stacklevel=2)


def as_document(item: str | Document) -> Document:
    if not isinstance(item, str | Document):
        raise SettingError(
            f"expected one string or Document, but got a {type(item).__name__}",
            "Use label() for several documents",
        )
    return next(as_documents([item]))
