"""Keep a SQLite search table right from the `names` topic."""

import argparse
import atexit
import random
import signal
import sqlite3
import sys

import msgpack
from kafka import KafkaConsumer

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("kafka", help="a broker's address")
parser.add_argument("database")
arguments = parser.parse_args()
database = sqlite3.connect(arguments.database)
if not (own := database.execute("PRAGMA user_version").fetchone()[0]):  # a new file needs the whole topic
    database.execute(f"PRAGMA user_version = {(own := random.randrange(1, 2**31))}")
database.execute("CREATE TABLE IF NOT EXISTS seen (key PRIMARY KEY, episode, name, start, end, lines)")
database.execute("CREATE INDEX IF NOT EXISTS by_episode ON seen (episode)")
options = {"group_id": f"search-{own}", "auto_offset_reset": "earliest", "enable_auto_commit": False}
consumer = KafkaConsumer("castlist.names", bootstrap_servers=arguments.kafka, **options)
atexit.register(consumer.close)  # leaves the group, or the next start would wait for this session to end
signal.signal(signal.SIGTERM, lambda *_: sys.exit())

while True:
    batch = [message for part in consumer.poll(timeout_ms=5000).values() for message in part]
    with database:
        for message in batch:
            key, event = message.key.decode(), message.value and msgpack.unpackb(message.value)
            if not event:
                database.execute("DELETE FROM seen WHERE key = ?", [key])
            elif event["type"] == "episode.named":  # after a long outage, tombstones may have been missed
                held = set(database.execute("SELECT key FROM seen WHERE episode = ?", [key]))
                database.executemany("DELETE FROM seen WHERE key = ?", held - {(k,) for k in event["live"]})
            elif event["type"] in ("face.named", "voice.named"):
                lines = " ".join(line["text"] for line in event["lines"])
                row = key, key.rpartition("/")[0], event["name"], event["start"], event["end"], lines
                database.execute("REPLACE INTO seen VALUES (?, ?, ?, ?, ?, ?)", row)
    if batch:
        consumer.commit_async()  # after the table, so a crash repeats events and loses none
