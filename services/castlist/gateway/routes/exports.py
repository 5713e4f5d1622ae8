"""The route that exports a result."""

import asyncio
import logging
import re
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing
from http import HTTPStatus
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from castlist.episodes.log import named_run
from castlist.gateway.problems import problems
from castlist.output.exports import ExportFormat
from castlist.output.exports.text import export
from castlist.protocol.queries import RunQuery
from castlist_core.errors import Conflict
from castlist_core.records.runs import Input
from castlist_core.results.result import Result, result_of
from castlist_core.store import Store
from castlist_core.store.identity import identify

log = logging.getLogger(__name__)

_MEDIA_TYPES = {
    ExportFormat.CSV: "text/csv",
    ExportFormat.JSONL: "application/jsonl",
    ExportFormat.VTT: "text/vtt",
    ExportFormat.SRT: "application/x-subrip",
    ExportFormat.RTTM: "text/plain",
    ExportFormat.OTIO: "application/vnd.pixar.opentimelineio+json",
    ExportFormat.EDL: "text/plain",
    ExportFormat.MP4: "video/mp4",
}
_MAX_STEM = 60  # characters; at four bytes each, the name still fits a file system's 255
_BUSY_SECONDS = 30


class ExportQuery(RunQuery):
    format: ExportFormat


def export_routes(store: Store, silence_seconds: float) -> APIRouter:
    """An MP4 takes a core, so one is made at a time. A client that is silent for so long loses its turn."""
    routes = APIRouter(tags=["results"])
    turn = threading.Lock()
    answers = problems(404, 409)
    answers[200] = {"content": {media_type: {} for media_type in _MEDIA_TYPES.values()}}

    @routes.get("/export", name="export", response_class=Response, responses=answers)
    def export_result(query: Annotated[ExportQuery, Query()]) -> Response:
        """A result as a file for another tool. An MP4 is sent as it is made, and 503 means another is."""
        run = named_run(store, query, query.revision)
        result = result_of(store, run)
        headers = _download_headers(result, query.format)
        if query.format is not ExportFormat.MP4:
            content = export(result, query.format)
            return Response(content, headers=headers, media_type=_MEDIA_TYPES[query.format])

        from castlist.output.exports.mp4 import stream_mp4  # FFmpeg and OpenCV, for the few who ask

        video = run.inputs.video
        _check_unchanged(store, video)
        if not turn.acquire(blocking=False):
            detail = "the gateway is making as many MP4s as it can at once"
            raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, detail, {"Retry-After": str(_BUSY_SECONDS)})
        with ExitStack() as held:
            held.callback(turn.release)
            file = held.enter_context(store.open(video.key))
            pieces = held.enter_context(closing(stream_mp4(result, file, video.name)))
            first = next(pieces)  # while a refusal can still be the answer
            return _VideoResponse(first, pieces, held.pop_all(), headers, silence_seconds)

    return routes


class _VideoResponse(StreamingResponse):
    """Asks between pieces whether the client is there. To listen for it would be to time out as a body."""

    media_type = _MEDIA_TYPES[ExportFormat.MP4]

    def __init__(
        self, first: bytes, rest: Iterator[bytes], held: ExitStack, headers: dict[str, str], timeout: float
    ) -> None:
        super().__init__(rest, headers=headers)
        self._first, self._held, self._timeout = first, held, timeout

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_piece(piece: object, *, more: bool = True) -> None:
            async with asyncio.timeout(self._timeout):
                await send({"type": "http.response.body", "body": piece, "more_body": more})

        try:
            await send({"type": "http.response.start", "status": HTTPStatus.OK, "headers": self.raw_headers})
            await send_piece(self._first)
            async for piece in self.body_iterator:
                if await Request(scope, receive).is_disconnected():
                    return
                await send_piece(piece)
        except TimeoutError:
            log.warning("an MP4 was dropped, because its client had stopped reading")
            return
        finally:
            await run_in_threadpool(self._held.close)
        await send_piece(b"", more=False)  # only now, so that the client's next request finds the turn free


def _check_unchanged(store: Store, video: Input) -> None:
    if not store.has(video.key):
        raise HTTPException(HTTPStatus.NOT_FOUND, f"{video.name}: the video is no longer there to draw on")
    if identify(store, video.key, video.name) != video.identity:
        raise Conflict(f"{video.name}: the video has been replaced since it was named")


def _download_headers(result: Result, kind: ExportFormat) -> dict[str, str]:
    """The file's name is only letters, digits and hyphens, in RFC 6266's two forms."""
    stem = "-".join(re.findall(r"\w+", f"{result.series or ''} {result.episode}"))[:_MAX_STEM] or "episode"
    name = f"{stem}-r{result.revision}.{kind}"
    plain = re.sub(r"[^ -~]", "_", name)
    return {
        "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name)}",
        "X-Content-Type-Options": "nosniff",
    }
