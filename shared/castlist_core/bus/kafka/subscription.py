"""One member of a consumer group, which goes on polling while it holds a message."""

import logging
import time
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from kafka import KafkaConsumer, OffsetAndMetadata, TopicPartition
from kafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor
from kafka.errors import KafkaError
from kafka.structs import MemberState

from castlist_core.bus import Message, Subscription
from castlist_core.bus.kafka.client import outage_of
from castlist_core.bus.kafka.settings import KafkaSettings
from castlist_core.topics import Topic

log = logging.getLogger(__name__)

_JOIN_POLL_MS = 1000
_JOIN_POLLS = 3  # then the caller gets a turn, so that it can be stopped while Kafka is away
# Polling means pausing, which throws away what was fetched ahead. Most events are done before this.
_KEEP_ALIVE_SECONDS = 3.0
_CALL_MS = 5000


class KafkaSubscription(Subscription):
    """No method raises for an outage: there is just nothing to take."""

    def __init__(self, settings: KafkaSettings, group: str, topics: Collection[Topic]) -> None:
        self._settings = settings
        self._group = settings.group_name(group)
        self._topics = {settings.name(topic): topic for topic in topics}
        self._consumer: Any = None
        self._held: tuple[TopicPartition, int] | None = None
        self._committed: dict[TopicPartition, int] = {}
        self._polled_at = self._stable_at = time.monotonic()

    @property
    def ready(self) -> bool:
        consumer = self._consumer
        return consumer is not None and consumer.group_metadata().state == MemberState.STABLE

    def take(self, timeout: float) -> Message | None:
        deadline = time.monotonic() + timeout
        while (record := self._poll(max(deadline - time.monotonic(), 0.01))) is None:
            if time.monotonic() >= deadline:
                self._commit_skipped()
                return None
        self._held = TopicPartition(record.topic, record.partition), record.offset
        return Message(self._topics[record.topic], record.key or b"", record.value, record.partition)

    def keep_alive(self) -> None:
        interval = min(_KEEP_ALIVE_SECONDS, self._settings.poll_interval_seconds / 4)
        if self.ready and time.monotonic() - self._polled_at < interval:
            return
        if self._consumer:
            self._consumer.pause(*self._consumer.assignment())
        # A partition that has only now been assigned is not paused, and may give a record.
        if record := self._poll(0.02):
            self._consumer.seek(TopicPartition(record.topic, record.partition), record.offset)

    def acknowledge(self) -> None:
        assert self._held
        (partition, offset), self._held = self._held, None
        if not self._consumer:
            return
        self._consumer.resume(*self._consumer.paused())
        if partition not in self._consumer.assignment():
            return  # its new owner handles it again
        try:
            self._commit({partition: offset + 1})
            offset += 1
        except KafkaError as error:
            log.warning("an event will come again, since it could not be committed: %s", error)
        # A rebalance goes back to the last commit, and a failed commit must not be left behind.
        if partition in self._consumer.assignment() and self._consumer.position(partition, 0) != offset:
            self._consumer.seek(partition, offset)

    def close(self) -> None:
        consumer, self._consumer = self._consumer, None
        if consumer:
            with suppress(KafkaError):
                consumer.close(autocommit=False, timeout_ms=_CALL_MS)

    def _commit(self, offsets: dict[TopicPartition, int]) -> None:
        marks = {partition: OffsetAndMetadata(offset, "", -1) for partition, offset in offsets.items()}
        self._consumer.commit(marks, timeout_ms=_CALL_MS)
        self._committed |= offsets

    def _commit_skipped(self) -> None:
        """Transactions' markers and aborted records are never taken, and would count as lag for good."""
        if self._held or not self.ready:
            return
        with suppress(KafkaError):  # the next idle moment tries again
            positions = {part: self._consumer.position(part, 0) for part in self._consumer.assignment()}
            if moved := {
                part: at for part, at in positions.items() if at and at != self._committed.get(part)
            }:
                self._commit(moved)

    def _poll(self, seconds: float) -> Any:
        """At most one record. A join is seen through: kafka-python drops one that ends between polls."""
        try:
            if not self._consumer:
                self._connect()
            records = self._consumer.poll(round(seconds * 1000), max_records=1)
            for _ in range(_JOIN_POLLS):
                if not records and not self.ready:
                    records = self._consumer.poll(_JOIN_POLL_MS, max_records=1)
        except KafkaError as error:
            log.warning("waiting: %s", outage_of(error, "Read"))
            self.close()
            time.sleep(1)
            return None
        self._polled_at = time.monotonic()
        if records or self.ready:
            self._stable_at = self._polled_at
        elif self._polled_at - self._stable_at > 2 * self._settings.session_seconds + 10:
            log.warning("the group has not settled: connecting anew")
            self.close()
        return next((batch[0] for batch in records.values()), None)

    def _connect(self) -> None:
        session_ms = round(self._settings.session_seconds * 1000)
        self._stable_at = time.monotonic()
        self._consumer = KafkaConsumer(
            *self._topics,
            group_id=self._group,
            auto_offset_reset="earliest",
            isolation_level="read_committed",
            enable_auto_commit=False,
            allow_auto_create_topics=False,
            session_timeout_ms=session_ms,
            heartbeat_interval_ms=min(session_ms // 3, 1000),  # it is how a member learns of a rebalance
            max_poll_interval_ms=round(self._settings.poll_interval_seconds * 1000),
            # Consecutive segments take consecutive partitions, which ranges would give to one replica.
            partition_assignment_strategy=[RoundRobinPartitionAssignor],
            metrics_enabled=False,
            **self._settings.connection(),
        )
        # This fetches the topics' metadata. A leader that joins without it has to join again, and if a poll
        # ends in the middle of that second join, kafka-python never completes it.
        self._consumer.beginning_offsets([TopicPartition(topic, 0) for topic in self._topics], _CALL_MS)
