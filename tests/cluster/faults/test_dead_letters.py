import json
import os
import signal

import msgpack
import pytest

from castlist.episodes.status import State
from castlist_core.events import read_event
from castlist_core.topics import NAMES, SUBMISSIONS
from tests.cluster.faults.names import folded
from tests.cluster.faults.producer import new_episode
from tests.cluster.faults.traps import Point

ATTEMPTS = 3


@pytest.fixture
def dead_letters(cluster):
    return lambda *arguments: [json.loads(line) for line in cluster.castlist("dead-letters", *arguments)]


@pytest.fixture
def check_loss_and_replay(cluster, dead_letters, fault_free):
    def check(episode, cut, service, index, reason):
        cluster.settle()
        (letter,) = dead_letters("list")
        assert (letter["service"], letter["run"], letter["segment"]) == (service, f"{episode.path}/1", index)
        assert reason in letter["reason"]

        cuts = (read_event(message.value) for message in cluster.messages("segments", episode))
        lost = next(event.segment for event in cuts if event.segment.index == index)
        missing = [{"start": lost.start, "end": lost.end}]
        status = cluster.status(episode)
        assert (status.state, [span.model_dump() for span in status.missing]) == (State.PARTIAL, missing)
        assert reason in status.reason
        closing = folded(cluster.messages(NAMES, episode))[episode.path]
        assert (closing["status"], closing["missing"]) == ("partial", missing)

        assert [letter["action"] for letter in dead_letters("replay")] == ["started revision 2"]
        assert cluster.outcome(episode) == fault_free[cut]
        assert dead_letters("list") == []

    return check


def test_unreadable_events_become_dead_letters_and_hold_up_no_episode(
    cluster, producer, short_cut, fault_free, dead_letters
):
    def reasons():
        return {(letter["service"], letter["source"]): letter["reason"] for letter in dead_letters("list")}

    producer.send(SUBMISSIONS, b"malformed", b"\xc1")
    producer.send("segments", b"from the future", msgpack.packb({"type": "segment.cut", "v": 2}))
    assert cluster.outcome(producer.submit(short_cut)) == fault_free[short_cut]
    listed = reasons()
    assert listed.keys() == {("gateway", "submissions"), ("face-tracker", "segments")}
    assert "not msgpack" in listed["gateway", "submissions"]
    assert "unknown version 2" in listed["face-tracker", "segments"]

    assert [letter["action"] for letter in dead_letters("replay")] == ["published again"] * 2
    cluster.settle()
    assert reasons() == listed
    assert [letter["action"] for letter in dead_letters("replay", "--discard-unreadable")] == [
        "discarded"
    ] * 2
    assert reasons() == {}


def test_a_segment_that_crashes_its_handler_is_missing_until_it_is_replayed(
    cluster, producer, short_cut, fault_free, check_loss_and_replay
):
    episode = new_episode()
    traps = [cluster.trap("face-tracker", Point.READING, episode, "/clips/00001") for _ in range(ATTEMPTS)]
    producer.submit(short_cut, episode)
    other = producer.submit(short_cut)
    while traps:
        trap = cluster.until(
            "the handler is at the segment", lambda: next((t for t in traps if t.caught), None)
        )
        os.kill(trap.caught, signal.SIGKILL)
        traps.remove(trap)

    assert cluster.outcome(other) == fault_free[short_cut]
    check_loss_and_replay(episode, short_cut, "face-tracker", 1, "crashed with exit code -9")


def test_a_segment_that_hangs_its_handler_is_missing_until_it_is_replayed(
    cluster, producer, short_cut, fault_free, check_loss_and_replay
):
    # The impatient replica gets only the segment that hangs: on a busy machine it might give up on any.
    episode, service = new_episode(), "speaker-detector"
    held_back = cluster.trap("shot-detector", Point.STORING, episode, "/clips/00001")
    producer.submit(short_cut, episode)
    cluster.caught(held_back)
    cluster.until(
        "the first segment is done",
        lambda: cluster.status(episode).progress[service].done and not cluster.lag(service),
    )
    with cluster.without(service):
        hangs = [cluster.trap(service, Point.READING, episode, "/crops/00001") for _ in range(ATTEMPTS)]
        cluster.start(service, hang_seconds=2)
        held_back.release()
        cluster.settle()
    for trap in hangs:
        trap.release()

    assert cluster.outcome(producer.submit(short_cut)) == fault_free[short_cut]
    check_loss_and_replay(episode, short_cut, service, 1, "the handler hung")
