"""What every store and every bus must do. Each adapter's tests inherit these, and supply the fixture."""

import io
import pickle
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from castlist_core.bus import Message
from castlist_core.errors import MissingObject
from castlist_core.topics import NAMES


class StoreContract:
    @pytest.mark.parametrize("key", ["a/b", "inputs/é ü+%20&?#/第一.mp4"])
    @pytest.mark.parametrize("content", [b"", b"\x00\xff" * 1000])
    def test_what_is_put_is_got_and_listed(self, store, key, content):
        store.put(key, content)
        assert (store.get(key), store.info(key).size) == (content, len(content))
        assert store.keys(key.split("/")[0] + "/") == [key]

    def test_a_missing_object_is_said_to_be_missing(self, store):
        store.put("a/b/c", b"below")
        assert (store.info("a/b"), store.has("nothing"), store.keys("none/")) == (None, False, [])
        for read in (store.get, store.open):
            with pytest.raises(MissingObject):
                read("nothing")

    def test_other_content_has_another_stamp(self, store):
        store.put("a", b"first")
        before = store.info("a")
        store.put("a", b"the second")
        assert store.info("a").stamp != before.stamp
        assert before.modified == pytest.approx(time.time(), abs=120)

    def test_of_several_creators_exactly_one_wins(self, store):
        with ThreadPoolExecutor(6) as pool:
            for key in map(str, range(10)):
                won = list(pool.map(store.create, [key] * 6, [bytes([racer]) for racer in range(6)]))
                assert won.count(True) == 1
                assert store.get(key) == bytes([won.index(True)])

    def test_listings_are_sorted_and_hold_only_their_prefix(self, store):
        for key in ("a/2/x", "a/1/y", "a/1/x", "a/file", "ab/1/x"):
            store.put(key, b"")
        assert store.keys("a/") == ["a/1/x", "a/1/y", "a/2/x", "a/file"]
        assert store.folders("a/") == ["a/1/", "a/2/"]

    def test_listing_and_deleting_go_past_a_page_of_a_thousand(self, store):
        keys = [f"many/{number:04}" for number in range(1005)]
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(store.put, keys, [b""] * len(keys)))
        assert store.keys("many/") == keys
        assert store.stamps("many/")[keys[-1]] == store.info(keys[-1]).stamp
        store.delete([*keys[1:], "many/never-there"])
        store.delete([])
        assert store.keys("many/") == keys[:1]

    def test_a_reader_seeks_and_reads_like_a_file(self, store):
        chance = random.Random(5)
        content = chance.randbytes(3_000_000)
        store.put_stream("big", io.BytesIO(content))
        plain = io.BytesIO(content)
        with store.open("big") as reader:
            assert reader.seek(0, io.SEEK_END) == len(content)
            for _ in range(20):
                position = chance.randrange(len(content) + 100)
                assert reader.seek(position) == plain.seek(position)
                for length in chance.choices([1, 5000, 400_000], k=4):
                    assert (reader.read(length), reader.tell()) == (plain.read(length), plain.tell())

    def test_a_stream_that_breaks_stores_nothing(self, store):
        class Breaking(io.BytesIO):
            def read(self, size=-1):
                return super().read(size) or 1 / 0

        with pytest.raises(ZeroDivisionError):
            store.put_stream("inputs/half", Breaking(b"the first half"))
        assert store.keys("inputs/") == []

    def test_a_store_can_be_handed_to_another_process(self, store):
        store.put("a", b"shared")
        assert pickle.loads(pickle.dumps(store)).get("a") == b"shared"


def message(number, key=b"one", topic="segments", lane=0):
    return Message(topic, key, bytes([number]), lane)


def drain(subscription, count):
    taken = []
    for _ in range(count):
        taken.append(subscription.take(60))
        subscription.acknowledge()
    return taken


class BusContract:
    def test_one_keys_messages_come_in_order_from_the_earliest(self, bus):
        sent = [message(number) for number in range(20)]
        bus.publish(sent)
        with closing(bus.subscribe("group", ["segments"])) as subscription:
            assert drain(subscription, 20) == sent
            assert subscription.ready

    def test_only_the_subscribed_topics_come(self, bus):
        bus.publish([message(1, topic="faces"), message(2)])
        with closing(bus.subscribe("group", ["segments"])) as subscription:
            assert drain(subscription, 1) == [message(2)]
            assert subscription.take(0.5) is None

    def test_a_tombstone_has_no_value(self, bus):
        bus.publish([Message(NAMES, b"gone", None)])
        with closing(bus.subscribe("group", [NAMES])) as subscription:
            assert drain(subscription, 1) == [Message(NAMES, b"gone", None)]

    def test_only_what_was_not_acknowledged_comes_again(self, bus):
        bus.publish([message(1), message(2)])
        with closing(bus.subscribe("group", ["segments"])) as first:
            drain(first, 1)
            assert first.take(60) == message(2)
        with closing(bus.subscribe("group", ["segments"])) as second:
            assert drain(second, 1) == [message(2)]

    def test_keeping_alive_loses_and_repeats_nothing(self, bus):
        bus.publish([message(1)])
        with closing(bus.subscribe("group", ["segments"])) as subscription:
            subscription.take(60)
            bus.publish([message(2), message(3, key=b"two", lane=1)])
            for _ in range(8):
                time.sleep(0.2)
                subscription.keep_alive()
            subscription.acknowledge()
            assert sorted(taken.value[0] for taken in drain(subscription, 2)) == [2, 3]
            assert subscription.take(0.5) is None
