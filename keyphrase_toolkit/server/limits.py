"""How much a server takes on: the size of a body, and the requests that wait."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from fastapi import Request
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from keyphrase_toolkit.server.refusals import Refusal

T = TypeVar("T")

MAX_WAITING = 64


class BodyLimit:
    """Refuses a body that is too large. It counts the bytes, since a chunked one has no length."""

    def __init__(self, app: ASGIApp, max_bytes: int) -> None:
        self._app, self._max_bytes = app, max_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            self._check(int(Headers(scope=scope).get("content-length", 0)))
            message = await receive()
            received += len(message.get("body", b""))
            self._check(received)
            return message

        await self._app(scope, receive_within_limit if scope["type"] == "http" else receive, send)

    def _check(self, size: int) -> None:
        if size > self._max_bytes:
            raise Refusal(
                413,
                f"the request is larger than the limit of {self._max_bytes:,} bytes",
                "Send less at a time, or raise the limit with `kptk serve --max-bytes N`",
            )


class Line:
    """Does one job at a time, in a thread, which leaves the event loop free to answer health.

    A model already uses every core, so a second job beside it would only add memory.
    """

    def __init__(self) -> None:
        self.length = 0
        self._turn = asyncio.Lock()

    async def run(self, request: Request, job: Callable[[], T]) -> T:
        if self.length >= MAX_WAITING:
            cause = f"{self.length} requests are already waiting"
            raise Refusal(429, cause, "Try again shortly", {"Retry-After": "1"})
        self.length += 1
        try:
            async with self._turn:
                # Otherwise clients that time out and try again would keep the line full.
                if await request.is_disconnected():
                    raise Refusal(408, "the client has stopped waiting", "Allow a longer time")
                return await run_in_threadpool(job)
        finally:
            self.length -= 1
