"""Routes that read runs and their results."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import HTMLResponse

from castlist.episodes.log import absent, named_run
from castlist.episodes.status import RunStatus, status_of
from castlist.gateway.browsing import appearance_page, episode_page
from castlist.gateway.problems import problems
from castlist.output.report import render_report
from castlist.protocol.bodies import AppearancePage, EpisodePage
from castlist.protocol.queries import AppearancesQuery, EpisodesQuery, RunQuery, ThumbnailQuery
from castlist_core.errors import MissingObject
from castlist_core.keys import PictureKeys, RunKeys
from castlist_core.results.result import Result, result_of
from castlist_core.store import Store

# The report quotes users' text, and needs nothing but its own styles and pictures.
_REPORT_POLICY = {"Content-Security-Policy": "default-src 'none'; img-src data:; style-src 'unsafe-inline'"}


class _JpegResponse(Response):
    media_type = "image/jpeg"


def reading_routes(store: Store) -> APIRouter:
    routes = APIRouter(tags=["results"])

    @routes.get("/status", responses=problems(404))
    def status(query: Annotated[RunQuery, Query()]) -> RunStatus:
        """How a run is doing. By default, the episode's newest."""
        return status_of(store, query, query.revision)

    @routes.get("/names.json", response_model=Result, responses=problems(404))
    def names(query: Annotated[RunQuery, Query()]) -> Response:
        """A run's result. By default, the newest that there is."""
        run = named_run(store, query, query.revision)
        return Response(store.get(RunKeys.of(run).result), media_type="application/json")

    @routes.get("/report.html", response_class=HTMLResponse, responses=problems(404))
    def report(query: Annotated[RunQuery, Query()]) -> Response:
        """A result as one self-contained page."""
        result = result_of(store, named_run(store, query, query.revision))
        return HTMLResponse(render_report(result, store.get), headers=_REPORT_POLICY)

    @routes.get("/thumbnail.jpg", response_class=_JpegResponse, responses=problems(404))
    def thumbnail(query: Annotated[ThumbnailQuery, Query()]) -> Response:
        """The face of one of a result's tracks."""
        keys = PictureKeys(named_run(store, query, query.revision))
        try:
            return _JpegResponse(store.get(keys.thumbnail(query.track)))
        except MissingObject:
            raise absent(query, query.revision, f"has no track {query.track}") from None

    @routes.get("/episodes")
    def episodes(query: Annotated[EpisodesQuery, Query()]) -> EpisodePage:
        """The episodes of a series."""
        return episode_page(store, query)

    @routes.get("/appearances")
    def appearances(query: Annotated[AppearancesQuery, Query()]) -> AppearancePage:
        """Where a character is seen, or heard unseen, in the standing results of a series."""
        return appearance_page(store, query)

    return routes
