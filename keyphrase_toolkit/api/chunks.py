"""Labelling in chunks whose results depend on nothing before them.

So any worker can take any chunk, and a stopped job can go on from any.
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import chain, groupby, islice
from operator import length_hint
from os import PathLike
from pathlib import Path
from typing import Any

from keyphrase_toolkit.api.extractors import (
    make_extractor,
    needs_bank,
    with_learned_bank,
    with_open_bank,
)
from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import SettingError, spelled
from keyphrase_toolkit.core.keyphrase import Keyphrase, LabelledDocument, Span
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.ranking.extractor import PipelineExtractor
from keyphrase_toolkit.runtime.cluster import LOCAL
from keyphrase_toolkit.runtime.garbage import collector_paused
from keyphrase_toolkit.runtime.progress import LABELLING_BATCH, document_batches, progress_bar
from keyphrase_toolkit.runtime.workers import Workers
from keyphrase_toolkit.storage.scratch import Scratch
from keyphrase_toolkit.text.concepts import phrase_concept
from keyphrase_toolkit.text.kept import KeptAnalyses
from keyphrase_toolkit.text.language import LanguageChoice
from keyphrase_toolkit.text.languages.detection import LanguageCheck, misread

Packed = dict[str, Any]
"""A document's `language` and its `phrases`, as plain data."""
Chunks = Generator[list[Packed], None, None]
Labeller = Callable[[Iterable[Document | None], int], Chunks]
"""Takes documents, and the number of their first chunk.

None is a pause in the input: all the results so far are given before more is read.
"""

_DOUBLINGS = 2
_FIELDS_BEFORE_CONCEPT = 7


def start_labelling(
    options: Options, corpus: Iterable[str | Document], workers: Workers, *, progress: bool = True
) -> Labeller:
    """Get ready to label. With neither a model nor a bank, this learns a bank from the corpus."""
    in_memory = needs_bank(options) or not isinstance(options.bank, str | PathLike | None)
    if workers.ray not in (None, LOCAL) and in_memory:
        raise SettingError(
            "on a Ray cluster the bank must be in a folder that every machine can read",
            f"Make one with `kptk bank build --ray ADDRESS`, and give it as {spelled('bank')}",
        )
    kept = KeptAnalyses()
    options = with_learned_bank(options, corpus, workers, progress=progress, kept=kept)
    if workers.in_this_process:
        extractor = make_extractor(options)
        extractor.kept = kept
        return partial(labelled_chunks, lambda: extractor, workers, progress=progress)
    scratch, workers = Scratch(), replace(workers, device=options.device)
    if in_memory:  # another process can only open a folder
        with_open_bank(options).bank.save(scratch.folder / "bank")
        options = replace(options, bank=scratch.folder / "bank")
    folders: dict[str, Any] = {
        n: Path(f).absolute() for n in ("bank", "model") if (f := getattr(options, n))
    }
    open_extractor = partial(make_extractor, replace(options, **folders))

    def label(documents: Iterable[Document | None], first: int) -> Chunks:
        with scratch:
            yield from labelled_chunks(open_extractor, workers, documents, first, progress=progress)

    return label


def labelled_chunks(
    open_extractor: Callable[[], PipelineExtractor],
    workers: Workers,
    documents: Iterable[Document | None],
    first: int = 0,
    *,
    progress: bool = True,
) -> Chunks:
    """Yield each chunk's phrases. An earlier run has done the `first` chunks."""
    languages, total = LanguageCheck(), length_hint(documents)
    unanswered = 0

    def chunks() -> Iterator[list[list[str]]]:
        nonlocal unanswered
        for is_pause, run in groupby(documents, lambda document: document is None):
            for chunk in () if is_pause else _cut(filter(None, run), first):
                unanswered += len(chunk)
                yield chunk
            while is_pause and unanswered:  # workers read some chunks ahead of their results
                yield []

    with progress_bar("Labelling", "documents", total, show=progress) as bar:
        for result in workers.map(partial(_start, open_extractor), chunks()):
            unanswered -= len(result["documents"])
            languages.add(len(result["documents"]), result["misread"])
            bar.update(len(result["documents"]))
            yield result["documents"]
    languages.warn()


def unpack(document: Document, packed: Packed) -> LabelledDocument:
    phrases = tuple(
        Keyphrase(text, key, score, present, source, tuple([Span(*span) for span in spans]), *rest)
        for text, key, score, present, source, spans, *rest in packed["phrases"]
    )
    return LabelledDocument(document, phrases, packed["language"])


def upgraded(chunks: Iterable[list[Any]], options: Options) -> Iterator[list[Packed]]:
    """Give a language, and concepts, to the bare lists of phrases that earlier releases packed."""

    @cache
    def language() -> str:  # it may be a bank's or a model's
        if needs_bank(options):
            return LanguageChoice.of(options.language).first
        return make_extractor(replace(options, device="cpu")).language.code

    def packed(phrases: list[list[Any]]) -> Packed:
        for phrase in phrases:
            if len(phrase) == _FIELDS_BEFORE_CONCEPT:
                phrase.append(phrase_concept(phrase[0], language()))
        return {"language": language(), "phrases": phrases}

    return ([packed(d) if isinstance(d, list) else d for d in chunk] for chunk in chunks)


def _pack(phrases: Iterable[Keyphrase]) -> list[list[Any]]:
    return [
        [
            p.text,
            p.key,
            p.score,
            p.present,
            p.source,
            _extents(p.spans),
            p.term_id,
            p.concept,
            p.acronym,
        ]
        for p in phrases
    ]


def _extents(spans: Iterable[Span]) -> list[tuple[str, int, int]]:
    return [(span.field, span.start, span.end) for span in spans]


def _cut(documents: Iterable[Document], first: int) -> Iterator[list[list[str]]]:
    batches = document_batches(documents, LABELLING_BATCH)
    for number, opening in enumerate(batches, start=first):
        # Small at first, so that a short job has something to share out and to resume.
        others = islice(batches, 2 ** min(number, _DOUBLINGS) - 1)
        yield [[str(d.id), d.title, d.text, d.language] for d in chain(opening, *others)]


def _start(open_extractor: Callable[[], PipelineExtractor]) -> Callable[[Any], dict[str, Any]]:
    extractor = open_extractor()

    @collector_paused()
    def label(chunk: list[list[str]]) -> dict[str, Any]:
        documents = [Document(text, title=t, id=id, language=code) for id, t, text, code in chunk]
        # A vector's last digits depend on the batch that it was made in.
        extractor.forget_phrases()
        batches = map(extractor.label_batch, document_batches(documents, LABELLING_BATCH))
        results = chain.from_iterable(batches)
        return {
            "documents": [
                {"language": r.language, "phrases": _pack(r.keyphrases)} for r in results
            ],
            "misread": list(map(list, misread(documents, map(extractor.reading, documents)))),
        }

    return label
