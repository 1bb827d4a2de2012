import threading
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import uvicorn

from keyphrase_toolkit.server.app import create_app
from keyphrase_toolkit.server.listening import listen, url_of
from keyphrase_toolkit.server.service import Service


@contextmanager
def _serving(service, annif=None):
    server = uvicorn.Server(uvicorn.Config(create_app(service, 200_000, annif), log_config=None))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        with httpx.Client(base_url=url_of(listener), timeout=60, trust_env=False) as client:
            yield client
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="session")
def serving():
    return _serving


@pytest.fixture
def serve():
    """Starts a real server on loopback for a `Service`, and gives a client of it."""
    with ExitStack() as stack:
        yield lambda *served: stack.enter_context(_serving(*served))


@pytest.fixture(scope="module")
def client(bank_folder):
    with _serving(Service(bank_folder, None)) as client:
        yield client
