import random
import signal

from castlist.pipeline import PIPELINE
from tests.cluster.faults.producer import new_episode
from tests.cluster.faults.traps import Point

BOUNDARIES = (Point.STORED, Point.PUBLISHED, Point.COMMITTING)

# Where a service stores several objects, this is not the last, so the kill leaves its work half done.
OUTPUT = {
    "gateway": "/log/",
    "text-aligner": "/text$",
    "shot-detector": "/clips/{segment:05}",
    "face-tracker": "/tracks/{segment:05}",
    "landmark-descriptor": "/thumbnails/{segment:04}",
    "speaker-detector": "/speaking/{segment:05}",
    "namer": "/names.json",
}


def test_killing_every_service_at_every_boundary_loses_nothing(cluster, producer, long_cut, fault_free):
    chance = random.Random(1)
    episodes = {boundary: new_episode() for boundary in BOUNDARIES}
    waiting = {}
    for boundary, episode in episodes.items():
        for service in PIPELINE.services:
            output = OUTPUT[service].format(segment=chance.randrange(long_cut.segments))
            trap = cluster.trap(service, boundary, episode, output if boundary is Point.STORED else "")
            waiting[trap] = service
        producer.submit(long_cut, episode)

    while waiting:
        trap = cluster.until(
            f"one of these springs: {[trap.path.suffix for trap in waiting]}",
            lambda: next((trap for trap in waiting if trap.caught), None),
        )
        victim = cluster.caught(trap)
        victim.kill()
        assert victim.process.wait() == -signal.SIGKILL
        cluster.start(waiting.pop(trap))

    for episode in episodes.values():
        assert cluster.outcome(episode) == fault_free[long_cut]
