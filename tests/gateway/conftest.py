import socket
import threading
from contextlib import ExitStack, contextmanager, suppress

import pytest
from fastapi.testclient import TestClient

from castlist.app.cluster.api_server import serving_api
from castlist.app.cluster.monitoring import Probes
from castlist.app.cluster.settings import ServiceSettings
from castlist.gateway.api import build_api
from castlist.gateway.limits import Limits
from castlist_core.errors import RefusedInput
from castlist_core.settings import Pack
from tests.admitting import admit
from tests.gateway.runs import AUTHORIZED, TOKEN


@pytest.fixture
def api_with(store):
    """By default, a submission is admitted as soon as it is published."""

    def admit_at_once(event):
        with suppress(RefusedInput):
            admit(event, store, Pack.BASIC)

    with ExitStack() as stack:

        def api_with(publish=admit_at_once, stopping=None, **limits):
            chosen = Limits(**{"upload_bytes": 10**6, **limits})
            api = build_api(store, publish, TOKEN, chosen, stopping or threading.Event())
            return stack.enter_context(TestClient(api, headers=AUTHORIZED, raise_server_exceptions=False))

        yield api_with


@pytest.fixture
def api(api_with):
    return api_with()


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def serving(store, port):
    """The API on a real socket."""

    @contextmanager
    def serving(bus=None, ready=True, **settings):
        probes = Probes(lambda: ready, lambda: b"castlist_lag 0\n")
        with serving_api(probes, bus, store, ServiceSettings(port=port, token=TOKEN, **settings)):
            yield f"http://127.0.0.1:{port}"

    return serving
