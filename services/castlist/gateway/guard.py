"""The token check, which comes before routing and so before any body is read."""

import hmac
import re
from collections.abc import Collection
from http import HTTPStatus

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from castlist.gateway.passes import Passes
from castlist.gateway.problems import problem


class TokenGuard:
    """Middleware: a FastAPI dependency would run after the body is parsed, and not for `openapi.json`.

    `open_paths` need nothing, and `pass_paths` may be read with a pass in place of the token.
    """

    def __init__(
        self, app: ASGIApp, token: str, open_paths: re.Pattern[str], pass_paths: Collection[str]
    ) -> None:
        self._app = app
        self._token = token.encode()
        self._passes = Passes(token)
        self._open_paths = open_paths
        self._pass_paths = pass_paths

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or self._admits(HTTPConnection(scope)):
            await self._app(scope, receive, send)
            return
        detail = "send the gateway's token as `Authorization: Bearer TOKEN`"
        refusal = problem(HTTPStatus.UNAUTHORIZED, detail, headers={"WWW-Authenticate": "Bearer"})
        await refusal(scope, receive, send)

    def _admits(self, request: HTTPConnection) -> bool:
        path = request.scope["path"]
        takes_pass = request.scope.get("method") == "GET" and path in self._pass_paths
        return (
            bool(self._open_paths.fullmatch(path))
            or self._has_token(request)
            or (takes_pass and self._passes.is_shown_by(request))
        )

    def _has_token(self, request: HTTPConnection) -> bool:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        # Starlette decodes headers as Latin-1, so this gives back the bytes that were sent.
        return scheme.lower() == "bearer" and hmac.compare_digest(given.encode("latin-1"), self._token)
