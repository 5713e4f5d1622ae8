"""Every failure as JSON with one sentence in `detail`."""

import logging
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from castlist.protocol.bodies import Problem
from castlist_core.errors import Conflict, Outage, RefusedInput

log = logging.getLogger(__name__)

_RETRY_SECONDS = 2
_MAX_FAULTS = 5
_MEANINGS = {
    401: "The token is absent or wrong",
    404: "There is no such thing",
    408: "The body stopped arriving",
    409: "Another editor came first, or the episode is being analysed",
    413: "The body is over the limit",
    422: "The request is refused, and repeating it would not help",
    503: "Kafka or the store does not answer. Repeat the request after `Retry-After` seconds",
}


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """For a route's `responses`."""
    # Given as `model`, the schema would take the route's own media type, such as JPEG.
    content = {"application/json": {"schema": Problem.model_json_schema()}}
    return {status: {"description": _MEANINGS[status], "content": content} for status in statuses}


def answer_problems(api: FastAPI) -> None:
    @api.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        if isinstance(error.body, bytes):  # FastAPI parses only what is labelled as JSON
            return _problem(HTTPStatus.UNPROCESSABLE_ENTITY, "body: send it as `application/json`")
        faults = (f"{'.'.join(map(str, f['loc'])):.100}: {f['msg']}" for f in error.errors()[:_MAX_FAULTS])
        return _problem(HTTPStatus.UNPROCESSABLE_ENTITY, "; ".join(faults))

    @api.exception_handler(RefusedInput)
    async def refused(_: Request, refusal: RefusedInput) -> JSONResponse:
        return _problem(HTTPStatus.UNPROCESSABLE_ENTITY, str(refusal))

    @api.exception_handler(Conflict)
    async def overtaken(_: Request, conflict: Conflict) -> JSONResponse:
        return _problem(HTTPStatus.CONFLICT, str(conflict))

    @api.exception_handler(Outage)
    async def unavailable(_: Request, outage: Outage) -> JSONResponse:
        log.warning("a request met an outage: %s", outage)
        return _problem(HTTPStatus.SERVICE_UNAVAILABLE, str(outage), {"Retry-After": str(_RETRY_SECONDS)})

    @api.exception_handler(Exception)
    async def fault(_: Request, __: Exception) -> JSONResponse:
        """Starlette raises the error again afterwards, and the server logs it."""
        return _problem(HTTPStatus.INTERNAL_SERVER_ERROR, "the gateway failed, and its log says why")


def _problem(status: HTTPStatus, detail: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": detail}, status, headers)
