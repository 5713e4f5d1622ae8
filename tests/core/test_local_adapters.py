import pytest

from castlist.app.local.bus import LocalBus
from castlist_core.events import Topic
from tests.contract import BusContract, StoreContract, message


class TestFolderStore(StoreContract):
    pass


class TestLocalBus(BusContract):
    @pytest.fixture
    def bus(self):
        return LocalBus()

    def test_two_subscribers_never_hold_one_key_at_once(self, bus):
        bus.publish([message(1), message(2), message(3, key=b"two")])
        taken = [bus.subscribe("group", [Topic.SEGMENTS]).take(0) for _ in range(3)]
        assert taken == [message(1), message(3, key=b"two"), None]
