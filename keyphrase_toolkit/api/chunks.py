"""Labelling in chunks whose results depend on nothing before them.

So any worker can take any chunk, and a stopped job can go on from any.
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from operator import length_hint
from typing import Any

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.keyphrase import Keyphrase, Span
from keyphrase_toolkit.ranking.extractor import BatchExtractor, label_afresh, language_of
from keyphrase_toolkit.runtime.garbage import collector_paused
from keyphrase_toolkit.runtime.progress import LABELLING_BATCH, document_batches, progress_bar
from keyphrase_toolkit.runtime.workers import Workers
from keyphrase_toolkit.text.languages import language_for
from keyphrase_toolkit.text.languages.detection import LanguageCheck, in_other_languages

Packed = list[list[Any]]
"""A document's phrases as plain data."""
Chunks = Generator[list[Packed], None, None]

_DOUBLINGS = 2


def labelled_chunks(
    open_extractor: Callable[[], BatchExtractor],
    workers: Workers,
    documents: Iterable[Document],
    first: int = 0,
    *,
    progress: bool = True,
) -> Chunks:
    """`first` is the number of chunks that an earlier run has done."""
    census, total = None, length_hint(documents)
    with progress_bar("Labelling", "documents", total, show=progress) as bar:
        for result in workers.map(partial(_start, open_extractor), _cut(documents, first)):
            census = census or LanguageCheck(language_for(result["language"]))
            census.add(len(result["phrases"]), result["strangers"])
            bar.update(len(result["phrases"]))
            yield result["phrases"]
    if census:
        census.warn()


def unpack(packed: Packed) -> tuple[Keyphrase, ...]:
    return tuple(
        Keyphrase(text, key, score, present, source, tuple([Span(*own) for own in spans]), term)
        for text, key, score, present, source, spans, term in packed
    )


def _pack(phrases: Iterable[Keyphrase]) -> Packed:
    return [
        [p.text, p.key, p.score, p.present, p.source, _extents(p.spans), p.term_id] for p in phrases
    ]


def _extents(spans: Iterable[Span]) -> list[tuple[str, int, int]]:
    return [(span.field, span.start, span.end) for span in spans]


def _cut(documents: Iterable[Document], first: int) -> Iterator[list[list[str]]]:
    batches = document_batches(documents, LABELLING_BATCH)
    for number, opening in enumerate(batches, start=first):
        # Small at first, so that a short job has something to share out and to resume.
        others = islice(batches, 2 ** min(number, _DOUBLINGS) - 1)
        yield [[own.id, own.title, own.text] for own in chain(opening, *others)]


def _start(open_extractor: Callable[[], BatchExtractor]) -> Callable[[Any], dict[str, Any]]:
    extractor = open_extractor()
    language = language_of(extractor).code

    @collector_paused()
    def label(chunk: list[list[str]]) -> dict[str, Any]:
        documents = [Document(text, title=title, id=id) for id, title, text in chunk]
        return {
            "phrases": [_pack(own.keyphrases) for own in label_afresh(extractor, documents)],
            "language": language,
            "strangers": in_other_languages(documents, language),
        }

    return label
