"""Which backend a command works on. This is the one place that decides."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from castlist.app.backend import Backend
from castlist_core.errors import RefusedInput
from castlist_core.settings import Pack, Priority

_DEFAULT_GATEWAY = "http://127.0.0.1:8000"
_SERVERS = ("CASTLIST_S3_ENDPOINT", "CASTLIST_KAFKA_SERVERS")
_OUTAGE_SECONDS = 15.0
_WAITING_OUTAGE_SECONDS = 600.0  # enough for a gateway to be deployed anew


@contextmanager
def open_backend(
    library: Path | None,
    gateway: str | None,
    *,
    waiting: bool = False,
    creates: bool = False,
    priority: Priority = Priority.NORMAL,
    folders: Sequence[Path] = (),
    models: Path | None = None,
    pack: Pack | None = None,
) -> Iterator[Backend]:
    """A library; else a gateway; else, for lack of its variables, the Kafka and S3 that are described.

    `gateway` is an address that was typed, for which Kafka and S3 never stand in.
    A library must exist, unless the command `creates` one. The token is no argument, since other users of a
    machine can read a command line.
    """
    if library:
        if not (creates or library.is_dir()):
            raise RefusedInput(str(library), "there is no such folder")
        from castlist.app.local.backend import LocalBackend

        with closing(LocalBackend(library, folders=folders, models=models, pack=pack, workers=1)) as local:
            yield local
        return

    from castlist.app.remote.backend import RemoteBackend
    from castlist.app.remote.client import GatewayClient

    with ExitStack() as stack:
        token = os.environ.get("CASTLIST_TOKEN", "")
        address = os.environ.get("CASTLIST_GATEWAY") if gateway is None else gateway
        is_direct = gateway is None and not (address and token) and all(map(os.environ.get, _SERVERS))
        if is_direct:
            from castlist.app.cluster.api_server import own_gateway

            address, token = stack.enter_context(own_gateway())
        outage_seconds = _WAITING_OUTAGE_SECONDS if waiting else _OUTAGE_SECONDS
        client = GatewayClient(address or _DEFAULT_GATEWAY, token, outage_seconds)
        if is_direct:
            client.name = client.url = f"the deployment on {os.environ['CASTLIST_KAFKA_SERVERS']}"
        yield stack.enter_context(closing(RemoteBackend(client, priority)))
