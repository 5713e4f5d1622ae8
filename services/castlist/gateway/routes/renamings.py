"""The routes that apply today's memory to a series."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Query, Response

from castlist.episodes.renaming import Renaming, RenamingReport, rename, renaming_report
from castlist.episodes.revisions import Announce
from castlist.gateway.problems import pending, problems
from castlist.protocol.queries import RenamingQuery
from castlist_core.store import Store


def renaming_routes(store: Store, announce: Announce) -> APIRouter:
    routes = APIRouter(tags=["series"], responses=pending(RenamingReport, "Some episodes are `pending`"))

    @routes.post("/renamings", responses=problems(408, 413))
    def make_renaming(asked: Renaming, response: Response) -> RenamingReport:
        """Name every episode of a series again. Only one whose names or ids change gets a revision."""
        return _answer(rename(asked, store, announce), response)

    @routes.get("/renamings")
    def find_renaming(query: Annotated[RenamingQuery, Query()], response: Response) -> RenamingReport:
        """Say how far a renaming has come."""
        return _answer(renaming_report(store, query.series, query.id), response)

    return routes


def _answer(report: RenamingReport, response: Response) -> RenamingReport:
    response.status_code = HTTPStatus.ACCEPTED if report.is_pending else HTTPStatus.OK
    return report
