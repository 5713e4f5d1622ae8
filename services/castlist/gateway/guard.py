"""Who may ask what: the token check, and keeping an API to one episode of a store that may hold many."""

import hmac
import re
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from http import HTTPStatus

from fastapi import HTTPException, Request
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from castlist.gateway.passes import Passes
from castlist.gateway.problems import problem
from castlist.gateway.routes.page import PAGE_PATH
from castlist.gateway.routes.review import PASS_PATHS
from castlist_core.records.runs import Episode

_OPEN_PATHS = re.compile(rf"/healthz|/readyz|{PAGE_PATH}(/[^/]+)?")


class TokenGuard:
    """Middleware: a FastAPI dependency would run after the body is parsed, and not for `openapi.json`."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._token = token.encode()
        self._passes = Passes(token)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or self._admits(HTTPConnection(scope)):
            await self._app(scope, receive, send)
            return
        detail = "send the gateway's token as `Authorization: Bearer TOKEN`"
        refusal = problem(HTTPStatus.UNAUTHORIZED, detail, headers={"WWW-Authenticate": "Bearer"})
        await refusal(scope, receive, send)

    def _admits(self, request: HTTPConnection) -> bool:
        path = request.scope["path"]
        if _OPEN_PATHS.fullmatch(path) or self._has_token(request):
            return True
        return (
            request.scope.get("method") == "GET" and path in PASS_PATHS and self._passes.is_shown_by(request)
        )

    def _has_token(self, request: HTTPConnection) -> bool:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        # Starlette decodes headers as Latin-1, so this gives back the bytes that were sent.
        return scheme.lower() == "bearer" and hmac.compare_digest(given.encode("latin-1"), self._token)


def confined_to(episode: Episode) -> Callable[[Request], Awaitable[None]]:
    """A dependency. Every route takes its episode's ids from the query or from a JSON body."""

    async def check(request: Request) -> None:
        asked = [request.query_params] if request.query_params or request.method == "GET" else []
        with suppress(ValueError):  # a route refuses a body that is not JSON
            asked.append(await request.json())
        if not all(map(is_ours, asked)):
            raise HTTPException(HTTPStatus.NOT_FOUND, f"only episode {episode.episode!r} is served here")

    def is_ours(ids: object) -> bool:
        own = episode.series, episode.episode
        return isinstance(ids, Mapping) and (ids.get("series"), ids.get("episode")) == own

    return check
