"""Every failure as JSON with a sentence in `detail` and a stable `code`."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from castlist.protocol.bodies import Problem
from castlist_core.errors import CastlistError, Conflict, Erased, NotFound, Outage, RefusedInput
from castlist_core.records.base import Record

log = logging.getLogger(__name__)

_RETRY = {"Retry-After": "2"}  # seconds
_MAX_FAULTS = 5
_PROBLEMS = {
    401: ("unauthorized", "The token is absent or wrong"),
    404: (NotFound.code, "There is no such thing"),
    408: ("timeout", "The body stopped arriving"),
    409: (Conflict.code, "Another editor came first, or the episode is being analysed"),
    413: ("too-large", "The body is over the limit"),
    422: (RefusedInput.code, "The request is refused, and repeating it would not help"),
    500: (CastlistError.code, "The gateway failed"),
    503: (Outage.code, "Kafka or the store does not answer. Repeat the request after `Retry-After` seconds"),
}
"""For each status, its usual code and its meaning."""


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """For a route's `responses`."""
    # Given as `model`, the schema would take the route's own media type, such as JPEG.
    content = {"application/json": {"schema": Problem.model_json_schema()}}
    return {status: {"description": _PROBLEMS[status][1], "content": content} for status in statuses}


def pending(model: type[Record], meaning: str) -> dict[int | str, dict[str, Any]]:
    """For the `responses` of a route that may answer 202."""
    return {202: {"model": model, "description": meaning}}


def answer_problems(api: FastAPI) -> None:
    @api.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        if isinstance(error.body, bytes):  # FastAPI parses only what is labelled as JSON
            return problem(HTTPStatus.UNPROCESSABLE_ENTITY, "body: send it as `application/json`")
        faults = (f"{'.'.join(map(str, f['loc'])):.100}: {f['msg']}" for f in error.errors()[:_MAX_FAULTS])
        return problem(HTTPStatus.UNPROCESSABLE_ENTITY, "; ".join(faults))

    @api.exception_handler(RefusedInput)
    async def refused(request: Request, refusal: RefusedInput) -> JSONResponse:
        is_absent = isinstance(refusal, NotFound | Erased) and request.method == "GET"
        status = HTTPStatus.NOT_FOUND if is_absent else HTTPStatus.UNPROCESSABLE_ENTITY
        return problem(status, str(refusal), refusal.code)

    @api.exception_handler(HTTPException)
    async def answered(_: Request, error: HTTPException) -> JSONResponse:
        return problem(error.status_code, error.detail, headers=error.headers)

    @api.exception_handler(Conflict)
    async def overtaken(_: Request, conflict: Conflict) -> JSONResponse:
        return problem(HTTPStatus.CONFLICT, str(conflict))

    @api.exception_handler(Outage)
    async def unavailable(_: Request, outage: Outage) -> JSONResponse:
        log.warning("a request met an outage: %s", outage)
        return problem(HTTPStatus.SERVICE_UNAVAILABLE, str(outage), headers=_RETRY)

    @api.exception_handler(Exception)
    async def fault(_: Request, __: Exception) -> JSONResponse:
        """Starlette raises the error again afterwards, and the server logs it."""
        return problem(HTTPStatus.INTERNAL_SERVER_ERROR, "the gateway failed, and its log says why")


def problem(
    status: int, detail: str, code: str | None = None, headers: Mapping[str, str] | None = None
) -> JSONResponse:
    code = code or (_PROBLEMS[status][0] if status in _PROBLEMS else "bad-request")
    return JSONResponse(Problem(detail=detail, code=code).model_dump(), status, headers)
