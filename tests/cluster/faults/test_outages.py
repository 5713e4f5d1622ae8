from contextlib import contextmanager

from tests.cluster.faults.cluster import logged
from tests.cluster.faults.producer import new_episode
from tests.cluster.faults.traps import Point

SHOT_DETECTOR, TRACKER = "shot-detector", "face-tracker"


@contextmanager
def down(server):
    server.kill()
    try:
        yield
    finally:
        server.start()


def run_into_the_outage(cluster, trap):
    """Let a caught replica go on, until it has found that a server is away."""

    def waits():
        lines = logged(replica, logger="castlist_core.worker.loop")
        return sum(line["message"].startswith("waiting") for line in lines)

    replica = cluster.caught(trap)
    before = waits()
    trap.release()
    cluster.until("the replica is waiting for the server", lambda: waits() > before)


def test_a_restart_of_kafka_loses_nothing(cluster, producer, long_cut, fault_free, kafka):
    episode = new_episode()
    publishing = cluster.trap(TRACKER, Point.STORED, episode, "/crops/00001")
    committing = cluster.trap("text-aligner", Point.COMMITTING, episode)
    producer.submit(long_cut, episode)
    cluster.caught(publishing)
    cluster.caught(committing)
    with down(kafka):
        committing.release()
        run_into_the_outage(cluster, publishing)
    assert cluster.outcome(episode) == fault_free[long_cut]


def test_a_restart_of_minio_loses_nothing(cluster, producer, long_cut, fault_free, minio):
    episode = new_episode()
    half_stored = cluster.trap(TRACKER, Point.STORED, episode, "/tracks/00001")
    entering = cluster.trap("gateway", Point.STORING, later := new_episode(), "/log/")
    producer.submit(long_cut, episode)
    cluster.caught(half_stored)
    producer.submit(long_cut, later)
    cluster.caught(entering)
    with down(minio):
        run_into_the_outage(cluster, half_stored)
        run_into_the_outage(cluster, entering)
    assert cluster.outcome(episode) == cluster.outcome(later) == fault_free[long_cut]


def test_an_outage_while_the_source_is_read_does_not_look_like_a_damaged_file(
    cluster, producer, long_cut, fault_free, minio
):
    def after(trap, point, subject):
        replica = cluster.caught(trap)
        following = cluster.trap(SHOT_DETECTOR, point, episode, subject)
        trap.release()
        assert cluster.caught(following) is replica
        return following

    episode = new_episode()
    identifying = cluster.trap(SHOT_DETECTOR, Point.READING, episode, "mp4@0")
    first_clip = cluster.trap(SHOT_DETECTOR, Point.STORED, episode, "/clips/00000")
    producer.submit(long_cut, episode)

    opening = after(identifying, Point.READING, "mp4@0")
    with down(minio):
        run_into_the_outage(cluster, opening)
    decoding = after(first_clip, Point.READING, "mp4@")
    with down(minio):
        run_into_the_outage(cluster, decoding)

    assert cluster.outcome(episode) == fault_free[long_cut]
    (replica,) = cluster.running(SHOT_DETECTOR)
    assert {line["message"] for line in logged(replica, run=f"{episode.path}/1")} == {"outage", "done"}
