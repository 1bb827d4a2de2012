"""What both tiers' extractors share: reading documents a batch at a time."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from operator import length_hint

from keyphrase_toolkit.core.document import Document, as_document, as_documents
from keyphrase_toolkit.core.keyphrase import Keyphrase, LabelledDocument
from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.runtime.progress import LABELLING_BATCH, document_batches, progress_bar
from keyphrase_toolkit.text.languages import Language
from keyphrase_toolkit.text.languages.detection import LanguageCheck


class BatchExtractor(ABC):
    _language: Language
    _embedder: Embedder | None = None

    def extract(self, document: str | Document) -> list[Keyphrase]:
        """The keyphrases of one document: present ones first, each kind best first."""
        [result] = self.label([as_document(document)], progress=False)
        return list(result.keyphrases)

    def label(
        self, documents: Iterable[str | Document], *, progress: bool = True
    ) -> Iterator[LabelledDocument]:
        """One result for each document, in order, reading only a batch ahead."""
        census = LanguageCheck(self._language)
        with progress_bar("Labelling", "documents", length_hint(documents), show=progress) as bar:
            for batch in document_batches(as_documents(documents), LABELLING_BATCH):
                census.count(batch)
                yield from self._label_batch(batch)
                bar.update(len(batch))
        census.warn()

    @abstractmethod
    def _label_batch(self, documents: list[Document]) -> Iterable[LabelledDocument]: ...


def language_of(extractor: BatchExtractor) -> Language:
    return extractor._language


def label_afresh(
    extractor: BatchExtractor, documents: list[Document]
) -> Iterator[LabelledDocument]:
    """With an empty cache, since a vector's last digits depend on the batch that it was made in."""
    if extractor._embedder:
        extractor._embedder.forget_phrases()
    for batch in document_batches(documents, LABELLING_BATCH):
        yield from extractor._label_batch(batch)
