"""A bad request gets a 4xx, with a cause and a remedy."""

import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from keyphrase_toolkit.core.errors import KptkError, first_line

_SEND_JSON = 'Send a JSON object in UTF-8, such as {"text": "A heat pump failed."}'
_SEE_SCHEMA = "Mend it; /openapi.json describes every field"
_PROBLEMS_NAMED = 5
_LONGEST_NAME = 60
_PLAINER = {
    "extra_forbidden": "there is no such field",
    "missing": "it is missing",
    "model_attributes_type": "it should be a JSON object",
}


class Refusal(HTTPException):
    """FastAPI lets only an HTTPException pass while it reads a body."""

    def __init__(
        self, status: int, cause: str, remedy: str, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(status, cause, headers)
        self.remedy = remedy


async def _answer(request: Request, error: Exception) -> Response:
    refusal = as_refusal(request, error)
    # Escaped to ASCII, since a cause may quote half of a UTF-16 pair.
    body = json.dumps({"cause": refusal.detail, "remedy": refusal.remedy})
    return Response(body, refusal.status_code, refusal.headers, "application/json")


def explain_refusals(
    app: FastAPI, answer: Callable[[Request, Exception], Awaitable[Response]] = _answer
) -> None:
    for kind in (KptkError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, answer)


def as_refusal(request: Request, error: Exception, remedy: str | None = None) -> Refusal:
    """`remedy` is for a wrong route or body, in place of the advice on kptk's own routes."""
    match error:
        case Refusal():
            return error
        case KptkError():
            return Refusal(422, error.cause, error.remedy)
        case RequestValidationError():
            return _invalid(request, error, remedy)
        case HTTPException(status_code=404 | 405 as status):
            return Refusal(
                status,
                f"there is no {request.method} {request.url.path[:_LONGEST_NAME]}",
                remedy or "Use POST /extract, GET /search, GET /health or GET /openapi.json",
                error.headers,
            )
    reason = first_line(error.__cause__ or error)
    return Refusal(400, f"the body cannot be read: {reason}", remedy or _SEND_JSON)


def _invalid(request: Request, error: RequestValidationError, remedy: str | None) -> Refusal:
    problems = error.errors()
    if isinstance(error.body, bytes):  # as FastAPI leaves what is not declared to be JSON
        kind = request.headers.get("content-type", "missing")[:_LONGEST_NAME]
        return Refusal(415, f"the Content-Type is {kind}", "Send Content-Type: application/json")
    if problems[0]["type"] == "json_invalid":
        place = f"{problems[0]['ctx']['error']} (character {problems[0]['loc'][-1]})"
        return Refusal(400, f"the body is not JSON: {place}", remedy or _SEND_JSON)
    cause = "; ".join(map(_described, problems[:_PROBLEMS_NAMED]))
    usual = _SEE_SCHEMA if len(problems[0]["loc"]) > 1 else _SEND_JSON
    return Refusal(422, cause, remedy or usual)


def _described(problem: Mapping[str, Any]) -> str:
    steps = (f"[{s}]" if isinstance(s, int) else f".{s}" for s in problem["loc"][1:])
    place = "".join(steps).removeprefix(".")[:_LONGEST_NAME] or "the body"
    message = _PLAINER.get(problem["type"]) or problem["msg"].removeprefix("Value error, ")
    return f"{place}: {message[0].lower()}{message[1:]}"
