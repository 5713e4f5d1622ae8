"""The gateway's HTTP API, assembled."""

import threading
from collections.abc import Callable
from importlib.metadata import version

from fastapi import FastAPI, Security
from fastapi.security import HTTPBearer

from castlist.gateway.corrections import correction_routes
from castlist.gateway.guard import TokenGuard
from castlist.gateway.limits import BodyLimit, Limits
from castlist.gateway.problems import answer_problems, problems
from castlist.gateway.queries import API_PREFIX
from castlist.gateway.reading import reading_routes
from castlist.gateway.submissions import submission_routes
from castlist.gateway.uploads import upload_routes
from castlist_core.events import Event
from castlist_core.store import Store

BEARER = Security(HTTPBearer(scheme_name="token", description="`CASTLIST_TOKEN`", auto_error=False))
"""Tells OpenAPI that a route needs the token. TokenGuard is what demands it."""


def build_api(
    store: Store, publish: Callable[[Event], None], token: str, limits: Limits, stopping: threading.Event
) -> FastAPI:
    """`publish` blocks until the bus has the event, and may raise Outage. `stopping` ends the uploads."""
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
    api.add_middleware(TokenGuard, token=token, open_paths=("/healthz", "/readyz"))
    for routes in (
        upload_routes(store, limits, stopping),
        submission_routes(store, publish, limits),
        correction_routes(store, publish, limits),
        reading_routes(store),
    ):
        api.include_router(
            routes, prefix=API_PREFIX, dependencies=[BEARER], responses=problems(401, 422, 503)
        )
    return api
