"""A `Service` in another process, which a server's own process hands batches to."""

import asyncio
import gc
import signal
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from keyphrase_toolkit.core.errors import WorkerError
from keyphrase_toolkit.runtime.workers import Worker, process_chunk, process_pool
from keyphrase_toolkit.server.service import LOG, Job, Lines, Service

Answers = list[Lines | Exception]


class ServiceProcess:
    def __init__(self, open_service: Callable[[], Service], sharing: int) -> None:
        """`sharing` processes share the cores."""
        self._worker, self._sharing = Worker(partial(_start, open_service)), sharing
        self._pool: Any = None

    async def start(self) -> None:
        self._pool = process_pool(self._worker, 1, self._sharing)
        # The first call writes the settings to a pipe, which waits for Python to start.
        await _result(await asyncio.to_thread(self._pool.submit, process_chunk, []))

    def answer(self, jobs: list[Job]) -> Awaitable[Answers]:
        """Send a batch. If the process is known to be dead, this fails at once."""
        return _result(self._pool.submit(process_chunk, jobs))

    def stop(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=True)
            self._pool = None


async def _result(call: Any) -> Answers:
    # loky fails over a call that was cancelled while it ran.
    waiting = asyncio.wrap_future(call)
    waiting.add_done_callback(lambda done: done.cancelled() or done.exception())
    report = await asyncio.shield(waiting)
    if "error" in report:
        raise WorkerError(*report["error"])
    return report["result"]


def _start(open_service: Callable[[], Service]) -> Callable[[list[Job]], Answers]:
    # A service manager signals all processes at once, and the open requests are still to finish.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    LOG.disabled = True  # the server's own process tells of the bank
    service = open_service()
    gc.freeze()  # loky collects every second, and would walk all that is loaded

    def answer(jobs: list[Job]) -> Answers:
        if service.follow_bank():
            gc.unfreeze()
            gc.collect()
            gc.freeze()
        return service.answer(jobs)

    return answer
