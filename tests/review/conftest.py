import threading

import pytest

from castlist.app.http_server import listening, running
from castlist.gateway.api import build_api
from castlist.gateway.limits import Limits
from tests.gateway.runs import TOKEN
from tests.namer.library import Library


@pytest.fixture
def library(store):
    """Its `pilot` has Ann and Bob in turn for eight shots, then a stranger for three, and another for one."""
    library = Library(store)
    episode = library.episode(Ann="Ann", Bob="Bob")
    episode.turns[3] = episode.turns[3].model_copy(update={"text": "The café isn’t open."})
    for person in ("stranger", "stranger", "stranger", "passer-by"):
        episode.shot(person)
    library.add("pilot", episode)
    library.pilot = episode
    return library


@pytest.fixture
def api(library):
    """The gateway, with the real namer in place of the bus."""
    return build_api(library.store, library.handle, TOKEN, Limits(upload_bytes=0), threading.Event())


@pytest.fixture
def gateway(api):
    with listening("127.0.0.1", 0) as listener, running(api, listener, threading.Event()):
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
