"""What both tiers look like from outside."""

from collections.abc import Iterable, Iterator
from typing import Protocol, runtime_checkable

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.keyphrase import Keyphrase, LabelledDocument


@runtime_checkable
class Extractor(Protocol):
    def extract(self, document: str | Document) -> list[Keyphrase]:
        """The keyphrases of one document: present ones first, each kind best first."""

    def label(self, documents: Iterable[str | Document]) -> Iterator[LabelledDocument]:
        """One result for each document, in order, reading only a batch ahead."""
