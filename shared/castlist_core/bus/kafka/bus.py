"""Publishing to Kafka, creating its topics, and seeing how far a group has come."""

import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, OffsetSpec, TopicPartition
from kafka.errors import KafkaError, TopicAlreadyExistsError

from castlist_core.bus import Bus, Message, Subscription
from castlist_core.bus.kafka.settings import MAX_MESSAGE_BYTES, KafkaSettings
from castlist_core.bus.kafka.subscription import KafkaSubscription
from castlist_core.errors import Outage
from castlist_core.events import Topic

_REQUEST_MS = 8000  # an outage shows within twice this, well inside the time that a container has to stop


class _Client:
    """A client that connects at first use, and again after any failure. One thread uses it at a time."""

    def __init__(self, connect: Callable[[], Any], close: Callable[[Any], None]) -> None:
        self._connect, self._close = connect, close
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
                raise Outage(f"Kafka: {error}") from error

    def close(self) -> None:
        with self._lock:
            client, self._client = self._client, None
            if client:
                self._close(client)


class KafkaBus(Bus):
    """Any thread may use it. It connects only when it has to."""

    def __init__(self, settings: KafkaSettings) -> None:
        self._settings = settings
        self._producer = _Client(self._connect_producer, lambda producer: producer.close(timeout=0))
        self._admin = _Client(self._connect_admin, lambda admin: admin.close())

    def prepare(self) -> None:
        """Create the topics that do not exist yet."""
        with self._admin.use() as admin:
            existing = set(admin.list_topics())
            for topic in Topic:
                if (name := self._settings.name(topic)) not in existing:
                    with suppress(TopicAlreadyExistsError):  # the services start together
                        admin.create_topics({name: self._settings.creation(topic)})
            admin.wait_for_topics([self._settings.name(topic) for topic in Topic])

    def publish(self, messages: Sequence[Message]) -> None:
        if not messages:
            return
        with self._producer.use() as producer:
            sent = []
            for message in messages:
                topic = self._settings.name(message.topic)
                partition = message.lane % len(producer.partitions_for(topic))
                sent.append(producer.send(topic, message.value, message.key, partition=partition))
            for future in sent:
                future.get()  # `flush` only logs a failure

    def subscribe(self, group: str, topics: Collection[Topic]) -> Subscription:
        return KafkaSubscription(self._settings, group, topics)

    def lag(self, group: str, topics: Collection[Topic]) -> dict[Topic, int]:
        """How many messages of each topic the group has yet to acknowledge."""
        return {topic: sum(map(len, self._waiting(group, topic).values())) for topic in topics}

    def backlog(self, group: str, topic: Topic) -> Iterator[Message]:
        """Those messages, without taking them from the group."""
        waiting = {
            partition: offsets for partition, offsets in self._waiting(group, topic).items() if offsets
        }
        reader = _Client(
            lambda: KafkaConsumer(auto_offset_reset="earliest", **self._settings.connection()),
            lambda c: c.close(),
        )
        with closing(reader), reader.use() as consumer:
            consumer.assign(list(waiting))
            for partition, offsets in waiting.items():
                consumer.seek(partition, offsets.start)
            heard = time.monotonic()
            while any(
                (consumer.position(part, _REQUEST_MS) or 0) < offsets.stop
                for part, offsets in waiting.items()
            ):
                if time.monotonic() - heard > 2 * _REQUEST_MS / 1000:
                    raise Outage("Kafka stopped answering")
                for batch in consumer.poll(200).values():
                    yield from (
                        Message(topic, record.key or b"", record.value, record.partition) for record in batch
                    )
                    heard = time.monotonic()

    def close(self) -> None:
        self._producer.close()
        self._admin.close()

    def _waiting(self, group: str, topic: Topic) -> dict[TopicPartition, range]:
        name, group = self._settings.name(topic), self._settings.group_name(group)
        with self._admin.use() as admin:
            (described,) = admin.describe_topics([name])
            parts = [TopicPartition(name, part["partition_index"]) for part in described["partitions"]]
            if not parts:
                return {}
            committed = admin.list_group_offsets({group: parts})[group]
            first, end = (
                admin.list_partition_offsets(dict.fromkeys(parts, which))
                for which in (OffsetSpec.EARLIEST, OffsetSpec.LATEST)
            )
        return {
            part: range(
                max(first[part].offset, committed[part].offset if part in committed else 0), end[part].offset
            )
            for part in parts
        }

    def _connect_admin(self) -> Any:
        return KafkaAdminClient(request_timeout_ms=_REQUEST_MS, **self._settings.connection())

    def _connect_producer(self) -> Any:
        return KafkaProducer(
            allow_auto_create_topics=False,
            max_request_size=MAX_MESSAGE_BYTES,
            max_block_ms=_REQUEST_MS,
            request_timeout_ms=_REQUEST_MS,
            delivery_timeout_ms=2 * _REQUEST_MS,
            metrics_enabled=False,
            **self._settings.connection(),
        )
