import json
import os
import signal

from castlist.cli.exits import PARTIAL
from castlist.episodes.log import newest_named
from castlist_core.keys import ATTEMPTS, EXPIRING, EpisodeKeys, SeriesKeys, series_prefix
from castlist_core.records.runs import Episode
from castlist_core.results.result import result_of
from castlist_core.topics import DEAD_LETTERS, NAMES, PROGRESS
from tests.cluster.faults.names import folded
from tests.cluster.faults.producer import new_episode
from tests.cluster.faults.traps import Point
from tests.erasure.remains import held, likeness

INTERNAL = ("runs", "segments", "tracks", "faces", PROGRESS)


def test_neither_work_in_flight_nor_a_replay_brings_back_what_was_erased(cluster, producer, short_cut):
    store, episode = cluster.store, Episode(series="erased", episode=new_episode().episode)
    keys, own = EpisodeKeys.of(episode), f"--series={episode.series}"
    # All but the other tests' series, which has the same video and so the same pictures.
    everything = [series_prefix(episode.series), SeriesKeys.of(episode.series).prefix, ATTEMPTS, EXPIRING]

    def replay():
        cluster.settle()
        cluster.bus.publish(first_run)
        cluster.settle()
        return folded(cluster.messages(NAMES, episode))

    producer.submit(short_cut, episode)
    run = cluster.until("the episode is named", lambda: newest_named(store, keys))
    first_run = [message for topic in INTERNAL for message in cluster.messages(topic, episode)]
    nova, everyone = (likeness(store, run, result_of(store, run), name) for name in ("Nova", None))

    cluster.castlist(
        "erase", own, "--character=Nova", "--yes", statuses=(0, PARTIAL)
    )  # the namer may be quick
    events = replay()
    assert held(store, nova, everything) == 0 < held(store, everyone, everything)
    assert {event.get("name") for event in events.values()} == {"Marlow", None}
    assert "nova" not in json.dumps([{**event, "lines": ()} for event in events.values()]).lower()
    assert cluster.castlist("erase", own, "--character=Nova", "--yes")[0].endswith("1 of 1 episodes.")

    trap = cluster.trap("face-tracker", Point.STORING, episode, "/stills/")
    producer.submit(short_cut, episode, language="en")  # which has the picture analysed anew
    cluster.caught(trap)
    cluster.castlist("erase", own, f"--episode={episode.episode}", "--yes")
    trap.release()
    events = replay()

    assert held(store, everyone, everything) == 0
    assert store.keys(keys.prefix) == [keys.erased, keys.run(1).announced, keys.run(2).announced]
    assert [(key, event["erased"], event["live"]) for key, event in events.items()] == [
        (episode.path, True, [])
    ]
    letters = cluster.bus.backlog("onlooker", DEAD_LETTERS)
    assert not [letter for letter in letters if episode.episode.encode() in letter.value]


def test_names_that_a_frozen_namer_publishes_after_an_erasure_go_though_it_is_killed(
    cluster, producer, short_cut
):
    episode = new_episode()

    def is_withdrawn():
        return [event.get("erased") for event in folded(cluster.messages(NAMES, episode)).values()] == [True]

    def faces_published():
        return sum(b"face.named" in (message.value or b"") for message in cluster.messages(NAMES, episode))

    before = cluster.trap("namer", Point.PUBLISHING, episode)
    producer.submit(short_cut, episode)
    cluster.freeze(frozen := cluster.caught(before))
    cluster.start("namer")
    cluster.castlist("erase", f"--series={episode.series}", f"--episode={episode.episode}", "--yes")
    cluster.settle()
    cluster.until("the episode is withdrawn", is_withdrawn)
    published = faces_published()

    after = cluster.trap("namer", Point.PUBLISHED, episode)
    before.release()
    cluster.thaw(frozen)
    assert cluster.caught(after) is frozen
    os.killpg(frozen.process.pid, signal.SIGKILL)

    assert faces_published() > published
    cluster.until("the topic has come right", is_withdrawn)
