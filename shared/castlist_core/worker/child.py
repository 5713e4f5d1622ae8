"""The process in which handlers run, so that a crash or a hang takes nothing else with it."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from castlist_core.errors import Outage, RefusedInput
from castlist_core.events import Event
from castlist_core.settings import Service
from castlist_core.stage import Handler, Stage
from castlist_core.store import Store

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.25
_PIPES_ARE_FILES = os.name == "posix"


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

    def __init__(self, store: Store, silence_seconds: float) -> None:
        self._store = store
        self._silence_seconds = silence_seconds
        self._running: tuple[BaseProcess, Connection] | None = None

    def run(
        self, stage: Stage, event: Event, publish: Callable[[list[Event]], None], tick: Callable[[], None]
    ) -> Ending:
        """Handle one event. `tick` is called while waiting; if it or `publish` raises, the child stops."""
        process, pipe = self._started()
        try:
            _send(pipe, (stage, event))
            while isinstance(reply := self._receive(pipe, tick), list):
                publish(reply)
                _send(pipe, None)
            return reply
        except EOFError:
            process.join()
            self.stop()
            return Ending(Outcome.FAULT, f"the handler crashed with exit code {process.exitcode}")
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        if self._running:
            process, pipe = self._running
            self._running = None
            process.kill()
            process.join()
            pipe.close()

    def _started(self) -> tuple[BaseProcess, Connection]:
        if self._running and not self._running[0].is_alive():
            self.stop()
        if not self._running:
            # Neither kafka-python nor OpenVINO survives a fork.
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            printed, stderr = context.Pipe(duplex=False)
            process = context.Process(target=_serve, args=(theirs, stderr, self._store), daemon=True)
            process.start()
            theirs.close()
            stderr.close()
            threading.Thread(target=_log_printed, args=(printed,), daemon=True).start()
            self._running = process, ours
        return self._running

    def _receive(self, pipe: Connection, tick: Callable[[], None]) -> list[Event] | Ending:
        # Ticks are counted and the clock is not read: time spent frozen is not the handler's fault.
        for _ in range(round(self._silence_seconds / _TICK_SECONDS)):
            if pipe.poll(_TICK_SECONDS):
                try:
                    reply: list[Event] | Ending = pipe.recv()
                except ConnectionError as error:
                    raise EOFError from error
                return reply
            tick()
        self.stop()
        return Ending(Outcome.FAULT, f"the handler hung: nothing from it in {self._silence_seconds:g} s")


def _send(pipe: Connection, content: object) -> None:
    try:
        pipe.send(content)
    except ConnectionError as error:
        raise EOFError from error


def _log_printed(printed: Connection) -> None:
    """Libraries print past `logging`, as PyAV does when two reads fail, which would break a JSON log."""
    with printed:
        while _PIPES_ARE_FILES and (text := os.read(printed.fileno(), 1 << 16)):
            log.warning("a handler printed: %s", text.decode(errors="replace").rstrip())


def _serve(pipe: Connection, stderr: Connection, store: Store) -> None:
    if _PIPES_ARE_FILES:
        os.dup2(stderr.fileno(), sys.stderr.fileno())
    for ignored in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ignored, signal.SIG_IGN)  # sent to the whole group; the worker decides
    threading.Thread(target=_end_with_parent, daemon=True).start()
    handlers: dict[Service, Handler] = {}

    def batches(stage: Stage, event: Event) -> Iterator[list[Event]]:
        if stage.service not in handlers:
            handlers[stage.service] = stage.load()
        for output in handlers[stage.service](event, store):
            yield [output] if isinstance(output, Event) else list(output)

    try:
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
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
