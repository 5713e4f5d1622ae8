"""A media company's side: files in the bucket, and events from a plain Kafka client."""

import uuid
from contextlib import closing

import msgpack
from kafka import KafkaProducer

from castlist_core.records.runs import Episode
from castlist_core.topics import SUBMISSIONS


def new_episode():
    """Its id stands unchanged in event keys and in store keys, so one pattern finds it in both.

    It has a series of its own, so that no other test's episodes are remembered.
    """
    return Episode(series=uuid.uuid4().hex, episode=uuid.uuid4().hex)


class Producer:
    def __init__(self, kafka_settings, store):
        self._kafka = kafka_settings
        self._store = store

    def submit(self, cut, episode=None, **fields):
        episode, submission = episode or new_episode(), uuid.uuid4().hex
        event = {
            "type": "episode.submitted",
            "v": 1,
            "submission": submission,
            **episode.model_dump(),
            **fields,
        }
        for role, file in {"video": cut.video, "subtitles": cut.subtitles, "script": cut.script}.items():
            event[role] = {"key": f"inputs/{episode.episode}/{submission}/{file.name}"}
            self._store.put(event[role]["key"], file.read_bytes())
        self.send(SUBMISSIONS, episode.path.encode(), msgpack.packb(event))
        return episode

    def send(self, topic, key, value):
        with closing(KafkaProducer(bootstrap_servers=self._kafka.servers)) as producer:
            producer.send(self._kafka.name(topic), value, key).get()
