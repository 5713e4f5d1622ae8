import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import msgpack
from kafka import OffsetSpec, TopicPartition
from kafka.admin import ConfigResource

from castlist_core.bus import Message
from castlist_core.topics import NAMES
from tests.cluster.faults.names import folded
from tests.conftest import ROOT

# The cleaner leaves the newest segment alone, and drops a tombstone only on its second visit.
EAGER = {"segment.ms": "100", "delete.retention.ms": "100", "min.cleanable.dirty.ratio": "0"}
FILLER = msgpack.packb({"type": "filler"})  # an event of a type that a subscriber does not know


@contextmanager
def subscribing(address, database):
    process = subprocess.Popen([sys.executable, ROOT / "examples" / "subscriber.py", address, database])
    try:
        yield
    finally:
        process.terminate()
        process.wait()
    assert process.returncode == 0


def test_the_example_subscriber_is_right_after_missing_tombstones(
    cluster, producer, long_cut, short_cut, fault_free, kafka_settings, admin, tmp_path
):
    database, topic = tmp_path / "search.sqlite", kafka_settings.name(NAMES)

    def on_the_topic():
        events = folded(cluster.messages(NAMES, episode))
        return {(key, e["name"], e["start"], e["end"]) for key, e in events.items() if key != episode.path}

    def in_the_table():
        with closing(sqlite3.connect(database)) as connection:
            query = "SELECT key, name, start, end FROM seen WHERE episode = ?"
            return set(connection.execute(query, [episode.path]))

    def catch_up():
        partition = TopicPartition(topic, lane)
        end = admin.list_partition_offsets({partition: OffsetSpec.LATEST})[partition].offset

        def committed():
            with closing(sqlite3.connect(database)) as connection:
                group = f"search-{connection.execute('PRAGMA user_version').fetchone()[0]}"
            offsets = admin.list_group_offsets({group: [partition]})[group]
            return partition in offsets and offsets[partition].offset >= end

        with subscribing(kafka_settings.servers, database):
            cluster.until("the subscriber has caught up", committed)

    def tombstones():
        return [message for message in cluster.messages(NAMES, episode) if message.value is None]

    def compacted():
        cluster.bus.publish([Message(NAMES, b"filler", FILLER, lane)])
        return not tombstones()

    episode = producer.submit(long_cut)
    cluster.settle()
    lane = cluster.messages(NAMES, episode)[0].lane
    catch_up()
    assert in_the_table() == on_the_topic()

    producer.submit(short_cut, episode)
    cluster.settle()
    withdrawn = {message.key.decode() for message in tombstones()}
    assert withdrawn
    assert withdrawn < {key for key, *_ in in_the_table()}

    eager = [ConfigResource("topic", topic, EAGER)]
    admin.alter_configs(eager)
    try:
        cluster.until("compaction has dropped the tombstones", compacted)
    finally:
        admin.reset_configs(eager)
        cluster.bus.publish([Message(NAMES, b"filler", None, lane)])

    catch_up()
    assert in_the_table() == on_the_topic()
    assert cluster.outcome(episode) == fault_free[short_cut]

    database.unlink()
    catch_up()
    assert in_the_table() == on_the_topic()
