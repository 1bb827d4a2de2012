"""How much a server takes on: the size of a body, and the requests that wait."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from fastapi import Request
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from keyphrase_toolkit.server.refusals import Refusal

T = TypeVar("T")

MAX_WAITING = 512
MAX_WAITING_LONG = 64
"""Requests with a long document count apart, so that they never keep the others out."""

_SECONDS_BETWEEN_LOOKS = 0.1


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


class Admission:
    """Counts the requests of one kind that are being answered, and refuses one too many."""

    def __init__(self, most: int) -> None:
        self.count, self._most = 0, most

    async def wait(self, request: Request, begin: Callable[[], asyncio.Future[T]]) -> T:
        """Begin the work and return its result. If the client leaves, the work is cancelled."""
        if self.count >= self._most:
            cause = f"{self.count} requests are already waiting"
            raise Refusal(429, cause, "Try again shortly", {"Retry-After": "1"})
        answer = begin()
        self.count += 1
        try:
            while not (await asyncio.wait([answer], timeout=_SECONDS_BETWEEN_LOOKS))[0]:
                # Otherwise clients that time out and try again would keep the line full.
                if await request.is_disconnected():
                    raise Refusal(408, "the client has stopped waiting", "Allow a longer time")
            return answer.result()
        finally:
            self.count -= 1
            answer.cancel()
