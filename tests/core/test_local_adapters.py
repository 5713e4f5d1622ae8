import time
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest

from castlist.app.local.bus import LocalBus
from tests.contract import BusContract, StoreContract, message


class TestFolderStore(StoreContract):
    pass


class TestLocalBus(BusContract):
    @pytest.fixture
    def bus(self):
        return LocalBus()

    def test_two_subscribers_never_hold_one_key_at_once(self, bus):
        bus.publish([message(1), message(2), message(3, key=b"two")])
        taken = [bus.subscribe("group", ["segments"]).take(0) for _ in range(3)]
        assert taken == [message(1), message(3, key=b"two"), None]


def test_one_creator_wins_on_a_disk_that_has_no_hard_links(store, monkeypatch):
    def slowly_has(self, key):
        found = self.info(key) is not None
        time.sleep(0.01)
        return found

    monkeypatch.setattr("os.link", Mock(side_effect=PermissionError))
    monkeypatch.setattr(type(store), "has", slowly_has)
    with ThreadPoolExecutor(8) as pool:
        won = list(pool.map(lambda racer: store.create("log/1", b"%d" % racer), range(8)))

    assert (won.count(True), store.get("log/1")) == (1, b"%d" % won.index(True))
