"""The documents that wait to be labelled, and which of them make the next batch."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.runtime.progress import LABELLING_BATCH
from keyphrase_toolkit.server.service import Job, Lines

LONG_DOCUMENT = 20_000
"""One of more characters waits in a line of its own."""

# A batch is sized to take this long at the last one's rate, since a newcomer waits for its end.
_BATCH_SECONDS, _FEWEST_CHARACTERS = 0.25, LONG_DOCUMENT
_MOST_SECONDS_GATHERING = 0.01


def length_of(document: Document) -> int:
    return len(document.title) + len(document.text)


def is_long(document: Document) -> bool:
    return length_of(document) > LONG_DOCUMENT


@dataclass(eq=False)
class Order:
    """One request. Its documents may be labelled in several batches, and by several workers."""

    documents: Sequence[Document]
    options: dict[str, Any]
    answer: asyncio.Future[Lines]
    lines: dict[int, dict[str, Any]] = field(default_factory=dict)
    lost: set[int] = field(default_factory=set)
    """The rows that a worker had when it died."""

    def fill(self, rows: Sequence[int], result: Lines | Exception) -> None:
        if self.answer.done():  # its client has left, or another part has failed
            return
        if isinstance(result, Exception):
            self.answer.set_exception(result)
            return
        self.lines.update(zip(rows, result, strict=True))
        if len(self.lines) == len(self.documents):
            self.answer.set_result([self.lines[row] for row in range(len(self.documents))])


Batch = dict[Order, list[int]]
"""The rows of each order's documents that are labelled now."""


def jobs_of(batch: Batch) -> list[Job]:
    return [Job([o.documents[row] for row in rows], o.options) for o, rows in batch.items()]


class Line:
    """Orders take turns, a document each, so a large one delays a small one by only one batch."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[Order, deque[int]]] = deque()

    def __len__(self) -> int:
        return len(self._waiting)

    def join(self, order: Order, rows: Sequence[int]) -> None:
        if rows:
            self._waiting.append((order, deque(rows)))

    def take(self, documents: int, characters: float) -> Batch:
        """Return at most so many documents, and no more once they have so many characters.

        One that a worker died over goes alone, so that it cannot take others with it again.
        """
        batch: Batch = {}
        while self._waiting and documents > 0 and characters > 0:
            order, rows = self._waiting.popleft()
            if order.answer.done():
                continue
            if batch and rows[0] in order.lost:
                self._waiting.appendleft((order, rows))
                break
            batch.setdefault(order, []).append(row := rows.popleft())
            documents, characters = documents - 1, characters - length_of(order.documents[row])
            if rows:
                self._waiting.append((order, rows))
            if row in order.lost:
                break
        return batch


class Pace:
    """The size of the next batch of short documents, and the wait for it, by the last one."""

    def __init__(self, workers: int) -> None:
        self.characters: float = _FEWEST_CHARACTERS
        self._workers, self._share, self._gathering_until = workers, 0, 0.0

    def note(self, jobs: Sequence[Job], seconds: float, clients: int) -> None:
        documents = [document for job in jobs for document in job.documents]
        if documents and not is_long(documents[0]):
            rate = sum(map(length_of, documents)) / max(seconds, 1e-3)
            self.characters = max(rate * _BATCH_SECONDS, _FEWEST_CHARACTERS)
            self._share = min(math.ceil(clients / self._workers), LABELLING_BATCH)
            self._gathering_until = time.monotonic() + min(seconds, _MOST_SECONDS_GATHERING)

    def seconds_to_gather(self, waiting: int) -> float:
        """Return how long to wait for more orders.

        Clients that were just answered often ask again at once. Starting without them would split
        them into small batches for good, so they are given a moment.
        """
        return max(self._gathering_until - time.monotonic(), 0) if 0 < waiting < self._share else 0
