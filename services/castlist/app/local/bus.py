"""A bus inside one process. It has a single group, and forgets everything when the process ends."""

import threading
from collections.abc import Collection, Sequence

from castlist_core.bus import Bus, Message, Subscription
from castlist_core.topics import Topic


class LocalBus(Bus):
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._waiting: list[Message] = []
        self._held: set[tuple[Topic, bytes]] = set()

    def publish(self, messages: Sequence[Message]) -> None:
        with self._changed:
            self._waiting += messages
            self._changed.notify_all()

    def subscribe(self, group: str, topics: Collection[Topic]) -> Subscription:
        return _LocalSubscription(self, topics)

    def hold(self, topics: Collection[Topic], timeout: float) -> Message | None:
        with self._changed:
            message = self._changed.wait_for(lambda: self._next(topics), timeout)
            if message:
                self._waiting.remove(message)
                self._held.add((message.topic, message.key))
            return message

    def release(self, message: Message, *, handled: bool) -> None:
        with self._changed:
            self._held.remove((message.topic, message.key))
            if not handled:
                self._waiting.insert(0, message)
            self._changed.notify_all()

    def _next(self, topics: Collection[Topic]) -> Message | None:
        free = (m for m in self._waiting if m.topic in topics and (m.topic, m.key) not in self._held)
        return next(free, None)


class _LocalSubscription(Subscription):
    def __init__(self, bus: LocalBus, topics: Collection[Topic]) -> None:
        self._bus = bus
        self._topics = topics
        self._message: Message | None = None

    @property
    def ready(self) -> bool:
        return True

    def take(self, timeout: float) -> Message | None:
        self._message = self._bus.hold(self._topics, timeout)
        return self._message

    def keep_alive(self) -> None:
        """No session can run out here."""

    def acknowledge(self) -> None:
        self._release(handled=True)

    def close(self) -> None:
        self._release(handled=False)

    def _release(self, *, handled: bool) -> None:
        if self._message:
            self._bus.release(self._message, handled=handled)
            self._message = None
