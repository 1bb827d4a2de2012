import asyncio
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest
import uvicorn
from fastapi import FastAPI, Request

from keyphrase_toolkit.server.limits import Admission
from keyphrase_toolkit.server.listening import listen, url_of


@pytest.mark.parametrize("size", [10, 100_000])
def test_a_request_of_any_size_is_dropped_once_its_client_has_left(size):
    app, admitted, thread, done = FastAPI(), Admission(2), ThreadPoolExecutor(1), []
    started, release, paused, sent = (threading.Event() for _ in range(4))

    def work(body):
        done.append(body.strip())
        started.set()
        release.wait(60)

    @app.post("/")
    async def post(request: Request):
        if "expect" in request.headers:
            # The loop stands still while the body is sent, so that all of it comes in one piece.
            asyncio.get_running_loop().call_soon(lambda: (paused.set(), sent.wait(60)))
        body = await request.body()
        await admitted.wait(request, lambda: asyncio.wrap_future(thread.submit(work, body)))

    @app.get("/")
    async def waiting():
        return admitted.count

    server = uvicorn.Server(uvicorn.Config(app, log_config=None))
    with listen("127.0.0.1", 0) as listener, ThreadPoolExecutor() as pool, ExitStack() as stack:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
        pool.submit(server.run, [listener])
        stack.callback(setattr, server, "should_exit", True)
        stack.callback(release.set)
        client = stack.enter_context(
            httpx.Client(base_url=url_of(listener), timeout=60, trust_env=False)
        )
        first = pool.submit(client.post, "/", content=b"first")
        assert started.wait(60)
        with socket.create_connection(listener.getsockname(), 60) as leaving:
            head = f"POST / HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\nContent-Length: {size}"
            leaving.sendall(f"{head}\r\n\r\n".encode())
            assert leaving.recv(1000).startswith(b"HTTP/1.1 100")
            assert paused.wait(60)
            leaving.sendall(b"left".ljust(size))
            sent.set()
            assert any(client.get("/").json() == 2 for _ in range(1000))
        assert any(client.get("/").json() == 1 or time.sleep(0.02) for _ in range(3000))
        release.set()
        assert first.result().is_success
        assert client.post("/", content=b"last").is_success
    assert done == [b"first", b"last"]
