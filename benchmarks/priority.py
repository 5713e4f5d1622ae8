"""How long a normal episode takes on idle services and behind a backfill, and how soon that is cancelled."""

import argparse
import statistics
import tempfile
import time
from itertools import count
from pathlib import Path

from benchmarks.measuring import Reel, reels, row
from benchmarks.rig import Rig, client_of, files_of, wait_for
from castlist.app.remote.backend import RemoteBackend
from castlist.app.remote.uploads import upload
from castlist.episodes.cancellation import Cancellation
from castlist.episodes.status import State
from castlist.pipeline import PIPELINE
from castlist.protocol.bodies import Accepted, Submission
from castlist.protocol.queries import RunQuery
from castlist_core.bus.kafka import KafkaBus
from castlist_core.keys import EpisodeKeys
from castlist_core.settings import Priority
from deploy.native.servers import Kafka, Minio

_SERIES = "archive"
_HEAD_START_SECONDS = 10.0  # by then the backfill has reached every picture stage
_POLL_SECONDS = 0.1


def behind_backfill(rig: Rig, reel: Reel, episodes: int, repeats: int) -> None:
    """Every episode is the same reel under another id, so none shares work with another."""
    with rig.services("priority") as services, client_of(services) as client, rig.bus("priority") as bus:
        services.start_all()
        services.wait_ready()
        video, subtitles, script = (upload(client, file) for file in files_of(reel))
        store, numbers = rig.store(), count()

        def submit(priority: Priority) -> RunQuery:
            run = RunQuery(series=_SERIES, episode=f"{priority}-{next(numbers)}")
            client.post(
                "submissions",
                Submission(
                    series=run.series,
                    episode=run.episode,
                    video=video,
                    subtitles=subtitles,
                    script=script,
                    priority=priority,
                ),
                Accepted,
            )
            return run

        def normal_seconds() -> float:
            started, run = time.monotonic(), submit(Priority.NORMAL)
            wait_for(lambda: store.has(EpisodeKeys.of(run).run(1).published), _POLL_SECONDS)
            seconds = time.monotonic() - started
            if (state := RemoteBackend(client).status(run).state) is not State.COMPLETE:
                raise SystemExit(f"{run.episode} ended as {state}")
            return seconds

        normal_seconds()  # loads the handlers
        idle = [normal_seconds() for _ in range(repeats)]
        for _ in range(episodes):
            submit(Priority.BACKFILL)
        time.sleep(_HEAD_START_SECONDS)
        behind = [normal_seconds() for _ in range(repeats)]
        waiting, started = _lag(bus), time.monotonic()
        cancelled = RemoteBackend(client).cancel(Cancellation(series=_SERIES, all=True)).cancelled
        wait_for(lambda: not _lag(bus))
        drained = time.monotonic() - started

    print(f"\n{reel.folder.name}, from submission to published names")
    row("Idle", ", ".join(f"{seconds:.1f} s" for seconds in idle))
    row(f"Behind {episodes} backfill episodes", ", ".join(f"{seconds:.1f} s" for seconds in behind))
    row("Slowest over the idle median", f"{max(behind) / statistics.median(idle):.2f}", "≤ 2")
    row("Backfill unfinished by then", f"{len(cancelled)} episodes, {waiting} events", "not 0")
    row("From cancelling to empty queues", f"{drained:.1f} s")


def _lag(bus: KafkaBus) -> int:
    every = (queue for service in PIPELINE.services for queue in PIPELINE.queues(service))
    return sum(sum(bus.lag(queue.group, queue.topics).values()) for queue in every)


def main() -> None:
    known = {reel.folder.name: reel for reel in reels()}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reel", default="hospital", choices=known)
    parser.add_argument("--episodes", type=int, default=20, help="of backfill")
    parser.add_argument("--repeats", type=int, default=3, help="of the normal episode, idle and behind them")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with Kafka(folder / "kafka") as kafka, Minio(folder / "minio") as minio:
            rig = Rig(kafka, minio, folder)
            behind_backfill(rig, known[arguments.reel], arguments.episodes, arguments.repeats)


if __name__ == "__main__":
    main()
