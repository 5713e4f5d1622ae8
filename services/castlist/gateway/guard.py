"""The token check, which comes before routing and so before any body is read."""

import hmac
from collections.abc import Collection
from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send


class TokenGuard:
    """Middleware: a FastAPI dependency would run after the body is parsed, and not for `openapi.json`."""

    def __init__(self, app: ASGIApp, token: str, open_paths: Collection[str]) -> None:
        self._app = app
        self._token = token.encode()
        self._open_paths = open_paths

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["path"] in self._open_paths or self._has_token(scope):
            await self._app(scope, receive, send)
            return
        refusal = JSONResponse(
            {"detail": "send the gateway's token as `Authorization: Bearer TOKEN`"},
            HTTPStatus.UNAUTHORIZED,
            {"WWW-Authenticate": "Bearer"},
        )
        await refusal(scope, receive, send)

    def _has_token(self, scope: Scope) -> bool:
        scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
        # Starlette decodes headers as Latin-1, so this gives back the bytes that were sent.
        return scheme.lower() == "bearer" and hmac.compare_digest(given.encode("latin-1"), self._token)
