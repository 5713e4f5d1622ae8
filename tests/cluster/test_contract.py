from contextlib import closing

import pytest

from castlist.pipeline import PIPELINE
from castlist_core.bus.kafka import KafkaBus, KafkaSettings
from castlist_core.errors import CastlistError
from castlist_core.store.s3 import S3Settings, S3Store
from tests.contract import BusContract, StoreContract, drain, message


@pytest.fixture(autouse=True)
def variables(environment, monkeypatch):
    for name, value in {**environment, "CASTLIST_KAFKA_PARTITIONS": "2"}.items():
        monkeypatch.setenv(name, value)


class TestS3Store(StoreContract):
    @pytest.fixture
    def store(self):
        store = S3Store(S3Settings())
        store.prepare()
        store.prepare()
        return store

    def test_a_reader_never_mixes_two_versions_of_an_object(self, store):
        store.put("video", b"first" * 200_000)
        with store.open("video") as reader:
            reader.read(10)
            store.put("video", b"other" * 200_000)
            reader.seek(900_000)
            with pytest.raises(CastlistError, match="PreconditionFailed"):
                reader.read(10)


class TestKafkaBus(BusContract):
    @pytest.fixture
    def bus(self):
        with closing(KafkaBus(KafkaSettings())) as bus:
            bus.prepare(PIPELINE.needs())
            yield bus

    def test_lag_and_backlog_are_what_a_group_has_not_acknowledged(self, bus):
        bus.publish([message(1), message(2), message(3)])
        with closing(bus.subscribe("group", ["segments"])) as subscription:
            drain(subscription, 1)
        assert bus.lag("group", ["segments", "faces"]) == {"segments": 2, "faces": 0}
        assert list(bus.backlog("group", "segments")) == [message(2), message(3)]
        assert len(list(bus.backlog("another", "segments"))) == 3
        assert list(bus.backlog("group", "faces")) == []
