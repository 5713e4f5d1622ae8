"""A gateway of the command's own, for an operator who has the variables of Kafka and S3."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import SecretStr

from castlist.app.cluster.api_server import serving_api
from castlist.app.cluster.deployment import deployment
from castlist.app.cluster.monitoring import Probes
from castlist.app.cluster.settings import ServiceSettings


@contextmanager
def own_gateway() -> Iterator[tuple[str, str]]:
    """Its address, which is on this machine only, and its token."""
    token = secrets.token_urlsafe()
    settings = ServiceSettings(host="127.0.0.1", port=0, token=SecretStr(token))
    with deployment() as (bus, store), serving_api(Probes(lambda: True, bytes), bus, store, settings) as port:
        yield f"http://{settings.host}:{port}", token
