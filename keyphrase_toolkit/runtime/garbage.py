"""Keeping Python's cycle collector out of work that makes many small objects and no cycles."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the collector for one batch, where it would take an eighth of the time."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


@contextmanager
def collector_slowed() -> Iterator[None]:
    """For a whole command: collect seldom, and not at all when the process ends.

    Importing libraries and loading word lists make a million objects that all stay.
    """
    thresholds = gc.get_threshold()
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
