import random
from contextlib import closing
from dataclasses import replace

import pytest

from castlist.episodes.status import State
from castlist_core.topics import PROGRESS, SUBMISSIONS
from tests.cluster.faults.producer import new_episode
from tests.cluster.faults.traps import Point

WORK = [SUBMISSIONS, "runs", "segments", "tracks", "faces", PROGRESS]


def shuffled_twice(messages, seed):
    return random.Random(seed).sample(messages * 2, 2 * len(messages))


@pytest.mark.parametrize(
    ("service", "topic", "besides_segments"),
    [("face-tracker", "segments", 0), ("namer", PROGRESS, 2)],
)
def test_events_that_come_twice_and_out_of_order_give_the_same_names(
    cluster, producer, long_cut, fault_free, service, topic, besides_segments
):
    with cluster.without(service), closing(cluster.bus.subscribe(service, [topic])) as in_its_place:
        episode, taken = producer.submit(long_cut), []
        while len(set(taken)) < long_cut.segments + besides_segments:
            taken.append(cluster.until("an event comes", lambda: in_its_place.take(1)))
            in_its_place.acknowledge()
    # On one partition, the order in which they are published is the order in which they are handled.
    cluster.bus.publish([replace(message, lane=0) for message in shuffled_twice(taken, seed=2)])
    assert cluster.outcome(episode) == fault_free[long_cut]


def test_replaying_the_whole_history_does_not_bring_an_old_revision_back(
    cluster, producer, long_cut, short_cut, fault_free
):
    episode = producer.submit(long_cut)
    assert cluster.outcome(episode) == fault_free[long_cut]
    producer.submit(short_cut, episode)
    assert cluster.outcome(episode) == fault_free[short_cut]

    history = [message for topic in WORK for message in cluster.messages(topic, episode)]
    assert {message.topic for message in history} == set(WORK)
    cluster.bus.publish(shuffled_twice(history, seed=3))
    assert cluster.outcome(episode) == fault_free[short_cut]
    assert cluster.status(episode).revision == 2


def test_of_submissions_a_b_a_in_the_middle_of_a_run_the_last_stands(
    cluster, producer, long_cut, short_cut, fault_free
):
    episode = new_episode()
    trap = cluster.trap("face-tracker", Point.STORING, episode, "/tracks/00001")
    producer.submit(long_cut, episode)
    cluster.caught(trap)
    producer.submit(short_cut, episode)
    producer.submit(long_cut, episode)
    cluster.until("the third revision is in the log", lambda: cluster.status(episode, 3))
    trap.release()

    assert cluster.outcome(episode) == fault_free[long_cut]
    states = [cluster.status(episode, revision).state for revision in (1, 2, 3)]
    assert states == [State.SUPERSEDED, State.SUPERSEDED, State.COMPLETE]
