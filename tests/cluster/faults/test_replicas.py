import os
import signal
import time

import msgpack
import pytest

from castlist_core.topics import NAMES
from tests.cluster.faults.cluster import logged
from tests.cluster.faults.producer import new_episode
from tests.cluster.faults.traps import Point

TRACKER, NAMER = "face-tracker", "namer"


def handled(replica, episode, **fields):
    return logged(replica, message="done", run=f"{episode.path}/1", **fields)


def test_a_tracker_frozen_past_its_session_is_replaced_and_works_again_once_thawed(
    cluster, producer, short_cut, fault_free
):
    episode = new_episode()
    trap = cluster.trap(TRACKER, Point.STORING, episode, "/tracks/00001")
    producer.submit(short_cut, episode)
    frozen = cluster.caught(trap)
    cluster.freeze(frozen)
    relief = cluster.start(TRACKER)
    assert cluster.outcome(episode) == fault_free[short_cut]

    trap.release()
    cluster.thaw(frozen)
    cluster.until("the thawed tracker has ended its segment", lambda: handled(frozen, episode, segment=1))
    cluster.stop(relief)
    assert cluster.outcome(producer.submit(short_cut)) == fault_free[short_cut]
    assert cluster.outcome(episode) == fault_free[short_cut]


def test_replicas_come_and_go_in_the_middle_of_an_episode(cluster, producer, long_cut, fault_free):
    episode = new_episode()
    first_trap = cluster.trap(TRACKER, Point.STORING, episode, "/crops/")
    producer.submit(long_cut, episode)
    first = cluster.caught(first_trap)

    second_trap = cluster.trap(TRACKER, Point.STORING, episode, "/crops/")
    second = cluster.start(TRACKER)
    assert cluster.caught(second_trap) is second
    third = cluster.start(TRACKER)
    cluster.stop(first)
    cluster.stop(second)

    assert cluster.outcome(episode) == fault_free[long_cut]
    assert {line["segment"] for line in handled(third, episode)} == set(range(long_cut.segments))


def test_a_handler_that_outlasts_the_poll_interval_keeps_its_event(
    cluster, producer, short_cut, fault_free, kafka_settings, admin
):
    def members():
        group = kafka_settings.group_name(TRACKER)
        return [member["member_id"] for member in admin.describe_groups([group])[group]["members"]]

    episode = new_episode()
    trap = cluster.trap(TRACKER, Point.STORING, episode, "/tracks/00000")
    producer.submit(short_cut, episode)
    slow = cluster.caught(trap)
    (member,) = members()
    time.sleep(kafka_settings.poll_interval_seconds + 2)  # the delay is itself the fault
    assert members() == [member]
    trap.release()

    assert cluster.outcome(episode) == fault_free[short_cut]
    assert len(handled(slow, episode, segment=0)) == 1


def test_two_namers_that_both_see_the_last_segment_publish_one_result(
    cluster, producer, short_cut, fault_free
):
    episode = new_episode()
    first_trap = cluster.trap(NAMER, Point.STORING, episode, "/names.json")
    producer.submit(short_cut, episode)
    first = cluster.caught(first_trap)
    cluster.freeze(first)
    second_trap = cluster.trap(NAMER, Point.STORING, episode, "/names.json")
    second = cluster.start(NAMER)
    assert cluster.caught(second_trap) is second

    before = len(handled(first, episode))
    cluster.thaw(first)
    first_trap.release()
    second_trap.release()
    cluster.until("the first namer has ended too", lambda: len(handled(first, episode)) > before)
    assert cluster.outcome(episode) == fault_free[short_cut]


@pytest.mark.parametrize("then", ["goes on", "crashes"])
def test_a_namer_that_wakes_and_publishes_an_old_revision_mends_the_topic(
    cluster, producer, long_cut, short_cut, fault_free, then
):
    episode = new_episode()
    trap = cluster.trap(NAMER, Point.PUBLISHING, episode)
    producer.submit(long_cut, episode)
    frozen = cluster.caught(trap)
    cluster.freeze(frozen)
    cluster.start(NAMER)
    producer.submit(short_cut, episode)
    assert cluster.outcome(episode) == fault_free[short_cut]

    before = len(handled(frozen, episode))
    stale = cluster.trap(NAMER, Point.STORING, episode, "/000001/published")
    trap.release()
    cluster.thaw(frozen)
    assert cluster.caught(stale) is frozen
    assert msgpack.unpackb(cluster.messages(NAMES, episode)[-1].value)["revision"] == 1
    if then == "crashes":
        os.kill(stale.caught, signal.SIGKILL)
    stale.release()

    cluster.until("the thawed namer has ended", lambda: len(handled(frozen, episode)) > before)
    assert cluster.outcome(episode) == fault_free[short_cut]


def test_a_stopped_replica_obeys_sigterm_when_it_continues(cluster):
    (replica,) = cluster.running(TRACKER)
    cluster.until("it has started", lambda: logged(replica, message="started"))
    cluster.freeze(replica)
    replica.process.terminate()
    cluster.thaw(replica)

    cluster.until("it has exited", lambda: replica.process.poll() is not None)
    assert replica.process.returncode == 0
