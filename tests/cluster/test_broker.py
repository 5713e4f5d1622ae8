"""The bus against what other people's producers and brokers do."""

import random
import threading
import uuid
from contextlib import closing

import pytest
from kafka import KafkaAdminClient, KafkaProducer

from castlist.app.cluster.names_upkeep import keeping_up, mend, pin_partitions
from castlist.app.cluster.repair import REPLAY_GROUP, dead_letters, replay_dead_letters
from castlist_core.bus import Message, Rejected
from castlist_core.bus.kafka import KafkaBus, KafkaSettings
from castlist_core.errors import Outage
from castlist_core.events import DeadLetter, VideoScanned, read_event
from castlist_core.results.names import EpisodeNamed
from castlist_core.topics import DEAD_LETTERS, NAMES, PROGRESS, SUBMISSIONS, Needs
from tests.cluster.admins import eventually
from tests.cluster.faults.names import folded
from tests.contract import drain
from tests.erasure.conftest import ErasableLibrary

NEEDS = Needs(writes=frozenset({SUBMISSIONS, PROGRESS, NAMES, DEAD_LETTERS}), groups=frozenset({"onlooker"}))


@pytest.fixture
def settings(kafka):
    kafka.start()
    return KafkaSettings(servers=kafka.address, prefix=f"{uuid.uuid4().hex}.", partitions=1)


@pytest.fixture
def bus(settings):
    with closing(KafkaBus(settings)) as bus:
        bus.prepare(NEEDS)
        bus.check(NEEDS)  # which waits until a new broker can coordinate groups
        yield bus


def test_submissions_are_read_in_every_compression(bus, settings):
    sent = {codec: codec.encode() * 200 for codec in ("gzip", "lz4", "snappy", "zstd")}
    for codec, value in sent.items():
        with closing(KafkaProducer(compression_type=codec, **settings.connection())) as producer:
            producer.send(settings.name(SUBMISSIONS), value).get()
    with closing(bus.subscribe("compression", [SUBMISSIONS])) as subscription:
        assert [taken.value for taken in drain(subscription, 4)] == list(sent.values())


def test_only_committed_submissions_are_read_and_they_leave_no_lag(bus, settings):
    with closing(KafkaProducer(transactional_id="orders", **settings.connection())) as producer:
        producer.init_transactions()
        for value in (b"aborted", b"committed", b"aborted"):
            producer.begin_transaction()
            producer.send(settings.name(SUBMISSIONS), value).get()
            (producer.commit_transaction if value == b"committed" else producer.abort_transaction)()

    def is_idle_without_lag():
        assert subscription.take(0.1) is None
        return bus.lag("transactions", [SUBMISSIONS]) == {SUBMISSIONS: 0}

    with closing(bus.subscribe("transactions", [SUBMISSIONS])) as subscription:
        assert drain(subscription, 1)[0].value == b"committed"
        eventually(is_idle_without_lag)
    assert [found.value for found in bus.backlog("onlooker", SUBMISSIONS)] == [b"committed"]


def test_a_broker_that_freezes_in_mid_publish_is_an_outage_and_no_sender_is_left(bus, kafka, monkeypatch):
    monkeypatch.setattr("castlist_core.bus.kafka.bus.REQUEST_MS", 1000)
    before = set(threading.enumerate())
    eventually(lambda: is_published(bus, [Message(NAMES, b"key", b"first")]))
    senders = set(threading.enumerate()) - before
    assert senders

    # The first is still unanswered when the producer gives up on the second's topic.
    batch = [Message(NAMES, b"key", b"second"), Message(PROGRESS, b"key", b"third")]
    with kafka.frozen():
        assert not is_published(bus, batch)
        eventually(lambda: not any(thread.is_alive() for thread in senders))
    eventually(lambda: is_published(bus, batch))
    assert [found.value for found in bus.backlog("onlooker", PROGRESS)][-1] == b"third"


def is_published(bus, messages):
    try:
        bus.publish(messages)
    except Outage:
        return False
    return True


def test_a_long_programme_fits_a_stock_topic_and_what_does_not_is_rejected_alone(bus):
    ids = {"series": "大河ドラマ" * 10, "episode": str(uuid.uuid4())}
    closing_event = EpisodeNamed(
        **ids, revision=1, meta={}, status="complete", missing=(), live=(), result="r"
    )
    tracks = [f"{segment:04}-{track:03}" for segment in range(720) for track in range(20)]
    lines = [f"line-{line:05}-0" for line in range(5000)]
    live = tuple(f"{closing_event.path}/{own}" for own in tracks + lines)
    message = Message.of(closing_event.model_copy(update={"live": live}))

    with pytest.raises(Rejected, match=r"2097152 bytes for .*names: .*MessageSizeTooLarge"):
        bus.publish([Message(NAMES, b"noise", random.randbytes(2 << 20))])
    bus.publish([message])
    assert len(message.value) > 8 << 20
    assert [found.value for found in bus.backlog("onlooker", NAMES)] == [message.value]


def flush(library, bus):
    bus.publish([Message.of(event) for event in library.published])
    library.published.clear()


@pytest.mark.parametrize("change", ["erasure", "revision"])
def test_the_topic_comes_right_after_a_frozen_namer_has_published_and_died(bus, store, change):
    library = ErasableLibrary(store)
    library.handle(VideoScanned(run=library.stored("1", library.episode(Ann="Ann", Bob="Bob")), segments=1))
    late = [Message.of(event) for event in library.published]
    if change == "erasure":
        library.erase("episode", episode="1")
    else:
        library.correct("1", "not-a-face", tracks=["0000-000"])
    flush(library, bus)
    right = folded(bus.backlog("onlooker", NAMES))
    mend(bus, store)
    assert list(bus.backlog("onlooker", PROGRESS)) == []

    bus.publish(late[:-1])
    assert folded(bus.backlog("onlooker", NAMES)) != right
    mend(bus, store)
    (request,) = bus.backlog("onlooker", PROGRESS)
    library.handle(read_event(request.value))
    flush(library, bus)
    mend(bus, store)

    assert folded(bus.backlog("onlooker", NAMES)) == right
    assert list(bus.backlog("onlooker", PROGRESS)) == [request]


def test_an_erased_name_leaves_a_quiet_topic_that_has_gained_partitions(settings, store):
    settings = settings.model_copy(update={"compaction_lag_seconds": 4})
    library = ErasableLibrary(store)
    for name in "123":
        library.add(name, library.episode(Ann="Ann"))

    def is_readable():
        return any(b"Ann" in (found.value or b"") for found in bus.backlog("onlooker", NAMES))

    with closing(KafkaBus(settings)) as bus:
        bus.prepare(NEEDS)
        bus.check(NEEDS)
        pin_partitions(bus, store)
        flush(library, bus)
        assert is_readable()
        with closing(KafkaAdminClient(**settings.connection())) as admin:
            admin.create_partitions({settings.name(NAMES): 7})
        eventually(lambda: bus.partitions(NAMES) == 7)

    with closing(KafkaBus(settings)) as namer, closing(KafkaBus(settings)) as bus:
        pin_partitions(namer, store)
        for name in "123":
            library.erase("episode", episode=name)
        flush(library, namer)
        with keeping_up(bus, store):
            eventually(lambda: not is_readable())


def test_a_replayed_letter_stays_so_when_the_groups_offsets_are_gone(bus, settings, store):
    def fail():
        letter = DeadLetter(service="gateway", reason="not msgpack", source=SUBMISSIONS, original=b"?")
        bus.publish([Message.of(letter)])
        return letter

    def replayed():
        return [letter.dead for letter, _ in replay_dead_letters(bus, store, discard_unreadable=False)]

    first = fail()
    assert replayed() == [first]
    with closing(KafkaAdminClient(**settings.connection())) as admin:
        admin.delete_groups([settings.group_name(REPLAY_GROUP)])
    eventually(lambda: bus.lag(REPLAY_GROUP, [DEAD_LETTERS]) == {DEAD_LETTERS: 1})

    again = fail()
    assert [letter.dead for letter in dead_letters(bus, store)] == [again]
    assert replayed() == [again]
