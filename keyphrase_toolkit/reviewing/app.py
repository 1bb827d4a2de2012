"""The page's routes. They are for the page alone, and no part of the public API."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from fastapi import Body, Depends, FastAPI, Query, Request, Response
from fastapi.staticfiles import StaticFiles
from starlette.middleware.base import RequestResponseEndpoint
from starlette.middleware.trustedhost import TrustedHostMiddleware

from keyphrase_toolkit.reviewing.labels import Phrase
from keyphrase_toolkit.reviewing.session import LONGEST_PHRASE, Review, Verdict
from keyphrase_toolkit.server.limits import BodyLimit
from keyphrase_toolkit.server.refusals import Refusal, explain_refusals

View = dict[str, Any]
Text = Annotated[str, Body()]

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def create_app(review: Review) -> FastAPI:
    app = FastAPI(openapi_url=None, dependencies=[Depends(_refuse_other_sites)])
    app.add_middleware(BodyLimit, max_bytes=100_000)
    # Another site's name that leads to this machine would pass for the same origin.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
    explain_refusals(app)
    lock = threading.Lock()

    @app.middleware("http")
    async def add_headers(request: Request, answer: RequestResponseEndpoint) -> Response:
        response = await answer(request)
        response.headers.update(_HEADERS)
        return response

    @contextmanager
    def turn() -> Iterator[None]:
        with lock:
            review.labels.refresh()
            yield

    @app.get("/view")
    def view(document: str | None = None) -> View:
        with turn():
            return review.view(document if review.has(document) else review.next_key())

    @app.post("/decide")
    def decide(
        document: Text,
        text: Text,
        term_id: Annotated[str | None, Body()] = None,
        verdict: Annotated[Verdict, Body()] = None,
    ) -> View:
        with turn():
            review.decide(document, Phrase(text, term_id), verdict)
            return review.view(document)

    @app.post("/finish")
    def finish(document: Text, skip: Annotated[bool, Body()]) -> View:
        with turn():
            review.finish(document, skip=skip)
            return review.view(review.next_key())

    @app.post("/undo")
    def undo() -> View:
        with turn():
            return review.view(review.undo())

    @app.post("/save")
    def save() -> View:
        with turn():
            return review.save()

    @app.get("/terms")
    def terms(typed: Annotated[str, Query(max_length=LONGEST_PHRASE)]) -> list[View]:
        with turn():
            matches = review.complete(typed)
        return [{"text": term.label, "term_id": term.id, "name": name} for term, name in matches]

    app.mount("/", StaticFiles(packages=[(__package__, "assets")], html=True))
    return app


async def _refuse_other_sites(request: Request) -> None:
    """A browser names the site that sends a write, and lets no other send JSON unasked."""
    origin, kind = request.headers.get("origin"), request.headers.get("content-type", "")
    is_foreign = origin not in (None, f"http://{request.headers['host']}")
    if is_foreign or (request.method != "GET" and not kind.startswith("application/json")):
        raise Refusal(403, "the request does not come from the review's page", "Use that page")
