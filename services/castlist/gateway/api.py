"""The gateway's HTTP API, assembled."""

import threading
from collections.abc import Callable, Iterable
from importlib.metadata import version

from fastapi import APIRouter, Depends, FastAPI, Security, params
from fastapi.security import HTTPBearer

from castlist.gateway.guard import TokenGuard, confined_to
from castlist.gateway.limits import BodyLimit, Limits
from castlist.gateway.parameters import refuse_repeated_parameters
from castlist.gateway.passes import Passes
from castlist.gateway.problems import answer_problems, problems
from castlist.gateway.routes.corrections import correction_routes
from castlist.gateway.routes.erasures import erasure_routes, hiding_erased
from castlist.gateway.routes.exports import export_routes
from castlist.gateway.routes.inputs import upload_routes
from castlist.gateway.routes.page import page_routes
from castlist.gateway.routes.renamings import renaming_routes
from castlist.gateway.routes.results import reading_routes
from castlist.gateway.routes.review import review_routes
from castlist.gateway.routes.submissions import submission_routes
from castlist.protocol.queries import API_PREFIX
from castlist_core.events import Event
from castlist_core.records.runs import Episode
from castlist_core.store import Store

BEARER = Security(HTTPBearer(scheme_name="token", description="`CASTLIST_TOKEN`", auto_error=False))
"""Tells OpenAPI that a route needs the token. TokenGuard is what demands it."""


def build_api(
    store: Store, publish: Callable[[Event], None], token: str, limits: Limits, stopping: threading.Event
) -> FastAPI:
    """`publish` blocks until the bus has the event, and may raise Outage. `stopping` ends the uploads."""
    routers = (
        upload_routes(store, limits, stopping),
        submission_routes(store, publish, limits),
        renaming_routes(store, publish),
        erasure_routes(store, publish),
        *_episode_routes(store, publish, token, limits),
    )
    return _assembled(routers, token, limits, Depends(hiding_erased(store)))


def build_episode_api(
    store: Store, publish: Callable[[Event], None], token: str, episode: Episode
) -> FastAPI:
    """Only what is needed to review and export one episode."""
    limits = Limits(upload_bytes=0)
    routers = _episode_routes(store, publish, token, limits)
    return _assembled(routers, token, limits, Depends(confined_to(episode)))


def _episode_routes(
    store: Store, publish: Callable[[Event], None], token: str, limits: Limits
) -> list[APIRouter]:
    return [
        correction_routes(store, publish, limits),
        reading_routes(store),
        export_routes(store, limits.silence_seconds),
        review_routes(store, Passes(token)),
    ]


def _assembled(routers: Iterable[APIRouter], token: str, limits: Limits, check: params.Depends) -> FastAPI:
    api = FastAPI(
        title="castlist",
        summary="Upload an episode's files, submit it, and read who is on screen.",
        description=f"An upload has up to {limits.upload_bytes:,} bytes, and JSON {limits.json_bytes:,}.",
        version=version("castlist"),
        # FastAPI's two docs pages load their scripts from elsewhere.
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    answer_problems(api)
    api.add_middleware(BodyLimit, limits=limits)
    api.add_middleware(TokenGuard, token=token)
    api.include_router(page_routes())
    checks = [BEARER, check, Depends(refuse_repeated_parameters)]
    for routes in routers:
        api.include_router(routes, prefix=API_PREFIX, dependencies=checks, responses=problems(401, 422, 503))
    return api
