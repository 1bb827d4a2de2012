"""The extractor of both tiers: it runs a pair of pipelines, a batch of documents at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from operator import length_hint
from typing import Any, Self

from keyphrase_toolkit.core.document import Document, as_document, as_documents
from keyphrase_toolkit.core.keyphrase import Keyphrase, LabelledDocument
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.ranking.pipeline import Pipelines
from keyphrase_toolkit.ranking.readers import (
    PipelinesFor,
    Reader,
    Readers,
    is_safe_unread,
    with_title,
)
from keyphrase_toolkit.ranking.steering.terms import index_of
from keyphrase_toolkit.runtime.garbage import collector_paused
from keyphrase_toolkit.runtime.progress import LABELLING_BATCH, document_batches, progress_bar
from keyphrase_toolkit.text.kept import KeptAnalyses
from keyphrase_toolkit.text.language import LanguageChoice, check_same_language
from keyphrase_toolkit.text.languages import Language
from keyphrase_toolkit.text.languages.detection import LanguageCheck, Reading, misread, reading_of


class PipelineExtractor:
    """Reads every document in `language`; with `readers`, each in its own.

    `parts` are what the pipelines' sources and features read, such as a bank or a model.
    `pipelines_for` may give other pipelines than those of the `readers`.
    """

    def __init__(
        self,
        options: Options,
        preset: str,
        pipelines: Pipelines,
        language: Language,
        embedder: Embedder,
        *parts: object,
        readers: Readers | None = None,
        pipelines_for: PipelinesFor | None = None,
    ) -> None:
        self.options, self.preset, self.pipelines = options, preset, pipelines
        self.language, self.embedder, self.parts = language, embedder, parts
        self.readers, self._pipelines_for = readers, pipelines_for
        self._others: dict[str, Reader] = {}
        self.kept = KeptAnalyses()
        """Those of documents that a bank was just learned from."""
        self.languages = self._choice()
        """Those in which a document may be read. `language` is the likeliest."""
        options.check_vocabulary()
        if options.vocabulary and self.languages.is_one:
            index_of(options.vocabulary, language)  # so that a fault in it shows now
        for code in readers.held() if readers else ():
            if code in self.languages:
                self._reader(code)

    def extract(self, document: str | Document) -> list[Keyphrase]:
        """Return the keyphrases of one document: present ones first, each kind best first."""
        [result] = self.label([as_document(document)], progress=False)
        return list(result.keyphrases)

    def label(
        self, documents: Iterable[str | Document], *, progress: bool = True
    ) -> Iterator[LabelledDocument]:
        """Yield one result for each document, in order, reading only a batch ahead."""
        languages = LanguageCheck()
        with progress_bar("Labelling", "documents", length_hint(documents), show=progress) as bar:
            for batch in document_batches(as_documents(documents), LABELLING_BATCH):
                languages.add(len(batch), misread(batch, map(self.reading, batch)))
                yield from self.label_batch(batch)
                bar.update(len(batch))
        languages.warn()

    @collector_paused()
    def label_batch(self, documents: Sequence[Document]) -> list[LabelledDocument]:
        options, readings = self.options, list(map(self.reading, documents))
        texts = {
            row: (reading.text, reading.without_other_title(document))
            for row, (document, reading) in enumerate(zip(documents, readings, strict=True))
        }
        lists = _by_language(texts, self._reader, options)
        titles = {
            row: (reading.title, Document(title=documents[row].title))
            for row, reading in enumerate(readings)
            if reading.title != reading.text
        }
        if titles and self.readers:
            pipeline = self.pipelines.present
            count = pipeline.count if options.top_k is None and not pipeline.deciding else None
            of_titles = _by_language(titles, self.readers.of_titles, replace(options, absent_k=0))
            for row, phrases in of_titles.items():
                lists[row] = with_title(lists[row], phrases, count or options.top_k)
        return [
            LabelledDocument(document, self._kept(lists[row], reading), reading.text)
            for row, (document, reading) in enumerate(zip(documents, readings, strict=True))
        ]

    def reading(self, document: Document) -> Reading:
        """Return the languages in which a document is read."""
        code = self.language.code
        reading = reading_of(document, self.languages, code)
        if not self.readers:
            return reading._replace(text=code, title=code)
        if self.options.vocabulary_only or self.options.subjects:  # a term may stand in any title
            return reading._replace(title=reading.text)
        return reading

    def batch(self, documents: Sequence[Document]) -> Batch:
        """Return the documents as a batch in `language`."""
        return self._reader(self.language.code).batch(documents, self.options)

    def forget_phrases(self) -> None:
        for embedder in (self.embedder, *(reader.embedder for reader in self._others.values())):
            embedder.forget_phrases()

    def changed(self, **options: Any) -> Self:
        """Return an extractor that shares all that is loaded, with other `per_request` options."""
        other = copy(self)
        other.options = Options.of(**self.options.given() | options)
        other.options.check_vocabulary()
        other.languages = other._choice()
        return other

    def _choice(self) -> LanguageChoice:
        if self.readers:
            return self.readers.choice(self.options.language)
        check_same_language(self.options.language, self.language.code, "the model")
        return LanguageChoice((self.language.code,))

    def _reader(self, code: str) -> Reader:
        if code == self.language.code or not self.readers:
            return Reader(self.language, self.pipelines, self.embedder, (*self.parts, self.kept))
        if code not in self._others:
            reader = self.readers.of_texts(code)
            pipelines = self._pipelines_for and self._pipelines_for(reader.language)
            self._others[code] = reader._replace(pipelines=pipelines or reader.pipelines)
        return self._others[code]._replace(parts=(*self._others[code].parts, self.kept))

    def _kept(self, phrases: Iterable[Keyphrase], reading: Reading) -> tuple[Keyphrase, ...]:
        if reading.seems != reading.text and not self.languages.is_one:
            phrases = filter(is_safe_unread, phrases)
        return tuple(phrase for phrase in phrases if phrase.score >= self.options.min_score)


def _by_language(
    documents: Mapping[int, tuple[str, Document]],
    reader_for: Callable[[str], Reader],
    options: Options,
) -> dict[int, list[Keyphrase]]:
    """Return the phrases of numbered documents, each of which comes with its language's code."""
    groups: dict[str, dict[int, Document]] = defaultdict(dict)
    for row, (code, document) in documents.items():
        groups[code][row] = document
    lists: dict[int, list[Keyphrase]] = {}
    for code, group in groups.items():
        found = reader_for(code).phrases(list(group.values()), options)
        lists.update(zip(group, found, strict=True))
    return lists
