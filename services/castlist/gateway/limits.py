"""Limits on a request's body."""

import asyncio
from dataclasses import dataclass
from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send


@dataclass(frozen=True)
class Limits:
    upload_bytes: int
    json_bytes: int = 512 * 2**10
    """Holds the largest valid submission in UTF-8, and fits in one of Kafka's messages."""
    silence_seconds: float = 60.0
    """A sender that has vanished would otherwise keep its turn to upload for good."""
    uploads: int = 4
    """At once. Each holds a thread and the store's buffers, 150 MB for S3, and the others wait their turn."""
    receipt_seconds: float = 5.0
    """How long a submission waits for its revision before it is answered as pending."""


class BodyLimit:
    """Middleware. Starlette has one for size, but it answers in plain text and does not state the limit."""

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app = app
        self._limits = limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app(scope, self._limited(scope, receive) if scope["type"] == "http" else receive, send)

    def _limited(self, scope: Scope, receive: Receive) -> Receive:
        most = self._limits.upload_bytes if scope["method"] == "PUT" else self._limits.json_bytes
        declared = int(Headers(scope=scope).get("content-length", 0))
        received = 0

        def check(size: int) -> None:
            if size > most:
                raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"the limit is {most:,} bytes")

        async def receive_within_limits() -> Message:
            nonlocal received
            check(declared)
            try:
                async with asyncio.timeout(self._limits.silence_seconds):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(HTTPStatus.REQUEST_TIMEOUT, "the body stopped arriving") from None
            received += len(message.get("body", b""))
            check(received)
            return message

        return receive_within_limits
