"""The route that erases, and what the other routes answer afterwards."""

from collections.abc import Callable
from http import HTTPStatus

from fastapi import APIRouter, Request, Response

from castlist.episodes.erasure.markers import is_erased
from castlist.episodes.erasure.request import Erasure, ErasureReport, erase
from castlist.gateway.problems import pending, problems
from castlist_core.errors import Erased
from castlist_core.events import Event
from castlist_core.records.runs import Episode
from castlist_core.store import Store


def erasure_routes(store: Store, publish: Callable[[Event], None]) -> APIRouter:
    routes = APIRouter(tags=["erasure"])
    waiting = pending(ErasureReport, "Entered, but some episodes are `pending`")

    @routes.post("/erasures", responses=waiting | problems(408, 413))
    def make_erasure(erasure: Erasure, response: Response) -> ErasureReport:
        """Erase an episode, a series or a character. It cannot be undone, so try `dry_run` first."""
        report = erase(erasure, store, publish)
        if report.pending:
            response.status_code = HTTPStatus.ACCEPTED
        return report

    return routes


def hiding_erased(store: Store) -> Callable[[Request], None]:
    """A dependency that answers 404 to any query about an erased episode."""

    def hide(request: Request) -> None:
        if name := request.query_params.get("episode"):
            # The route validates its query afterwards.
            episode = Episode.model_construct(series=request.query_params.get("series"), episode=name)
            if is_erased(store, episode):
                raise Erased(name)

    return hide
