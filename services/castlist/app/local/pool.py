"""Workers on this machine, which keep their models while any number of episodes pass through."""

import queue
import tempfile
import threading
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from castlist.app.local.bus import LocalBus
from castlist.app.stages import stages
from castlist_core.bus import Message
from castlist_core.errors import CastlistError, RunFailed
from castlist_core.events import EpisodeSubmitted, Event, RunEvent, RunStarted, StageFailed, Topic, read_event
from castlist_core.keys import RunKeys, slug
from castlist_core.models.folder import ReadyModels
from castlist_core.records.runs import Run
from castlist_core.settings import Service
from castlist_core.stage import Handler, Stage
from castlist_core.store.folder import FolderStore
from castlist_core.worker.child import Ending, Outcome
from castlist_core.worker.loop import Observer, RetryPolicy, Worker

_LOOK_SECONDS = 0.1  # between looks for a worker that is idle, or has died


class Work(NamedTuple):
    submitted: EpisodeSubmitted
    store: FolderStore
    """In which the submission's keys stand for this episode's files."""


class Ended(NamedTuple):
    work: Work
    run: Run | None
    """None if the submission was not admitted."""
    error: CastlistError | None
    """None if the store has the run's result."""


def work_through(
    works: Sequence[Work],
    models: ReadyModels,
    count: int,
    observer: Observer,
    started: Callable[[Work], None] = lambda _: None,
) -> Generator[Ended, None, None]:
    """Give each episode as it ends. No two may have the same ids.

    One is started only when a worker would be idle, so at most `count` are in flight.
    """
    by_path = {work.submitted.path: work for work in works}
    waiting = deque(works)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="castlist-")))
        desk = _Desk(folder, stores={path: work.store for path, work in by_path.items()})
        flow = [replace(s, load=_AtDesk(s)) for s in stages(models.folder, models.pack).values()]
        bus, watch = _CountingBus({t for stage in flow for t in stage.topics}), _Watch(observer, desk)
        threads = stack.enter_context(ThreadPoolExecutor(count))
        running = []
        for _ in range(count):
            worker = Worker("local", flow, bus, desk, watch, RetryPolicy())
            stack.callback(worker.stop)
            running.append(threads.submit(worker.run))
        while by_path:
            for _ in range(min(len(waiting), count - bus.load)):
                started(work := waiting.popleft())
                bus.publish([Message.of(work.submitted)])
            for future in running:
                if future.done():
                    future.result()
            try:
                path = bus.settled.get(timeout=_LOOK_SECONDS)
            except queue.Empty:
                continue
            yield watch.ending_of(by_path.pop(path))


@dataclass(frozen=True)
class _Desk(FolderStore):
    """The workers' own store, for as long as they run. It takes each episode's store to their children."""

    stores: Mapping[str, FolderStore] = field(default_factory=dict)

    def abandon(self, path: str) -> None:
        self.put(slug(path), b"")

    def has_abandoned(self, path: str) -> bool:
        return self.has(slug(path))


@dataclass(frozen=True)
class _AtDesk:
    """Loads a handler that works in its episode's store, and stops once the episode is lost."""

    stage: Stage

    def __call__(self) -> Handler:
        handler = self.stage.load()

        def handle(event: Event, desk: object) -> Iterator[Event | Sequence[Event]]:
            assert isinstance(desk, _Desk)
            path = _path_of(event)
            if isinstance(event, StageFailed) or not desk.has_abandoned(path):
                for output in handler(event, desk.stores[path]):
                    if desk.has_abandoned(path):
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

    def __init__(self, observer: Observer, desk: _Desk) -> None:
        self._observer = observer
        self._desk = desk
        self._lock = threading.Lock()
        self._runs: dict[str, Run] = {}
        self._errors: dict[str, CastlistError] = {}

    def published(self, event: Event) -> None:
        if isinstance(event, RunStarted):
            self._runs[event.run.path] = event.run
        elif isinstance(event, StageFailed) and event.failure.segment is None:
            self._lose(event, RunFailed(f"the {event.failure.service} failed: {event.failure.reason}"))
        with self._lock:
            self._observer.published(event)

    def handled(self, service: Service, event: Event, ending: Ending, seconds: float) -> None:
        if ending.refusal:
            self._lose(event, ending.refusal)
        elif ending.outcome is Outcome.FAULT and service is Service.GATEWAY:
            self._lose(event, RunFailed(ending.reason))
        with self._lock:
            self._observer.handled(service, event, ending, seconds)

    def ending_of(self, work: Work) -> Ended:
        run, error = self._runs.pop(work.submitted.path, None), self._errors.pop(work.submitted.path, None)
        if not error and not (run and work.store.has(RunKeys.of(run).result)):
            error = RunFailed(
                f"another command has submitted this episode anew in {work.store.root}, and replaced this run"
            )
        return Ended(work, run, error)

    def _lose(self, event: Event, error: CastlistError) -> None:
        self._errors.setdefault(_path_of(event), error)
        self._desk.abandon(_path_of(event))


def _path_of(event: Event) -> str:
    assert isinstance(event, RunEvent | EpisodeSubmitted)
    return event.run.path if isinstance(event, RunEvent) else event.path
