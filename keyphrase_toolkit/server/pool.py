"""Who labels what, and when.

With one worker, a thread of the server's own process labels, and a second process is started for
the first long document. With more, each is a process, and the first takes no long document. The
thread then only searches, and stands in while no process can.
"""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, TypeVar

from fastapi import Request

from keyphrase_toolkit.core.document import Document, as_documents
from keyphrase_toolkit.core.errors import KptkError, first_line
from keyphrase_toolkit.runtime.progress import LABELLING_BATCH
from keyphrase_toolkit.server import limits
from keyphrase_toolkit.server.batching import Batch, Line, Order, Pace, is_long, jobs_of
from keyphrase_toolkit.server.processes import Answers, ServiceProcess
from keyphrase_toolkit.server.refusals import Refusal
from keyphrase_toolkit.server.service import LOG, Job, Lines, Service

T = TypeVar("T")

_SECONDS_BETWEEN_LOOKS = 1.0
_SECONDS_BEFORE_RETRY = 30.0


@dataclass(eq=False)
class _Worker:
    answer: Callable[[list[Job]], Awaitable[Answers]]
    lines: tuple[Line, ...]
    """Those that it takes from, in order of preference."""
    state: Literal["starting", "ready", "failed"] = "starting"
    next_batch: asyncio.Future[Batch] | None = field(default=None, init=False)
    """While it is idle."""


class Pool:
    """All but its thread's work is done on the event loop, which is why nothing here has a lock."""

    def __init__(self, service: Service, workers: int = 1) -> None:
        self.service, self._count = service, workers
        self._short, self._long = Line(), Line()
        self._admitted = limits.Admission(limits.MAX_WAITING)
        self._admitted_long = limits.Admission(limits.MAX_WAITING_LONG)
        self._thread = ThreadPoolExecutor(1)
        self._own = _Worker(partial(self._in_thread, self._answer_here), (), "ready")
        self._processes: dict[_Worker, ServiceProcess] = {}
        for number in range(workers):
            process = ServiceProcess(service.opener(), max(workers, 2))
            self._processes[_Worker(process.answer, self._lines_of(number))] = process
        self._has_long = asyncio.Event()
        self._pace = Pace(workers)
        self._timer: asyncio.TimerHandle | None = None

    @property
    def waiting(self) -> int:
        return self._admitted.count + self._admitted_long.count

    @property
    def ready(self) -> int:
        """How many of the workers that were asked for are running."""
        return 1 if self._count == 1 else sum(w.state == "ready" for w in self._processes)

    @asynccontextmanager
    async def running(self, *_: object) -> AsyncIterator[None]:
        jobs = [self._work(self._own), *map(self._keep_running, self._processes), self._look()]
        tasks = list(map(asyncio.create_task, jobs))
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            self._thread.shutdown(wait=False, cancel_futures=True)

    async def label(self, request: Request, documents: Sequence[Document], **options: Any) -> Lines:
        """Return each document's output line, with `options` overruling the server's own."""
        if not documents:  # the options may still be wrong
            await self.run(request, partial(self.service.label, [], **options))
            return []
        documents = list(as_documents(documents))
        short = [row for row, d in enumerate(documents) if not is_long(d)]
        long = [row for row, d in enumerate(documents) if is_long(d)]

        def begin() -> asyncio.Future[Lines]:
            order = Order(documents, options, asyncio.get_running_loop().create_future())
            self._short.join(order, short)
            self._long.join(order, long)
            if long:
                self._has_long.set()
            self._hand_out()
            return order.answer

        return await (self._admitted_long if long else self._admitted).wait(request, begin)

    async def run(self, request: Request, job: Callable[[], T]) -> T:
        """Do other work in the service's thread, between two batches."""

        def with_todays_bank() -> T:
            self.service.follow_bank()
            return job()

        return await self._admitted.wait(request, partial(self._in_thread, with_todays_bank))

    def _lines_of(self, process: int) -> tuple[Line, ...]:
        if self._count == 1:
            return (self._long,)
        return (self._long, self._short) if process else (self._short,)

    def _in_thread(self, job: Callable[..., T], *arguments: Any) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._thread, job, *arguments)

    def _answer_here(self, jobs: list[Job]) -> Answers:
        self.service.follow_bank()
        return self.service.answer(jobs)

    def _hand_out(self) -> None:
        """Give each idle worker a batch, if there is one for it."""
        for worker in (*self._processes, self._own):
            if worker.next_batch and not worker.next_batch.done():
                batches = map(self._take, worker.lines or self._untended())
                if batch := next(filter(None, batches), None):
                    worker.next_batch.set_result(batch)

    def _untended(self) -> list[Line]:
        """A long document waits for a process that is starting, and a short one does not."""
        tending = {(line, worker.state) for worker in self._processes for line in worker.lines}
        short = [] if (self._short, "ready") in tending else [self._short]
        long = [] if {(self._long, "ready"), (self._long, "starting")} & tending else [self._long]
        return short + long

    def _take(self, line: Line) -> Batch:
        if line is self._long:
            return line.take(1, math.inf)
        if left := self._pace.seconds_to_gather(len(line)):
            self._timer = self._timer or asyncio.get_running_loop().call_later(left, self._gathered)
            return {}
        return line.take(LABELLING_BATCH, self._pace.characters)

    def _gathered(self) -> None:
        self._timer = None
        self._hand_out()

    async def _work(self, worker: _Worker) -> None:
        """Label batch after batch. It ends only by the error of a process that has died."""
        while True:
            worker.next_batch = asyncio.get_running_loop().create_future()
            self._hand_out()
            batch = await worker.next_batch
            jobs, start = jobs_of(batch), time.monotonic()
            answering = None
            try:
                answers = await (answering := worker.answer(jobs))
            except Exception:
                self._put_back(batch, were_sent=answering is not None)
                raise
            self._pace.note(jobs, time.monotonic() - start, self._admitted.count)
            for (order, rows), answer in zip(batch.items(), answers, strict=True):
                order.fill(rows, answer)

    def _put_back(self, batch: Batch, *, were_sent: bool) -> None:
        for order, rows in batch.items():
            if were_sent and order.lost.intersection(rows):  # they may be what kills a worker
                cause = "two workers died over this request, perhaps for lack of memory"
                order.fill(rows, Refusal(503, cause, "Send less at a time"))
            order.lost.update(rows if were_sent else ())
            (self._long if is_long(order.documents[rows[0]]) else self._short).join(order, rows)

    async def _keep_running(self, worker: _Worker) -> None:
        process = self._processes[worker]
        if self._count == 1:
            await self._has_long.wait()
        while True:
            try:
                await process.start()
                worker.state = "ready"
                await self._work(worker)
            except Exception as error:
                reason = error.cause if isinstance(error, KptkError) else first_line(error)
                had_started = worker.state == "ready"
            finally:
                process.stop()
            if had_started:
                LOG.warning("warning: a worker died, and another is started.")
            else:
                LOG.warning("warning: a worker cannot start: %s. It is tried again later.", reason)
                worker.state = "failed"
                self._hand_out()
                await asyncio.sleep(_SECONDS_BEFORE_RETRY)
            worker.state = "starting"
            self._hand_out()

    async def _look(self) -> None:
        """Give idle workers an empty batch, so that they too notice a changed bank, or a death."""
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            for worker in (*self._processes, self._own):
                if worker.next_batch and not worker.next_batch.done():
                    worker.next_batch.set_result({})
