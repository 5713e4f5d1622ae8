"""An API served on a thread."""

import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from fastapi import FastAPI

from castlist_core.errors import RefusedInput

_GRACE_SECONDS = 5  # for requests in progress, within the ten that Docker allows before it kills


def listening(host: str, port: int) -> socket.socket:
    """Bound here, since uvicorn would answer a taken port by ending its thread."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise RefusedInput(f"{host}:{port}", f"cannot listen there ({cause})") from error


@contextmanager
def running(api: FastAPI, listener: socket.socket, stopping: threading.Event) -> Iterator[None]:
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
