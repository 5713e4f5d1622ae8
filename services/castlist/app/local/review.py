"""`castlist review`: the gateway's review page, for one folder and on this machine only."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlencode

from starlette.middleware.trustedhost import TrustedHostMiddleware

from castlist.app.http_server import listening, running
from castlist.app.local.backend import LocalBackend
from castlist.app.local.workspace import Workspace
from castlist.gateway.api import build_episode_api
from castlist.gateway.routes.page import PAGE_PATH
from castlist_core.events import EpisodeRevised, Event

_LOOPBACK = "127.0.0.1"


@contextmanager
def reviewing(workspace: Workspace, port: int = 0) -> Iterator[str]:
    """Gives the page's address, with a new token in it. Raises RefusedInput if the port is taken."""
    backend = LocalBackend(workspace.store.root, folders=[workspace.out])
    one_at_a_time = threading.Lock()  # or the folder could be left with the older of two revisions

    def publish(event: Event) -> None:
        assert isinstance(event, EpisodeRevised), "only corrections are served"
        with one_at_a_time:
            backend.announce(event)

    token = secrets.token_urlsafe()
    api = build_episode_api(workspace.store, publish, token, workspace.episode)
    # A site that points its own name at this machine still sends that name.
    api.add_middleware(TrustedHostMiddleware, allowed_hosts=[_LOOPBACK, "localhost"])
    with listening(_LOOPBACK, port) as listener, running(api, listener, threading.Event()):
        ids = urlencode(workspace.episode.model_dump(exclude_none=True))
        yield f"http://{_LOOPBACK}:{listener.getsockname()[1]}{PAGE_PATH}?{ids}#token={token}"
