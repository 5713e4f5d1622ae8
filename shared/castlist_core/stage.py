"""A stage: an event and a store go in, events come out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from castlist_core.events import Event
from castlist_core.settings import Priority
from castlist_core.store import Store
from castlist_core.topics import Topic, at_priority

Handler = Callable[[Any, Store], Iterator[Event | Sequence[Event]]]
"""Stores its output, then yields the events that announce it, singly or several at once.

A `yield` returns once the bus has the events. The same event may come again, also to two handlers
at once, and must then lead to the same stored output and be announced again. A handler raises
RefusedInput where the user's input is at fault, and lets every other exception pass.
"""


@dataclass(frozen=True)
class Queue:
    """What one consumer group reads. Kafka's names for the group and the topics have a prefix."""

    group: str
    topics: frozenset[Topic]
    priority: Priority = Priority.NORMAL


@dataclass(frozen=True)
class Stage:
    service: str
    consumes: tuple[type[Event], ...]
    load: Callable[[], Handler]
    """Picklable. It is called in the worker's child, so only that process imports the algorithms."""

    def topics_at(self, priority: Priority) -> frozenset[Topic]:
        return frozenset(at_priority(kind.topic, priority) for kind in self.consumes)
