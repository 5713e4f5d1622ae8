"""What only a real socket shows."""

import asyncio
import signal
import socket
import time
import tracemalloc

import httpx2
import pytest
from starlette.exceptions import HTTPException

from castlist.gateway.limits import BodyLimit, Limits
from castlist_core.errors import RefusedInput
from tests.gateway.runs import AUTHORIZED, TOKEN


def begin_upload(port, token, length):
    connection = socket.create_connection(("127.0.0.1", port), timeout=10)
    headers = f"Host: a\r\nAuthorization: Bearer {token}\r\nContent-Length: {length}\r\nExpect: 100-continue"
    connection.sendall(f"PUT /v1/inputs/video HTTP/1.1\r\n{headers}\r\n\r\n".encode())
    return connection


@pytest.mark.parametrize(("ready", "status"), [(True, 200), (False, 503)])
def test_only_health_needs_no_token(serving, ready, status):
    with serving(ready=ready) as url, httpx2.Client(base_url=url) as http:
        assert [http.get(path).status_code for path in ("/healthz", "/readyz", "/metrics")] == [
            200,
            status,
            401,
        ]
        assert http.get("/metrics", headers=AUTHORIZED).text == "castlist_lag 0\n"


def test_signals_are_left_to_the_service(serving):
    before = signal.getsignal(signal.SIGTERM)
    with serving() as url:
        httpx2.get(f"{url}/healthz")
        assert signal.getsignal(signal.SIGTERM) is before


def test_a_taken_port_is_a_clear_error(serving, port):
    message = rf"127.0.0.1:{port}: cannot listen there \(Address already in use\)"
    with socket.create_server(("127.0.0.1", port)), pytest.raises(RefusedInput, match=message), serving():
        pass


@pytest.mark.parametrize(("token", "status"), [("wrong", b"401"), (TOKEN, b"413")])
def test_a_refused_upload_is_answered_before_its_body_is_asked_for(serving, port, token, status):
    with serving(max_upload_bytes=10), begin_upload(port, token, 11) as connection:
        assert connection.recv(12) == b"HTTP/1.1 " + status


def test_an_upload_that_breaks_off_stores_nothing(serving, store, port, caplog):
    with serving(), begin_upload(port, TOKEN, 1000) as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        connection.sendall(b"a" * 999)
        connection.close()
        deadline = time.monotonic() + 30
        while not caplog.messages and time.monotonic() < deadline:
            time.sleep(0.01)
    assert store.keys("") == []
    assert caplog.messages == ["an upload broke off"]


def test_an_upload_is_never_held_in_memory(serving, store):
    with serving() as url, httpx2.Client(base_url=url, headers=AUTHORIZED) as http:
        http.put("/v1/inputs/warm-up", content=b"a")
        tracemalloc.start()
        http.put("/v1/inputs/video", content=(bytes(2**18) for _ in range(256)))
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert store.info("inputs/video").size == 64 * 2**20
    assert peak < 8 * 2**20


def test_a_sender_that_falls_silent_is_given_up():
    async def read(scope, receive, send):
        await receive()

    limited = BodyLimit(read, Limits(upload_bytes=10, silence_seconds=0.01))
    with pytest.raises(HTTPException, match="408: the body stopped arriving"):
        asyncio.run(limited({"type": "http", "method": "PUT", "headers": []}, asyncio.Event().wait, None))
