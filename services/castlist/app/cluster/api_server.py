"""The gateway's API, served on a thread beside its worker, or for the length of one command."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from fastapi import APIRouter, HTTPException, Response
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import SecretStr

from castlist.app.cluster.deployment import deployment
from castlist.app.cluster.monitoring import Probes
from castlist.app.cluster.settings import ServiceSettings
from castlist.app.http_server import listening, running
from castlist.gateway.api import BEARER, build_api
from castlist.gateway.limits import Limits
from castlist_core.bus import Bus, Message
from castlist_core.store import Store


@contextmanager
def serving_api(probes: Probes, bus: Bus, store: Store, settings: ServiceSettings) -> Iterator[int]:
    """Gives the port. Raises RefusedInput if the address cannot be listened on."""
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
    with listening(settings.host, settings.port) as listener, running(api, listener, stopping):
        yield listener.getsockname()[1]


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


@contextmanager
def own_gateway() -> Iterator[tuple[str, str]]:
    """For an operator who has the variables of Kafka and S3. Gives a local address, and its token."""
    token = secrets.token_urlsafe()
    settings = ServiceSettings(host="127.0.0.1", port=0, token=SecretStr(token))
    with deployment() as (bus, store), serving_api(Probes(lambda: True, bytes), bus, store, settings) as port:
        yield f"http://{settings.host}:{port}", token
