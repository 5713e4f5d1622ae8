"""A chore that a service does beside its events."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger(__name__)


@contextmanager
def repeating(chore: Callable[[], None], pause_seconds: float, failure: str) -> Iterator[None]:
    """Do it after each pause, until the block ends. If it raises, `failure` is logged and it goes on."""
    done = threading.Event()

    def repeat() -> None:
        while not done.wait(pause_seconds):
            try:
                chore()
            except Exception:
                log.exception(failure)

    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        done.set()
