"""Take an event, handle it, publish, acknowledge."""

import logging
import math
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from castlist_core import keys
from castlist_core.bus import Bus, Message, Rejected, Subscription
from castlist_core.errors import Outage, UnreadableRecord
from castlist_core.events import DeadLetter, Event, RunEvent, SegmentEvent, StageFailed, read_event
from castlist_core.records.base import Stored
from castlist_core.records.runs import Failure
from castlist_core.settings import Priority
from castlist_core.stage import Stage
from castlist_core.store import Store
from castlist_core.worker.child import Child, Ending, Outcome

log = logging.getLogger(__name__)
T = TypeVar("T")

# A dead letter must itself fit in a message. Every valid event is far smaller than this.
_MAX_ORIGINAL = 900_000  # bytes
_MAX_REASON = 2000  # characters


@dataclass(frozen=True)
class RetryPolicy:
    attempts: int = 3
    """Tries at one event. An outage or a clean handover is none."""
    silence_seconds: float = 600.0
    """A handler that neither yields nor ends in this time has hung."""
    outage_seconds: float = 1.0
    """The wait before asking a store or a bus that did not answer again."""
    idle_seconds: float = math.inf
    """After this long without an event the child is stopped, which frees its models' memory."""


class Observer:
    """Is told of a worker's doings, on the worker's thread."""

    def published(self, event: Event) -> None: ...

    def handled(self, service: str, event: Event, ending: Ending, seconds: float) -> None: ...


class _Attempts(Stored):
    """Written before a handler starts, so that an event that kills the whole worker is counted too."""

    started: int = 0
    reason: str = "the worker died while handling it"


class _Stopped(Exception):
    pass


class Worker:
    def __init__(
        self,
        group: str,
        stages: Sequence[Stage],
        bus: Bus,
        store: Store,
        observer: Observer,
        retries: RetryPolicy,
        priority: Priority = Priority.NORMAL,
    ) -> None:
        self._stages = [(stage, stage.topics_at(priority)) for stage in stages]
        self._bus = bus
        self._store = store
        self._observer = observer
        self._retries = retries
        self._subscription: Subscription = bus.subscribe(group, {t for _, own in self._stages for t in own})
        self._child = Child(store, retries.silence_seconds, priority)
        self._stopping = threading.Event()
        self._waiting = False

    @property
    def ready(self) -> bool:
        return self._subscription.ready and not self._waiting

    def run(self) -> None:
        """Work until `stop`. An event in hand at that time is left for the next worker."""
        worked = time.monotonic()
        try:
            while not self._stopping.is_set():
                if message := self._subscription.take(timeout=0.25):
                    self._dispatch(message)
                    self._subscription.acknowledge()
                    worked = time.monotonic()
                elif time.monotonic() - worked > self._retries.idle_seconds:
                    self._child.stop()
        except _Stopped:
            pass
        finally:
            self._child.stop()
            self._subscription.close()

    def stop(self) -> None:
        self._stopping.set()

    def _dispatch(self, message: Message) -> None:
        stages = [stage for stage, topics in self._stages if message.topic in topics]
        try:
            event = read_event(message.value)
            if event.destination != message.topic:
                raise UnreadableRecord(f"{event.type} does not belong on {message.topic}")
        except UnreadableRecord as error:
            self._report([_dead_letter(stages[0].service, message, str(error))])
            return
        for stage in stages:
            if isinstance(event, stage.consumes):
                self._outlasting_outages(self._settle, stage, event, message)

    def _settle(self, stage: Stage, event: Event, message: Message) -> None:
        """Handle an event, or publish why it cannot be."""
        key = f"{keys.ATTEMPTS}{stage.service}/{keys.digest(message.value or b'')}"
        attempts = self._store.find(key, _Attempts) or _Attempts()
        ending = Ending(Outcome.FAULT, attempts.reason)
        while ending.outcome in (Outcome.FAULT, Outcome.OUTAGE) and attempts.started < self._retries.attempts:
            ending = self._attempt(stage, event, key, attempts)
            if ending.outcome is Outcome.FAULT:
                attempts = _Attempts(started=attempts.started + 1, reason=ending.reason)
            elif ending.outcome is Outcome.OUTAGE:
                self._wait_out(ending.reason)
        if ending.outcome is not Outcome.DONE:
            self._report(_giving_up(stage.service, event, message, ending))
        self._outlasting_outages(self._store.delete, [key])

    def _attempt(self, stage: Stage, event: Event, key: str, before: _Attempts) -> Ending:
        started = time.monotonic()
        try:
            self._outlasting_outages(self._store.write, key, _Attempts(started=before.started + 1))
            ending = self._child.run(stage, event, self._publish, self._tick)
        except Rejected as rejection:
            ending = Ending(Outcome.FAULT, str(rejection))
        except (_Stopped, KeyboardInterrupt):
            self._outlasting_outages(self._store.write, key, before)
            raise
        self._observer.handled(stage.service, event, ending, time.monotonic() - started)
        return ending

    def _publish(self, events: list[Event]) -> None:
        self._outlasting_outages(self._bus.publish, [Message.of(event) for event in events])
        for event in events:
            self._observer.published(event)

    def _report(self, events: list[Event]) -> None:
        """News of a failure fits a stock topic and must not be lost, so a rejection waits for an admin."""
        while True:
            try:
                return self._publish(events)
            except Rejected as rejection:
                self._wait_out(str(rejection))

    def _outlasting_outages(self, call: Callable[..., T], *arguments: object) -> T:
        while True:
            try:
                return call(*arguments)
            except Outage as outage:
                self._wait_out(str(outage))

    def _wait_out(self, outage: str) -> None:
        log.warning("waiting: %s", outage)
        self._waiting = True
        self._stopping.wait(self._retries.outage_seconds)
        self._waiting = False
        self._tick()

    def _tick(self) -> None:
        if self._stopping.is_set():
            raise _Stopped
        self._subscription.keep_alive()


def _giving_up(service: str, event: Event, message: Message, ending: Ending) -> list[Event]:
    """A run hears of its failure. A dead letter holds what is not the user's to mend, or has no run."""
    refused = ending.outcome is Outcome.REFUSED
    letter = _dead_letter(service, message, ending.reason)
    if not isinstance(event, RunEvent) or isinstance(event, StageFailed):
        return [letter]
    segment = event.segment if isinstance(event, SegmentEvent) else None
    failure = Failure(service=service, reason=letter.reason, refused=refused, segment=segment)
    failed = StageFailed(run=event.run, failure=failure)
    return [failed] if refused else [letter, failed]


def _dead_letter(service: str, message: Message, reason: str) -> DeadLetter:
    return DeadLetter(
        service=service,
        reason=reason[:_MAX_REASON],
        source=message.topic,
        original=(message.value or b"")[:_MAX_ORIGINAL],
    )
