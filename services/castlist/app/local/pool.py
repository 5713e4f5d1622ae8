"""Workers on this machine, which keep their models while any number of episodes pass through."""

import os
import queue
import tempfile
import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from castlist.app.local.bus import LocalBus
from castlist_core.bus import Message
from castlist_core.errors import CastlistError, RunFailed
from castlist_core.events import (
    EpisodeSubmitted,
    Event,
    RunEvent,
    RunStarted,
    StageFailed,
    VideoScanned,
    read_event,
)
from castlist_core.keys import slug
from castlist_core.records.base import Stored
from castlist_core.records.runs import Episode, Run
from castlist_core.stage import Handler, Stage
from castlist_core.store import Store
from castlist_core.store.folder import FolderStore
from castlist_core.topics import Topic
from castlist_core.worker.child import Ending, Outcome
from castlist_core.worker.loop import Observer, RetryPolicy, Worker

_LOOK_SECONDS = 0.1  # between looks for a worker that is idle, or has died


class Ended(NamedTuple):
    run: Run | None
    """None if the submission was not admitted."""
    error: CastlistError | None
    last_fault: str | None
    """Explains a run with no result whose failure could not be stored either, as on a full disk."""


class Pool:
    """For one thread. No two episodes in it may have the same ids."""

    def __init__(self, library: Path, stages: Sequence[Stage], workers: int, observer: Observer) -> None:
        self._workers = workers
        self._exits = stack = ExitStack()
        self._desk = FolderStore(Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="castlist-"))))
        flow = [replace(stage, load=partial(_load_for_library, stage, library)) for stage in stages]
        self._bus = _CountingBus({kind.topic for stage in flow for kind in stage.consumes})
        self._watch = _Watch(observer, self._desk)
        self._ended: dict[str, Ended] = {}
        threads = stack.enter_context(ThreadPoolExecutor(workers))
        self._running = []
        for _ in range(workers):
            worker = Worker("local", flow, self._bus, self._desk, self._watch, RetryPolicy())
            stack.callback(worker.stop)
            self._running.append(threads.submit(worker.run))

    def start(self, submitted: EpisodeSubmitted, files: Mapping[str, Path]) -> None:
        """It waits until a worker would be idle. `files` has a path for each of the submission's keys."""
        while self._bus.load >= self._workers:
            self.wait()
        self._desk.write(slug(submitted.path), _Files(paths={key: os.fsencode(files[key]) for key in files}))
        self._bus.publish([Message.of(submitted)])

    def wait(self) -> None:
        """For a moment, or until an episode ends."""
        for future in self._running:
            if future.done():
                future.result()
        with suppress(queue.Empty):
            path = self._bus.settled.get(timeout=_LOOK_SECONDS)
            self._ended[path] = self._watch.ending_of(path)

    def ending_of(self, episode: Episode) -> Ended | None:
        """It is given once."""
        while not self._bus.settled.empty():
            self.wait()
        return self._ended.pop(episode.path, None)

    def close(self) -> None:
        self._exits.close()


class _Files(Stored):
    """An episode's own, in the workers' temporary store. It is deleted once the episode is lost."""

    paths: dict[str, bytes] = Field(default_factory=dict)


def _load_for_library(stage: Stage, library: Path) -> Handler:
    """A handler that works in the library, with its episode's files, and stops once the episode is lost."""
    handler = stage.load()

    def handle(event: Event, desk: Store) -> Iterator[Event | Sequence[Event]]:
        key = slug(_path_of(event))
        if (files := desk.find(key, _Files)) or isinstance(event, StageFailed):
            outside = {own: Path(os.fsdecode(path)) for own, path in (files or _Files()).paths.items()}
            for output in handler(event, FolderStore(library, outside)):
                if not desk.has(key):
                    return
                yield output

    return handle


class _CountingBus(LocalBus):
    """Knows when the last of an episode's events has been handled."""

    def __init__(self, topics: set[Topic]) -> None:
        super().__init__()
        self._topics = topics
        self._counting = threading.Lock()
        self._open: Counter[str] = Counter()
        self.settled: queue.SimpleQueue[str] = queue.SimpleQueue()

    @property
    def load(self) -> int:
        """The events that are waiting or in hand."""
        with self._counting:
            return self._open.total()

    def publish(self, messages: Sequence[Message]) -> None:
        """Those that no stage consumes are dropped, or a long batch would hold every name."""
        consumed = [message for message in messages if message.topic in self._topics]
        with self._counting:
            self._open.update(_path_of(read_event(message.value)) for message in consumed)
        super().publish(consumed)

    def release(self, message: Message, *, handled: bool) -> None:
        super().release(message, handled=handled)
        if handled:
            path = _path_of(read_event(message.value))
            with self._counting:
                self._open[path] -= 1
                if not self._open[path]:
                    del self._open[path]
                    self.settled.put(path)


class _Watch(Observer):
    """Learns each episode's run, and whether it has failed as a whole."""

    def __init__(self, observer: Observer, desk: Store) -> None:
        self._observer = observer
        self._desk = desk
        self._lock = threading.Lock()
        self._runs: dict[str, Run] = {}
        self._errors: dict[str, CastlistError] = {}
        self._faults: dict[str, str] = {}

    def published(self, event: Event) -> None:
        if isinstance(event, RunStarted):
            self._runs[event.run.path] = event.run
        elif isinstance(event, StageFailed) and event.failure.segment is None and not event.failure.refused:
            self._lose(event, RunFailed(f"the {event.failure.service} failed: {event.failure.reason}"))
        with self._lock:
            self._observer.published(event)

    def handled(self, service: str, event: Event, ending: Ending, seconds: float) -> None:
        if ending.outcome is Outcome.FAULT:
            self._faults[_path_of(event)] = f"the {service} failed: {ending.reason}"
        if ending.refusal and isinstance(event, VideoScanned):
            # The text is at fault and the video is already cut, so its analysis goes on, for the right text.
            self._errors.setdefault(_path_of(event), ending.refusal)
        elif ending.refusal:
            self._lose(event, ending.refusal)
        elif ending.outcome is Outcome.FAULT and service == "gateway":
            self._lose(event, RunFailed(ending.reason))
        with self._lock:
            self._observer.handled(service, event, ending, seconds)

    def ending_of(self, path: str) -> Ended:
        return Ended(self._runs.pop(path, None), self._errors.pop(path, None), self._faults.pop(path, None))

    def _lose(self, event: Event, error: CastlistError) -> None:
        self._errors.setdefault(_path_of(event), error)
        self._desk.delete([slug(_path_of(event))])


def _path_of(event: Event) -> str:
    assert isinstance(event, RunEvent | EpisodeSubmitted)
    return event.run.path if isinstance(event, RunEvent) else event.path
