"""Keeping one of kafka-python's clients, and what its errors mean."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from kafka.errors import GroupAuthorizationFailedError, KafkaError, TopicAuthorizationFailedError

from castlist_core.errors import Denied, Outage

REQUEST_MS = 8000  # an outage shows within twice this, well inside the time that a container has to stop


class Client:
    """A client that connects at first use, and again after any failure. One thread uses it at a time."""

    def __init__(self, operation: str, connect: Callable[[], Any], close: Callable[[Any], None]) -> None:
        """`operation` is what the client does, as an ACL names it."""
        self._operation, self._connect, self._close = operation, connect, close
        self._client: Any = None
        self._lock = threading.RLock()

    @contextmanager
    def use(self) -> Iterator[Any]:
        with self._lock:
            try:
                self._client = self._client or self._connect()
                yield self._client
            except KafkaError as error:
                self.close()
                raise outage_of(error, self._operation) from error

    def close(self) -> None:
        with self._lock:
            client, self._client = self._client, None
            if client:
                with suppress(KafkaError):  # it is most often closed because the broker is away
                    self._close(client)


def outage_of(error: KafkaError, operation: str) -> Outage:
    if isinstance(error, TopicAuthorizationFailedError | GroupAuthorizationFailedError) and error.args:
        kind = "topic" if isinstance(error, TopicAuthorizationFailedError) else "group"
        names = error.args[0] if isinstance(error.args[0], set) else {str(error.args[0])}
        return Denied(f"Kafka denies {operation} on the {kind} {', '.join(sorted(names))}")
    return Outage(f"Kafka: {error}")
