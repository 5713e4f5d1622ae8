"""Publishing to Kafka, creating its topics, and seeing how far a group has come."""

import logging
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, suppress
from typing import Any

from kafka import KafkaConsumer, KafkaProducer, OffsetAndMetadata, OffsetSpec, TopicPartition
from kafka.errors import (
    InvalidRecordError,
    KafkaError,
    KafkaTimeoutError,
    MessageSizeTooLargeError,
    NoError,
    RecordListTooLargeError,
)

from castlist_core.bus import Bus, Message, Rejected, Subscription
from castlist_core.bus.kafka.admin import Admin
from castlist_core.bus.kafka.client import REQUEST_MS, Client
from castlist_core.bus.kafka.settings import KafkaSettings
from castlist_core.bus.kafka.subscription import KafkaSubscription
from castlist_core.errors import Denied, Outage
from castlist_core.findings import Finding, Severity
from castlist_core.topics import Needs, Topic

log = logging.getLogger(__name__)

_MAX_UNCOMPRESSED_BYTES = 64 << 20  # the client checks a message before compression, and the broker after
_BATCH_MESSAGES = 50_000


class _Producer(KafkaProducer):  # type: ignore[misc]
    def flush(self, timeout: float | None = None) -> None:
        """`close` flushes first. Were that to raise, the sender would live on, and deliver old messages."""
        with suppress(KafkaError):
            super().flush(timeout)


class KafkaBus(Bus):
    """Any thread may use it. It connects only when it has to."""

    def __init__(self, settings: KafkaSettings) -> None:
        self._settings = settings
        self._producer = Client("Write", self._connect_producer, lambda producer: producer.close(timeout=0))
        self._admin = Client("Describe", lambda: Admin(settings), lambda admin: admin.close())
        self._pinned: dict[Topic, int] = {}

    @property
    def tick_seconds(self) -> float:
        """How often each partition of a compacted topic must be written to."""
        return self._settings.compaction_lag_seconds / 4

    def partitions(self, topic: Topic) -> int:
        with self._admin.use() as admin:
            (described,) = admin.describe_topics([self._settings.name(topic)])
        if not described["partitions"]:
            raise Denied(f"the topic {described['name']} does not exist, or Kafka denies Describe on it")
        return len(described["partitions"])

    def pin(self, topic: Topic, partitions: int) -> None:
        """Publish to only so many of the topic's partitions, so that adding more moves no key."""
        self._pinned[topic] = partitions

    def prepare(self, needs: Needs) -> None:
        """Create what topics it may. Raises Denied while one that is needed is missing or forbidden."""
        with self._admin.use() as admin:
            admin.create_missing(needs.topics)
            if faults := _faults(admin.check_topics(needs)):
                raise Denied("; ".join(faults))
            for fault in _faults(admin.check_configs(needs.topics)):
                log.error(fault)

    def check(self, needs: Needs) -> list[Finding]:
        """It changes nothing, and a group at work does not notice."""
        with self._admin.use() as admin:
            return [
                *admin.check_topics(needs),
                *admin.check_configs(needs.topics),
                *admin.check_groups(needs.groups),
            ]

    def publish(self, messages: Sequence[Message]) -> None:
        if not messages:
            return
        with self._producer.use() as producer:
            sent = []
            try:
                for message in messages:
                    topic = self._settings.name(message.topic)
                    present = _partitions(producer, topic)
                    partition = message.lane % min(present, self._pinned.get(message.topic, present))
                    sent.append(
                        (message, producer.send(topic, message.value, message.key, partition=partition))
                    )
                for message, future in sent:  # noqa: B007
                    future.get()  # `flush` only logs a failure
            except (MessageSizeTooLargeError, RecordListTooLargeError, InvalidRecordError) as error:
                self._producer.close()
                topic, size = self._settings.name(message.topic), len(message.value or b"")
                raise Rejected(f"Kafka rejects a message of {size} bytes for {topic}: {error}") from error

    def subscribe(self, group: str, topics: Collection[Topic]) -> Subscription:
        return KafkaSubscription(self._settings, group, topics)

    def lag(self, group: str, topics: Collection[Topic]) -> dict[Topic, int]:
        """How many messages of each topic the group has yet to acknowledge."""
        return {topic: sum(map(len, self._waiting(group, topic).values())) for topic in topics}

    def backlog(self, group: str, topic: Topic) -> Iterator[Message]:
        """Those messages, without taking them from the group."""
        waiting = self._waiting(group, topic)
        return self._read(topic, {partition: offsets for partition, offsets in waiting.items() if offsets})

    def batches(self, group: str, topic: Topic) -> Iterator[list[Message]]:
        """The backlog of a group that has no members. Asking for the next batch acknowledges the last."""
        for partition, waiting in self._waiting(group, topic).items():
            for start in waiting[::_BATCH_MESSAGES]:
                offsets = range(start, min(start + _BATCH_MESSAGES, waiting.stop))
                yield list(self._read(topic, {partition: offsets}))
                mark = {partition: OffsetAndMetadata(offsets.stop, "", -1)}
                with self._admin.use() as admin:
                    error = admin.alter_group_offsets(self._settings.group_name(group), mark)[partition]
                    if error is not NoError:
                        raise error(self._settings.group_name(group))

    def close(self) -> None:
        self._producer.close()
        self._admin.close()

    def _read(self, topic: Topic, waiting: dict[TopicPartition, range]) -> Iterator[Message]:
        reader = Client(
            "Read",
            lambda: KafkaConsumer(
                auto_offset_reset="earliest", isolation_level="read_committed", **self._settings.connection()
            ),
            lambda c: c.close(),
        )
        with closing(reader), reader.use() as consumer:
            consumer.assign(list(waiting))
            for partition, offsets in waiting.items():
                consumer.seek(partition, offsets.start)
            heard = time.monotonic()
            while any(
                (consumer.position(part, REQUEST_MS) or 0) < offsets.stop for part, offsets in waiting.items()
            ):
                if time.monotonic() - heard > 2 * REQUEST_MS / 1000:
                    raise Outage("Kafka stopped answering")
                for batch in consumer.poll(200).values():
                    yield from (
                        Message(topic, record.key or b"", record.value, record.partition) for record in batch
                    )
                    heard = time.monotonic()

    def _waiting(self, group: str, topic: Topic) -> dict[TopicPartition, range]:
        name, group = self._settings.name(topic), self._settings.group_name(group)
        with self._admin.use() as admin:
            (described,) = admin.describe_topics([name])
            parts = [TopicPartition(name, part["partition_index"]) for part in described["partitions"]]
            if not parts:
                return {}
            committed = admin.list_group_offsets({group: parts})[group]
            first, end = (
                admin.list_partition_offsets(dict.fromkeys(parts, which), "read_committed")
                for which in (OffsetSpec.EARLIEST, OffsetSpec.LATEST)
            )
        return {
            part: range(
                max(first[part].offset, committed[part].offset if part in committed else 0), end[part].offset
            )
            for part in parts
        }

    def _connect_producer(self) -> Any:
        return _Producer(
            allow_auto_create_topics=False,
            # `episode.named` repeats the episode's ids in every live key. Any client can read gzip.
            compression_type="gzip",
            max_request_size=_MAX_UNCOMPRESSED_BYTES,
            max_block_ms=REQUEST_MS,
            request_timeout_ms=REQUEST_MS,
            delivery_timeout_ms=2 * REQUEST_MS,
            metrics_enabled=False,
            **self._settings.connection(),
        )


def _partitions(producer: Any, topic: str) -> int:
    try:
        return len(producer.partitions_for(topic))
    except KafkaTimeoutError:
        raise KafkaTimeoutError(f"the topic {topic} does not exist, or no broker answers") from None


def _faults(findings: Iterator[Finding]) -> list[str]:
    return [str(finding) for finding in findings if finding.severity is Severity.FAULT]
