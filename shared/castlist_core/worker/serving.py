"""The child's side: `python -m castlist_core.worker.serving SOCKET` runs handlers as it is told."""

import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from dataclasses import replace
from multiprocessing.connection import Connection

from castlist_core.errors import Outage, RefusedInput
from castlist_core.events import Event
from castlist_core.stage import Handler, Stage
from castlist_core.worker.child import STOP_SIGNALS, Ending, Outcome


def _serve(pipe: Connection) -> None:
    for ignored in STOP_SIGNALS:
        signal.signal(ignored, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    handlers: dict[str, Handler] = {}

    def batches(stage: Stage, event: Event) -> Iterator[list[Event]]:
        if stage.service not in handlers:
            handlers[stage.service] = stage.load()
        for output in handlers[stage.service](event, store):
            yield [output] if isinstance(output, Event) else list(output)

    try:
        store = pipe.recv()
        while True:
            pipe.send(_handle(batches(*pipe.recv()), pipe))
    except (EOFError, ConnectionError):
        return


def _handle(batches: Iterator[list[Event]], pipe: Connection) -> Ending:
    started = time.process_time()
    ending = Ending(Outcome.DONE)
    try:
        for batch in batches:
            pipe.send(batch)
            pipe.recv()
    except RefusedInput as error:
        ending = Ending(Outcome.REFUSED, str(error), refusal=error)
    except Outage as error:
        ending = Ending(Outcome.OUTAGE, str(error))
    except Exception as error:
        reason = str(error) if isinstance(error, OSError) else f"{type(error).__name__}: {error}"
        ending = Ending(Outcome.FAULT, reason, traceback.format_exc())
    return replace(ending, cpu_seconds=time.process_time() - started)


def _end_with_parent() -> None:
    """The parent holds the other end of stdin, and never writes to it."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
