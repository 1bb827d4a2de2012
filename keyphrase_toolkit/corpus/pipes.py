"""Reading that can tell when its source has paused. Threads do it, as Windows selects no pipe."""

import io
import os
from collections.abc import Iterable
from contextvars import copy_context
from functools import partial
from queue import Queue
from threading import Thread
from typing import Any, Generic, TypeVar

T = TypeVar("T")

_BLOCK = 1 << 16
_BLOCKS_AHEAD = 128


class ReadAhead(Generic[T]):
    """Takes items from an iterable in a thread of its own, at most `most` ahead."""

    def __init__(self, items: Iterable[T], most: int) -> None:
        self._queue: Queue[T | Exception | None] = Queue(most)
        self._has_ended = False
        Thread(target=copy_context().run, args=(self._fill, items), daemon=True).start()

    @property
    def is_empty(self) -> bool:
        return self._queue.empty()

    def take(self, seconds: float | None = None) -> T | None:
        """Return the next item, or None at the end. If none comes in time, raise `queue.Empty`."""
        item = None if self._has_ended else self._queue.get(timeout=seconds)
        self._has_ended = item is None or isinstance(item, Exception)
        if isinstance(item, Exception):
            raise item
        return item

    def _fill(self, items: Iterable[T]) -> None:
        try:
            for item in items:
                self._queue.put(item)
        except Exception as error:
            self._queue.put(error)
        else:
            self._queue.put(None)


class Pipe(io.RawIOBase):
    """A pipe or a terminal, whose start can be looked at before it is read."""

    def __init__(self, descriptor: int) -> None:
        blocks = iter(partial(os.read, descriptor, _BLOCK), b"")
        self._blocks, self._is_waiting = ReadAhead(blocks, _BLOCKS_AHEAD), False
        self.unread = bytearray()

    @property
    def is_dry(self) -> bool:
        """Whether its reader has had all that has come, and waits for more."""
        return self._is_waiting and self._blocks.is_empty

    def look_further(self, seconds: float | None = None) -> bool:
        """Add a block to `unread`, as `ReadAhead.take` gives it. Return False at the end."""
        self._is_waiting = self._blocks.is_empty
        block = self._blocks.take(seconds)
        self._is_waiting = False
        self.unread += block or b""
        return block is not None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self.unread:
            self.look_further()
        size = min(len(buffer), len(self.unread))
        buffer[:size] = self.unread[:size]
        del self.unread[:size]
        return size
