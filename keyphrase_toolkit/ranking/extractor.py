"""The extractor of both tiers: it runs a pair of pipelines, a batch of documents at a time."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from operator import length_hint
from typing import Any, Self

from keyphrase_toolkit.core.document import Document, as_document, as_documents
from keyphrase_toolkit.core.keyphrase import Keyphrase, LabelledDocument
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.ranking.pipeline import Pipelines
from keyphrase_toolkit.ranking.steering.reranking import steered_phrases
from keyphrase_toolkit.ranking.steering.terms import index_of
from keyphrase_toolkit.runtime.garbage import collector_paused
from keyphrase_toolkit.runtime.progress import LABELLING_BATCH, document_batches, progress_bar
from keyphrase_toolkit.text.languages import Language
from keyphrase_toolkit.text.languages.detection import LanguageCheck


class PipelineExtractor:
    """`parts` are what the pipelines' sources and features read, such as a bank or a model."""

    def __init__(
        self,
        options: Options,
        preset: str,
        pipelines: Pipelines,
        language: Language,
        embedder: Embedder,
        *parts: object,
    ) -> None:
        self.options, self.preset, self.pipelines = options, preset, pipelines
        self.language, self.embedder, self.parts = language, embedder, parts
        options.check_vocabulary()
        if options.vocabulary:
            index_of(options.vocabulary, language)  # so that a fault in it shows now

    def extract(self, document: str | Document) -> list[Keyphrase]:
        """Return the keyphrases of one document: present ones first, each kind best first."""
        [result] = self.label([as_document(document)], progress=False)
        return list(result.keyphrases)

    def label(
        self, documents: Iterable[str | Document], *, progress: bool = True
    ) -> Iterator[LabelledDocument]:
        """Yield one result for each document, in order, reading only a batch ahead."""
        languages = LanguageCheck(self.language)
        with progress_bar("Labelling", "documents", length_hint(documents), show=progress) as bar:
            for batch in document_batches(as_documents(documents), LABELLING_BATCH):
                languages.count(batch)
                yield from self.label_batch(batch)
                bar.update(len(batch))
        languages.warn()

    @collector_paused()
    def label_batch(self, documents: Sequence[Document]) -> list[LabelledDocument]:
        options = self.options
        if options.steers:
            lists = steered_phrases(documents, self.batch, self.pipelines, options)
        else:
            lists = self.pipelines.phrases(self.batch(documents), options.top_k, options.absent_k)
        return [
            LabelledDocument(document, tuple(p for p in phrases if p.score >= options.min_score))
            for document, phrases in zip(documents, lists, strict=True)
        ]

    def batch(self, documents: Sequence[Document]) -> Batch:
        return Batch(documents, self.language, self.embedder, self.options, self.parts)

    def changed(self, **options: Any) -> Self:
        """Return an extractor that shares all that is loaded, with other `per_request` options."""
        other = copy(self)
        other.options = Options.of(**self.options.given() | options)
        other.options.check_vocabulary()
        return other
