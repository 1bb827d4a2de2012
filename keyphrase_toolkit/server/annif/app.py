"""The routes under /v1, and their errors in Annif's shape."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from typing import Annotated, Any
from urllib.parse import parse_qsl

from fastapi import Depends, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import PlainTextResponse
from pydantic import ValidationError

from keyphrase_toolkit import __version__
from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import SettingError, StorageError, spelled
from keyphrase_toolkit.server.annif import schemas
from keyphrase_toolkit.server.annif.learning import LabelsFile
from keyphrase_toolkit.server.annif.project import Project
from keyphrase_toolkit.server.pool import Pool
from keyphrase_toolkit.server.refusals import Refusal, as_refusal, explain_refusals
from keyphrase_toolkit.text.language import check_language
from keyphrase_toolkit.text.languages.identification import identify

_FORM = "application/x-www-form-urlencoded"
_FORM_BODY = {
    "required": True,
    "content": {_FORM: {"schema": schemas.SuggestForm.model_json_schema()}},
}
_MOST_FIELDS = 1000
_ORIGIN = re.compile(r"https?://[^/\s*]+")
# Any other name may be another site's, which has pointed it at this machine.
_OWN_HOST = re.compile(r"(localhost|[\d.]+|\[[\da-f:.]+\])(:\d+)?")


@dataclass(frozen=True)
class AnnifSettings:
    project: str = "kptk"
    labels: LabelsFile | None = None
    """Without it, `learn` is refused."""
    origins: Sequence[str] = ()
    """The sites whose pages may call these routes."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w.-]*", self.project):
            raise SettingError(
                f"{self.project!r} cannot be a project's id",
                f"Give {spelled('project')} letters, digits and hyphens, such as yso-en",
            )
        for origin in self.origins:
            if not _ORIGIN.fullmatch(origin):
                raise SettingError(
                    f"{origin!r} is not the origin of a site",
                    f"Give {spelled('allow_origin')} one with no path, as in https://example.org",
                )


class _Titled(Refusal):
    """A refusal for which Annif has a title of its own."""

    def __init__(self, status: int, title: str, cause: str, remedy: str) -> None:
        super().__init__(status, cause, remedy)
        self.title = title


def create_annif_app(pool: Pool, settings: AnnifSettings) -> FastAPI:
    app = FastAPI(
        title="kptk, with Annif's REST API",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.add_middleware(
        CORSMiddleware, allow_origins=settings.origins, allow_methods=["GET", "POST"]
    )
    explain_refusals(app, _problem)
    vocabulary = pool.service.vocabulary
    projects = {settings.project: Project(settings.project, pool, vocabulary)} if vocabulary else {}

    async def named(project_id: str) -> Project:
        if project_id not in projects:
            remedy = (
                f"Use {settings.project!r}, or run `kptk serve --project ID`"
                if projects
                else "Run `kptk serve --vocabulary FILE`, or serve a model that holds one"
            )
            cause = f"Project {project_id[:60]!r} not found"
            raise _Titled(404, "Project not found", cause, remedy)
        return projects[project_id]

    async def writable(request: Request, _: Annotated[Project, Depends(named)]) -> LabelsFile:
        if settings.labels is None:
            cause, remedy = "this server does not learn", "Run `kptk serve --labels FILE`"
        elif _is_from_another_site(request, settings.origins):
            cause = "a page of another site may not add labels"
            remedy = "Name that site with `kptk serve --allow-origin URL`"
        else:
            return settings.labels
        raise _Titled(403, "Learning not allowed", cause, remedy)

    @app.get("/")
    async def show_info() -> dict[str, str]:
        return {"title": app.title, "version": __version__}

    @app.get("/vocabs")
    async def list_vocabs() -> dict[str, Any]:
        return {"vocabs": [project.facts["vocab"] for project in projects.values()]}

    @app.get("/projects")
    async def list_projects() -> dict[str, Any]:
        """There is one if the server has a vocabulary, and else none."""
        return {"projects": [project.facts for project in projects.values()]}

    @app.get("/projects/{project_id}")
    async def show_project(project: Annotated[Project, Depends(named)]) -> dict[str, Any]:
        return project.facts

    @app.post("/projects/{project_id}/suggest", openapi_extra={"requestBody": _FORM_BODY})
    async def suggest(
        request: Request, project: Annotated[Project, Depends(named)]
    ) -> dict[str, Any]:
        form = await _form_of(request)
        documents = [Document(form.text, title=form.metadata_title)]
        [results] = await project.suggest(request, documents, form)
        return {"results": results}

    @app.post("/projects/{project_id}/suggest-batch")
    async def suggest_batch(
        request: Request,
        project: Annotated[Project, Depends(named)],
        body: schemas.Batch,
        asked: Annotated[schemas.Choices, Query()],
    ) -> list[dict[str, Any]]:
        documents = [text.to_document() for text in body.documents]
        lists = await project.suggest(request, documents, asked)
        return [
            {"document_id": text.document_id and document.id, "results": results}
            for text, document, results in zip(body.documents, documents, lists, strict=True)
        ]

    @app.post("/projects/{project_id}/learn", status_code=204)
    async def learn(
        request: Request,
        labels: Annotated[LabelsFile, Depends(writable)],
        body: list[schemas.IndexedText],
    ) -> None:
        """Keeps the records for the next `kptk train`. The answers do not change until then."""
        await pool.run(request, partial(labels.append, body))

    @app.post("/detect-language")
    async def detect_language(request: Request, body: schemas.Detection) -> dict[str, Any]:
        """The language that is found scores 1 and the others 0. Null stands for any other."""
        return {"results": await pool.run(request, partial(_language_scores, body))}

    return app


def _language_scores(asked: schemas.Detection) -> list[dict[str, Any]]:
    codes = {name: check_language(name) for name in asked.languages}
    text, among = Document(asked.text).text, list(codes.values())
    found = identify(text, among[0], among) if any(map(str.isalpha, text)) else None
    best = next((name for name, code in codes.items() if code == found), None)
    names = dict.fromkeys([best, *codes, None])
    return [{"language": name, "score": float(name == best)} for name in names]


def _is_from_another_site(request: Request, allowed: Sequence[str]) -> bool:
    """A browser names the page's origin in every POST, and other clients name none."""
    origin, host = request.headers.get("origin"), request.headers.get("host", "")
    is_own = _OWN_HOST.fullmatch(host) and origin == f"{request.url.scheme}://{host}"
    return not (origin is None or is_own or origin in allowed)


async def _form_of(request: Request) -> schemas.SuggestForm:
    kind = request.headers.get("content-type", _FORM).partition(";")[0].strip().lower()
    if kind != _FORM:
        raise Refusal(415, f"the Content-Type is {kind[:60]}", f"Send a form, as {_FORM}")
    try:
        body = (await request.body()).decode()
        fields = parse_qsl(body, True, errors="strict", max_num_fields=_MOST_FIELDS)
        return schemas.SuggestForm.model_validate(dict(fields))
    except ValidationError as error:
        problems = [{**problem, "loc": ("body", *problem["loc"])} for problem in error.errors()]
        raise RequestValidationError(problems) from error
    except ValueError as error:
        cause = f"the body is not a form in UTF-8 with at most {_MOST_FIELDS:,} fields"
        raise Refusal(400, cause, "Encode the text as a browser does") from error


async def _problem(request: Request, error: Exception) -> Response:
    if isinstance(error, StorageError):  # its cause has a path, which is the operator's own affair
        error = Refusal(503, "the labels cannot be written", "Tell whoever runs the server")
    refusal = as_refusal(request, error, "Mend it; /v1/openapi.json describes every route")
    status = 400 if refusal.status_code == 422 else refusal.status_code
    detail = f"{refusal.detail}. {refusal.remedy}."
    if status == 413:
        return PlainTextResponse(detail, status)
    title = refusal.title if isinstance(refusal, _Titled) else HTTPStatus(status).phrase
    body = json.dumps({"type": "about:blank", "title": title, "status": status, "detail": detail})
    return Response(body, status, refusal.headers, "application/problem+json")
