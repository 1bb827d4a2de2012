"""The routes."""

from collections.abc import Awaitable, Callable
from functools import partial
from importlib.resources import files
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from fastapi.responses import JSONResponse

from keyphrase_toolkit import __version__
from keyphrase_toolkit.core.settings import DEFAULT_TOP_K
from keyphrase_toolkit.server import schemas
from keyphrase_toolkit.server.annif.app import AnnifSettings, create_annif_app
from keyphrase_toolkit.server.limits import BodyLimit
from keyphrase_toolkit.server.pool import Pool
from keyphrase_toolkit.server.refusals import Refusal, explain_refusals
from keyphrase_toolkit.server.service import Service

_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
_ONLY_OWN_ASSETS = {"Content-Security-Policy": "default-src 'self'; img-src data:"}
_REFUSED: dict[int | str, dict[str, Any]] = {"4XX": {"model": schemas.Refused}}
_LONGEST_QUERY = 1000


def create_app(
    service: Service, max_bytes: int, annif: AnnifSettings | None = None, workers: int = 1
) -> FastAPI:
    pool = Pool(service, workers)
    # FastAPI's own pages of docs are left out, because they load their scripts from a CDN.
    app = FastAPI(
        title="kptk",
        summary="Present and absent keyphrases",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        lifespan=pool.running,
    )
    app.add_middleware(BodyLimit, max_bytes=max_bytes)
    explain_refusals(app)

    @app.post(
        "/extract", response_model=schemas.Labelled | schemas.LabelledBatch, responses=_REFUSED
    )
    async def extract(body: schemas.ExtractRequest, request: Request) -> Response:
        """The keyphrases of one document, or of each in a batch, in order."""
        sent = [body] if body.documents is None else body.documents
        lines = await pool.label(
            request, [fields.to_document() for fields in sent], **body.options()
        )
        return JSONResponse(lines[0] if body.documents is None else {"documents": lines})

    @app.get("/search", response_model=list[schemas.Hit], responses=_REFUSED)
    async def search(
        request: Request,
        query: Annotated[str, Query(max_length=_LONGEST_QUERY)],
        top_k: Annotated[int, Query(ge=0, le=schemas.MOST_PHRASES)] = DEFAULT_TOP_K,
        close: Annotated[bool, Query(description="Only those that are truly related.")] = False,
    ) -> list[dict[str, Any]]:
        """The bank's phrases that are nearest in meaning, nearest first."""
        if service.facts["bank"] is None:
            raise Refusal(
                404, "this server has no bank to search", "Start it with `kptk serve --bank BANK`"
            )
        return await pool.run(request, partial(service.search, query, top_k, close=close))

    @app.get("/health")
    async def health() -> schemas.Health:
        """What is served. It answers at once, however busy the server is."""
        return schemas.Health(
            version=__version__, waiting=pool.waiting, workers=pool.ready, **service.facts
        )

    for file in (files("keyphrase_toolkit.server") / "assets").iterdir():
        if media_type := _MEDIA_TYPES.get(file.name.rpartition(".")[2]):
            path = "/" if file.name == "page.html" else f"/{file.name}"
            app.add_route(path, _asset(file.read_bytes(), media_type), include_in_schema=False)
    app.mount("/v1", create_annif_app(pool, annif or AnnifSettings()))
    return app


def _asset(content: bytes, media_type: str) -> Callable[[Request], Awaitable[Response]]:
    async def answer(request: Request) -> Response:
        return Response(content, media_type=media_type, headers=_ONLY_OWN_ASSETS)

    return answer
