"""Batches, and progress bars over long work."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from itertools import islice, repeat
from typing import Any, TypeVar

from keyphrase_toolkit.core.document import Document

T = TypeVar("T")

LABELLING_BATCH = 64
"""Documents that an extractor reads at once. A job can resume only between such batches."""


def progress_bar(task: str, unit: str, total: int, *, show: bool, done: int = 0) -> Any:
    """Return a bar on standard error, shown only on a terminal and after a second."""
    # Only a notebook needs the bar that chooses its own kind, which imports asyncio.
    tqdm = import_module("tqdm.auto" if "IPython" in sys.modules else "tqdm").tqdm
    hidden = None if show else True
    return tqdm(
        desc=task,
        unit=f" {unit}",
        total=total or None,
        initial=done,
        disable=hidden,
        delay=1,
        leave=False,
    )


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def document_batches(documents: Iterable[Document], size: int) -> Iterator[list[Document]]:
    """Yield batches of `size` documents, or fewer where they are long, to bound memory."""
    return (batch for _, batch in grouped_batches(zip(repeat(None), documents), size))


def grouped_batches(
    documents: Iterable[tuple[T, Document]], size: int
) -> Iterator[tuple[T, list[Document]]]:
    """Yield such batches for each group of documents, whenever one is full."""
    waiting: dict[T, list[Document]] = defaultdict(list)
    characters: Counter[T] = Counter()
    for group, document in documents:
        waiting[group].append(document)
        characters[group] += len(document.text) + len(document.title)
        if len(waiting[group]) == size or characters[group] > 4000 * size:
            del characters[group]
            yield group, waiting.pop(group)
    yield from waiting.items()


class Again:
    """An iterable that calls a generator function on each pass, with a length hint."""

    def __init__(self, items: Callable[[], Iterator[Any]], count: int = 0) -> None:
        self._items, self._count = items, count

    def __iter__(self) -> Iterator[Any]:
        return self._items()

    def __length_hint__(self) -> int:
        return max(self._count, 0)
