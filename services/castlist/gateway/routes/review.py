"""The routes that the review page needs besides a result: its outline, its pictures and its video."""

import mimetypes
from contextlib import suppress
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Header, HTTPException, Query, Request, Response
from pydantic import Field

from castlist.episodes.log import named_run
from castlist.episodes.segments import stills_of
from castlist.gateway.passes import Passes
from castlist.gateway.problems import problems
from castlist.gateway.ranges import ranged
from castlist.output.outline import Outline, outline_of
from castlist.protocol.queries import API_PREFIX, EpisodeQuery, RunQuery
from castlist_core.errors import MissingObject
from castlist_core.keys import EpisodeKeys, PictureKeys
from castlist_core.records.base import Record
from castlist_core.records.footage import Scan
from castlist_core.results.result import result_of
from castlist_core.store import Store

_PICTURE, _VIDEO = "/media/picture.jpg", "/media/video"
PASS_PATHS = (API_PREFIX + _PICTURE, API_PREFIX + _VIDEO)
"""These may be read with a pass in place of the token."""

# Faces stay out of every cache, where an erasure could not reach them, and out of other sites' pages.
_PRIVATE = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class PictureQuery(EpisodeQuery):
    key: str = Field(pattern=r"^([0-9a-z-]{1,64}/){5}(thumbnails|stills)/[0-9a-z-]{1,64}\.jpg$")
    """That of one of the episode's thumbnails or stills."""


class StandingRevision(Record):
    revision: int


def review_routes(store: Store, passes: Passes) -> APIRouter:
    routes = APIRouter(tags=["review"])

    @routes.get("/revision", responses=problems(404))
    def standing_revision(query: Annotated[EpisodeQuery, Query()]) -> StandingRevision:
        """The revision whose result stands. It is cheap enough to poll."""
        return StandingRevision(revision=named_run(store, query).revision)

    @routes.get("/outline", responses=problems(404))
    def outline(query: Annotated[RunQuery, Query()]) -> Outline:
        """A result's timelines, portraits and stills."""
        run = named_run(store, query, query.revision)
        keys = PictureKeys(run)
        scan = store.find(keys.scan, Scan)
        video = (run.base or run.revision) if store.has(run.inputs.video.key) else None
        return outline_of(result_of(store, run), stills_of(keys, scan) if scan else (), video)

    @routes.post("/media/pass", status_code=HTTPStatus.NO_CONTENT)
    async def grant_pass(request: Request, response: Response) -> None:
        """Set a cookie that stands for the token for an hour, at the two other `media` routes only."""
        passes.grant(request, response)

    @routes.get(_PICTURE, response_class=Response, responses=problems(404))
    def picture(query: Annotated[PictureQuery, Query()]) -> Response:
        """A thumbnail or a still. Its key spares the store a search for the run."""
        if query.key.startswith(EpisodeKeys.of(query).prefix):
            with suppress(MissingObject):
                return Response(store.get(query.key), media_type="image/jpeg", headers=_PRIVATE)
        raise HTTPException(HTTPStatus.NOT_FOUND, "the episode has no such picture")

    @routes.get(_VIDEO, response_class=Response, responses=problems(404))
    def video(
        query: Annotated[RunQuery, Query()], asked: Annotated[str | None, Header(alias="Range")] = None
    ) -> Response:
        """The source as it was submitted, whole or by `Range`."""
        source = named_run(store, query, query.revision).inputs.video
        if not (info := store.info(source.key)):
            raise HTTPException(HTTPStatus.NOT_FOUND, "the episode's video is no longer in the store")
        headers = {**_PRIVATE, "Content-Type": _type_of(source.name)}
        return ranged(store, source.key, info.size, asked, headers)

    return routes


def _type_of(name: str) -> str:
    """Only ever a video's, so that an upload cannot be served as a page of the gateway's own."""
    guess = mimetypes.guess_type(name)[0] or ""
    return guess if guess.startswith("video/") else "application/octet-stream"
