"""The process in which handlers run, so that a crash or a hang takes nothing else with it."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from multiprocessing.connection import Connection, Pipe
from typing import IO

from castlist_core.errors import RefusedInput
from castlist_core.events import Event
from castlist_core.processor import Stopwatch, give_way
from castlist_core.settings import Priority
from castlist_core.stage import Stage
from castlist_core.store import Store

log = logging.getLogger(__name__)

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
"""They are sent to a whole process group, and the worker decides what becomes of its child."""

_TICK_SECONDS = 0.25
# castlist spreads over cores by processes, where a library's own threads would only compete.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")


class Outcome(StrEnum):
    DONE = "done"
    REFUSED = "refused"
    OUTAGE = "outage"
    FAULT = "fault"


@dataclass(frozen=True)
class Ending:
    """How one call of a handler ended."""

    outcome: Outcome
    reason: str = ""
    trace: str = ""
    cpu_seconds: float = 0.0
    refusal: RefusedInput | None = None


class Child:
    """Started at the first event, and again after it has died or been stopped."""

    def __init__(self, store: Store, silence_seconds: float, priority: Priority) -> None:
        self._store = store
        self._silence_seconds = silence_seconds
        self._priority = priority
        self._running: tuple[subprocess.Popen[bytes], Connection] | None = None

    def run(
        self, stage: Stage, event: Event, publish: Callable[[list[Event]], None], tick: Callable[[], None]
    ) -> Ending:
        """Handle one event. `tick` is called while waiting; if it or `publish` raises, the child stops."""
        if self._running and self._running[0].poll() is not None:
            self.stop()
        fresh = not self._running
        process, pipe = self._running = self._running or _start()
        try:
            if fresh:
                if self._priority is Priority.BACKFILL:
                    give_way(process.pid)
                _send(pipe, self._store)
            _send(pipe, (stage, event))
            while isinstance(reply := self._receive(process.pid, pipe, tick), list):
                publish(reply)
                _send(pipe, None)
            return reply
        except EOFError:
            process.wait()
            self.stop()
            return Ending(Outcome.FAULT, f"the handler crashed with exit code {process.returncode}")
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        if self._running:
            process, pipe = self._running
            self._running = None
            process.kill()
            process.wait()
            pipe.close()
            assert process.stdin
            process.stdin.close()

    def _receive(self, pid: int, pipe: Connection, tick: Callable[[], None]) -> list[Event] | Ending:
        # Ticks are counted and the clock is not read: time spent frozen is not the handler's fault.
        silence = Stopwatch(pid)
        while silence.seconds < self._silence_seconds:
            if pipe.poll(_TICK_SECONDS):
                try:
                    return pipe.recv()
                except ConnectionError as error:
                    raise EOFError from error
            silence.advance(_TICK_SECONDS)
            tick()
        self.stop()
        return Ending(Outcome.FAULT, f"the handler hung: nothing from it in {self._silence_seconds:g} s")


def _start() -> tuple["subprocess.Popen[bytes]", Connection]:
    """Neither kafka-python nor OpenVINO survives a fork, and a spawn runs the caller's script again."""
    ours, theirs = Pipe()
    with theirs, _stop_signals_blocked():
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "castlist_core.worker.serving", str(theirs.fileno())],
            stdin=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pass_fds=[theirs.fileno()],
            env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
    threading.Thread(target=_log_printed, args=(process.stderr,), daemon=True).start()
    return process, ours


@contextmanager
def _stop_signals_blocked() -> Iterator[None]:
    """A child inherits the mask, so it cannot be interrupted before it comes to ignore these signals."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _send(pipe: Connection, content: object) -> None:
    try:
        pipe.send(content)
    except ConnectionError as error:
        raise EOFError from error


def _log_printed(printed: IO[bytes]) -> None:
    """Libraries print past `logging`, as PyAV does when two reads fail, which would break a JSON log."""
    with printed:
        while text := os.read(printed.fileno(), 1 << 16):
            log.warning("a handler printed: %s", text.decode(errors="replace").rstrip())
