"""The real adapters, which also say when they reach a point at which a trap may wait."""

from castlist_core.bus.kafka import KafkaBus
from castlist_core.bus.kafka.subscription import KafkaSubscription
from castlist_core.store.s3 import S3Store
from tests.cluster.faults.traps import Point


class TrappedStore(S3Store):
    def __init__(self, settings, reach):
        super().__init__(settings)
        self._reach = reach

    def put(self, key, content):
        self._reach(Point.STORING, key)
        super().put(key, content)
        self._reach(Point.STORED, key)

    def create(self, key, content):
        self._reach(Point.STORING, key)
        created = super().create(key, content)
        self._reach(Point.STORED, key)
        return created

    def get_range(self, key, offset=0, length=0, stamp=None):
        self._reach(Point.READING, f"{key}@{offset}")
        return super().get_range(key, offset, length, stamp)


class TrappedBus(KafkaBus):
    def __init__(self, settings, reach):
        super().__init__(settings)
        self._reach = reach
        self._uncommitted = None

    def publish(self, messages):
        if not messages:
            return
        key, half = messages[0].key.decode(), (len(messages) + 1) // 2
        self._reach(Point.PUBLISHING, key)
        super().publish(messages[:half])
        self._reach(Point.PUBLISHED, key)
        super().publish(messages[half:])
        self._uncommitted = key

    def subscribe(self, group, topics):
        return _AnnouncingSubscription(self._settings, group, topics, self._committing)

    def _committing(self):
        key, self._uncommitted = self._uncommitted, None
        if key:
            self._reach(Point.COMMITTING, key)


class _AnnouncingSubscription(KafkaSubscription):
    def __init__(self, settings, group, topics, committing):
        super().__init__(settings, group, topics)
        self._committing = committing

    def acknowledge(self):
        self._committing()
        super().acknowledge()
