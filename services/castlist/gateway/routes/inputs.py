"""Routes that put files under the inputs prefix."""

import io
import logging
import threading
from collections.abc import AsyncIterator
from http import HTTPStatus
from typing import Annotated, Any

from anyio import CapacityLimiter, from_thread, to_thread
from fastapi import APIRouter, HTTPException, Path, Request
from starlette.requests import ClientDisconnect

from castlist.gateway.limits import Limits
from castlist.gateway.problems import problems
from castlist.protocol.bodies import StoredInput
from castlist_core.errors import Outage, RefusedInput
from castlist_core.keys import INPUTS
from castlist_core.store import Store

log = logging.getLogger(__name__)

_MAX_KEY_BYTES = 1024  # S3's limit
_MAX_PART_BYTES = 255  # MinIO keeps each part of a key as a file name
_RAW_BODY = {"required": True, "content": {"application/octet-stream": {}}}

Name = Annotated[str, Path(description=f"The key, less `{INPUTS}`. It may hold slashes.")]


def upload_routes(store: Store, limits: Limits, stopping: threading.Event) -> APIRouter:
    routes = APIRouter(tags=["inputs"])
    turns = CapacityLimiter(limits.uploads)

    @routes.put(
        "/inputs/{name:path}",
        status_code=HTTPStatus.CREATED,
        responses=problems(408, 413),
        openapi_extra={"requestBody": _RAW_BODY},
    )
    async def upload(name: Name, request: Request) -> StoredInput:
        """Store the body, in place of any file of that name. An upload that breaks off stores nothing."""
        key, body = _input_key(name), _BlockingBody(request.stream(), stopping)
        try:
            await to_thread.run_sync(store.put_stream, key, io.BufferedReader(body), limiter=turns)
        except ClientDisconnect:
            log.warning("an upload broke off", extra={"fields": {"key": key, "bytes": body.size}})
            raise HTTPException(HTTPStatus.BAD_REQUEST, "the upload broke off") from None
        log.info("uploaded", extra={"fields": {"key": key, "bytes": body.size}})
        return StoredInput(key=key, size=body.size)

    @routes.get("/inputs/{name:path}", responses=problems(404))
    def find_input(name: Name) -> StoredInput:
        """Say whether a file is already there."""
        key = _input_key(name)
        if not (info := store.info(key)):
            raise HTTPException(HTTPStatus.NOT_FOUND, f"{key}: there is no such file")
        return StoredInput(key=key, size=info.size)

    @routes.delete("/inputs/{name:path}", status_code=HTTPStatus.NO_CONTENT)
    def delete_input(name: Name) -> None:
        """Delete a file, if it is there. A run that has yet to read it fails."""
        store.delete([_input_key(name)])

    return routes


def _input_key(name: str) -> str:
    key, parts = INPUTS + name, name.split("/")
    if {"", ".", ".."} & {part.strip() for part in parts} or "\\" in name or not name.isprintable():
        raise RefusedInput(key, "a key has no empty, `.` or `..` part, backslash or control character")
    if len(key.encode()) > _MAX_KEY_BYTES or any(len(part.encode()) > _MAX_PART_BYTES for part in parts):
        raise RefusedInput(key, f"a key has up to {_MAX_KEY_BYTES} bytes, and {_MAX_PART_BYTES} in each part")
    return key


class _BlockingBody(io.RawIOBase):
    """A request's body as a file, for one of anyio's threads. The sender goes only as fast as it is read."""

    def __init__(self, chunks: AsyncIterator[bytes], stopping: threading.Event) -> None:
        self._stopping = stopping
        self._chunks = chunks
        self._rest = memoryview(b"")
        self.size = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._stopping.is_set():
            # Were it cancelled instead, the store would keep its parts and the sender would not try again.
            raise Outage("the gateway is stopping")
        if not self._rest:
            self._rest = memoryview(from_thread.run(self._next_chunk))
        target = memoryview(buffer)
        count = min(len(target), len(self._rest))
        target[:count], self._rest = self._rest[:count], self._rest[count:]
        self.size += count
        return count

    async def _next_chunk(self) -> bytes:
        """Starlette gives an empty chunk only at the end."""
        return await anext(self._chunks, b"")
