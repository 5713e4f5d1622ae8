"""Handlers that misbehave on request. A worker's child imports them."""

import os
import time

from castlist_core.errors import Outage, RefusedInput
from castlist_core.events import FacesTracked


def load():
    return handle


def handle(event, store):
    """Each call follows the next step of the run's `steps`, and notes in the store that it was made."""
    call = len(store.keys("calls/"))
    store.put(f"calls/{call}", b"")
    match event.run.inputs.meta["steps"].split()[call]:
        case "crash":
            os._exit(9)
        case "hang":
            time.sleep(60)
        case "report":
            store.put("process", str(os.getpid()).encode())
        case "raise":
            raise ValueError("bad luck")
        case "refuse":
            raise RefusedInput("video.mp4", "it has no picture")
        case "outage":
            raise Outage("the store is away")
    yield FacesTracked(run=event.run, segment=event.segment)
