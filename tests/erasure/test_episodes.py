import pytest

from castlist.app.cluster.repair import republish
from castlist.app.local.bus import LocalBus
from castlist.episodes.guard import guarded
from castlist.episodes.memory import Shares
from castlist.episodes.publication import withdraw_episode
from castlist.namer.stage import name_episode
from castlist_core.errors import RefusedInput
from castlist_core.events import EpisodeSubmitted, Upload, VideoScanned
from castlist_core.keys import EpisodeKeys, PictureKeys, SeriesKeys
from castlist_core.records.base import unpack_map
from castlist_core.topics import NAMES
from tests.admitting import start_run
from tests.erasure.remains import held


def test_an_episode_goes_from_the_store_and_the_topic_and_the_others_stay(library, store):
    first, second, run = library.likeness("1"), library.likeness("2"), library.run("1")

    report = library.erase("episode", episode="1")
    library.handle(VideoScanned(run=run, segments=1))

    assert (held(store, first), held(store, second)) == (0, len(second))
    assert (report.episodes, report.inputs) == (["1"], ["inputs/1"])
    (closing,) = (event for event in library.topic.values() if event.episode == "1")
    assert (closing.erased, closing.live, closing.revision, closing.meta) == (True, (), 2, run.inputs.meta)
    assert library.erase("episode", episode="1") == report


def test_a_series_goes_with_its_memory_and_takes_no_new_episode(library, store):
    faces = library.likeness("1") + library.likeness("2")

    assert sorted(library.erase("series").episodes) == ["1", "2"]

    assert held(store, faces) == 0 and store.keys(SeriesKeys.of("Harbour").memory) == []
    assert sorted(library.topic) == ["Harbour/1", "Harbour/2"]
    new = EpisodeSubmitted(series="Harbour", episode="3", submission="a", video=Upload(key="inputs/1"))
    with pytest.raises(RefusedInput, match=r"3: .*was erased"):
        list(guarded(start_run)(new, store))


@pytest.mark.parametrize("ending", ["yields", "returns", "fails"])
def test_what_a_handler_writes_after_the_erasure_is_deleted(library, store, ending):
    run = library.run("1")

    def overtaken(event, store):
        library.erase("episode", episode="1")
        store.put(PictureKeys(run).crops[0], b"a face")
        if ending == "fails":
            store.get(PictureKeys(run).scan)
        if ending == "yields":
            yield event

    assert list(guarded(overtaken)(VideoScanned(run=run, segments=1), store)) == []
    assert held(store, [b"a face"]) == 0


def test_a_fault_that_no_erasure_explains_is_raised(library, store):
    with pytest.raises(ZeroDivisionError):
        list(guarded(lambda *_: 1 / 0)(VideoScanned(run=library.run("1"), segments=1), store))


def test_a_namer_that_publishes_after_the_erasure_withdraws_it_again(library, store):
    run = library.stored("3", library.episode(Ann="Ann", Bob="Bob"))
    frozen = guarded(name_episode, withdraw_episode)(VideoScanned(run=run, segments=1), store)
    late = next(frozen)

    library.erase("episode", episode="3")
    library.published += [*late, *(event for batch in frozen for event in batch)]

    assert [(key, e.erased) for key, e in library.topic.items() if e.episode == "3"] == [("Harbour/3", True)]


def test_a_late_share_does_not_enter_the_memory(library, store):
    share = Shares.read(store, "Harbour").standing["1"]
    library.erase("episode", episode="1")

    Shares.read(store, "Harbour").put(store, share.model_copy(update={"revision": 2}))

    assert Shares.read(store, "Harbour").standing["1"].roles == ()


def test_republish_sends_the_tombstones_of_every_revision_again(library, store):
    library.correct("1", "not-a-face", tracks=["0000-000"])
    library.erase("episode", episode="1")

    republish(bus := LocalBus(), store)

    subscription, values = bus.subscribe("test", [NAMES]), {}
    while message := subscription.take(0):
        values[message.key.decode()] = message.value
        subscription.acknowledge()
    assert unpack_map(values["Harbour/1"])["erased"]
    assert [values[f"Harbour/1/0000-{track:03}"] for track in range(8)] == [None] * 8


def test_an_unknown_id_is_refused_and_stays_open(library, store):
    with pytest.raises(RefusedInput, match="no episode '3' in series 'Harbour'"):
        library.erase("episode", episode="3")

    assert not store.has(EpisodeKeys.of(library.add("3", library.episode(Ann="Ann"))).erased)
