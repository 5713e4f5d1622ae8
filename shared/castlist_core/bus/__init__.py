"""The message bus. Delivery is at least once, and in order for one topic and key."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from castlist_core.errors import CastlistError
from castlist_core.events import Event
from castlist_core.topics import Topic


class Rejected(CastlistError):
    """The bus works, but will not take one of the messages."""


@dataclass(frozen=True)
class Message:
    topic: Topic
    key: bytes
    value: bytes | None
    """None is a tombstone."""
    lane: int = 0
    """The partition, modulo their number."""

    @classmethod
    def of(cls, event: Event) -> "Message":
        return cls(event.destination, event.key.encode(), event.packed(), event.lane)


class Subscription(ABC):
    """One worker's share of some topics. It holds one message at a time, and is for one thread."""

    @property
    @abstractmethod
    def ready(self) -> bool:
        """It is a member of its group, and can be given messages. Any thread may ask."""

    @abstractmethod
    def take(self, timeout: float) -> Message | None:
        """The next message, or None after `timeout` seconds."""

    @abstractmethod
    def keep_alive(self) -> None:
        """Call several times a second while holding a message."""

    @abstractmethod
    def acknowledge(self) -> None:
        """Let go of the held message. Returning does not promise that it never comes again."""

    @abstractmethod
    def close(self) -> None:
        """A message that is still held goes to another subscriber."""


class Bus(ABC):
    @abstractmethod
    def publish(self, messages: Sequence[Message]) -> None:
        """Block until the bus has them all. After an Outage or Rejected, some may have been published."""

    @abstractmethod
    def subscribe(self, group: str, topics: Collection[Topic]) -> Subscription:
        """The subscribers of one group share the topics' messages, from the earliest."""
