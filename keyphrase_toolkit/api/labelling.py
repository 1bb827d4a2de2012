"""Labelling in one call, from one text to a whole corpus."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, tee
from operator import length_hint
from typing import Any

from keyphrase_toolkit.api.chunks import start_labelling, unpack
from keyphrase_toolkit.api.extractors import make_extractor, needs_bank
from keyphrase_toolkit.core.document import Document, as_documents
from keyphrase_toolkit.core.keyphrase import Keyphrase, LabelledDocument
from keyphrase_toolkit.core.options import takes_options
from keyphrase_toolkit.corpus.reading import read_corpus
from keyphrase_toolkit.corpus.vocabulary import read_options
from keyphrase_toolkit.runtime.progress import Again
from keyphrase_toolkit.runtime.workers import Workers


@takes_options
def extract(document: str | Document, **options: Any) -> list[Keyphrase]:
    """Return the keyphrases of one text: present ones first, each kind best first.

    Args:
        document: A string or a `Document`.
        **options: The options of `kptk extract`, such as `preset`, `top_k`, `bank` and `model`.
            With no bank and no model there are no absent phrases.

    >>> extract("Tidal turbines turn in the estuary.", preset="fast", top_k=1)[0].text
    'Tidal turbines'
    """
    return make_extractor(read_options(**options)).extract(document)


@takes_options
def label(
    documents: Iterable[str | Document | Mapping[str, Any]],
    *,
    workers: int | None = None,
    ray: str | None = None,
    progress: bool = True,
    **options: Any,
) -> Iterator[LabelledDocument]:
    """Label a corpus as `kptk extract` does: with no bank or model, learn a bank from it first.

    Args:
        documents: Strings, `Document`s, or dictionaries with the usual columns.
        workers: Processes to share the work; the result is the same.
        ray: The address of a Ray cluster to work on, or "local".
        progress: Whether to show a bar on a terminal.
        **options: As for `extract`.

    >>> records = [{"id": "a", "abstract": "We installed a heat pump."}]
    >>> [(result.id, result.present[0].text) for result in label(records, preset="fast")]
    [('a', 'heat pump')]
    """
    chosen, count = read_options(**options), length_hint(documents)
    corpus = _as_documents(documents, keep=needs_bank(chosen))
    labeller = start_labelling(chosen, corpus, Workers(workers, ray), progress=progress)
    sent, kept = tee(as_documents(corpus))
    results = chain.from_iterable(labeller(Again(lambda: sent, count), 0))
    return (unpack(document, packed) for packed, document in zip(results, kept, strict=True))


def _as_documents(items: Iterable[Any], *, keep: bool) -> Iterable[str | Document]:
    """Read dictionaries as records. With `keep`, an iterator's items can be read twice."""
    if not isinstance(items, Iterable) or isinstance(items, str):
        return items  # `as_documents` says what is wrong
    if not isinstance(items, Iterator):
        is_list = isinstance(items, list | tuple)
        return (
            read_corpus(items) if is_list and any(isinstance(i, Mapping) for i in items) else items
        )
    if keep:
        return read_corpus(items)
    return (
        next(iter(read_corpus([{"id": str(position), **item}])))
        if isinstance(item, Mapping)
        else item
        for position, item in enumerate(items, start=1)
    )
