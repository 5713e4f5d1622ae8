"""The gateway's API, served on a thread beside its worker."""

import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

import uvicorn
from fastapi import APIRouter, FastAPI, HTTPException, Response
from prometheus_client import CONTENT_TYPE_LATEST

from castlist.app.config import ServiceSettings
from castlist.app.monitoring import Probes
from castlist.gateway.api import BEARER, build_api
from castlist.gateway.limits import Limits
from castlist_core.bus import Bus, Message
from castlist_core.errors import RefusedInput
from castlist_core.store import Store

_GRACE_SECONDS = 5  # for requests in progress, within the ten that Docker allows before it kills


@contextmanager
def serving_api(probes: Probes, bus: Bus, store: Store, settings: ServiceSettings) -> Iterator[None]:
    """Raises RefusedInput if the address cannot be listened on."""
    assert settings.token, "the API is never served without a token"
    stopping = threading.Event()
    api = build_api(
        store,
        lambda event: bus.publish([Message.of(event)]),
        settings.token.get_secret_value(),
        Limits(upload_bytes=settings.max_upload_bytes),
        stopping,
    )
    api.include_router(_probe_routes(probes))
    with _listening(settings.host, settings.port) as listener, _running(api, listener, stopping):
        yield


def _listening(host: str, port: int) -> socket.socket:
    """Bound here, since uvicorn would answer a taken port by ending its thread."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise RefusedInput(f"{host}:{port}", f"cannot listen there ({cause})") from error


@contextmanager
def _running(api: FastAPI, listener: socket.socket, stopping: threading.Event) -> Iterator[None]:
    """Off the main thread uvicorn handles no signal, and with no `log_config` it logs through the root."""
    config = uvicorn.Config(
        api,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    config.load()
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="api", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        server.should_exit = True
        thread.join(_GRACE_SECONDS + 1)


def _probe_routes(probes: Probes) -> APIRouter:
    """Health is answered on the event loop, so that it never waits behind calls to a store that is down."""
    routes = APIRouter(tags=["operations"], default_response_class=Response)

    @routes.get("/healthz")
    async def health() -> Response:
        """The process is alive."""
        return Response()

    @routes.get("/readyz", responses={503: {"description": "Not ready"}})
    async def readiness() -> Response:
        """The gateway's worker is in its consumer group, and is not waiting out an outage."""
        if not probes.ready():
            raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, "the gateway's worker is not ready")
        return Response()

    @routes.get("/metrics", dependencies=[BEARER])
    def metrics() -> Response:
        """In Prometheus's text format."""
        return Response(probes.metrics(), media_type=CONTENT_TYPE_LATEST)

    return routes
