"""What running as services costs, whether memory stays flat, and what a second tracker adds."""

import argparse
import json
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.measuring import Reel, reels, row, timed
from benchmarks.rig import (
    PARTITIONS,
    Rig,
    client_of,
    cpu_seconds,
    files_of,
    finish,
    resident_mb,
    submit,
    wait_for,
)
from castlist.demo.episode import write_sample
from castlist.pipeline import PIPELINE
from castlist.protocol.queries import RunQuery
from castlist_core.bus import Message
from castlist_core.bus.kafka import KafkaBus
from castlist_core.events import SegmentCut
from castlist_core.keys import PictureKeys
from castlist_core.records.base import unpack
from castlist_core.store.s3 import S3Store
from deploy.native.servers import Kafka, Minio
from deploy.native.services import Replica

_WARM_UP_EPISODES = 3


def cost(rig: Rig, reel: Reel) -> None:
    """One reel through two trackers, against `castlist name`."""
    local_cpu = timed(reel.command(rig.folder / "local", "--episode", "cost")).cpu
    local = json.loads((rig.folder / "local" / "names.json").read_text())
    servers = [server.daemon for server in (rig.kafka, rig.minio) if server.daemon]
    with rig.services("cost") as services, client_of(services) as client:
        services.start_all()
        services.start("face-tracker")
        services.wait_ready()
        start_up, servers_before = cpu_seconds(services.running()), cpu_seconds(servers)
        finish(client, submit(client, files_of(reel), ["cost"]))
        total, servers_after = cpu_seconds(services.running()), cpu_seconds(servers)
        served = json.loads(client.content(RunQuery(episode="cost").at("names.json")))
        shares = _events_done(services.replicas("face-tracker"))
        # A handler is imported at its first event, which a service pays for once in its life.
        finish(client, submit(client, files_of(reel), ["cost-again"]))
        again = cpu_seconds(services.running()) - total

    def against_local(cpu: float) -> str:
        return f"{cpu / local_cpu:.2f} ({cpu:.1f} s over {local_cpu:.1f} s)"

    print(f"\n{reel.folder.name} with two trackers, against `castlist name`")
    same = _tracks(served) == _tracks(local)
    row("Same tracks and names", f"{'yes' if same else 'NO'} ({len(served['tracks'])} tracks)", "yes")
    row("Segments by tracker", str(shares), "none is 0")
    row("CPU from submission to result", against_local(total - start_up), "≤ 1.25")
    row("CPU for a second such episode", against_local(again), "≤ 1.25")
    row("CPU with the services' start-up", against_local(total))
    row("Kafka's and MinIO's CPU, besides", f"{servers_after - servers_before:.1f} s")


def through_gateway(rig: Rig, reel: Reel) -> None:
    """Each service's CPU time and memory for one episode, from upload to result."""
    name = f"speed-{reel.folder.name}"
    with rig.services(name) as services, client_of(services) as client:
        replicas = {service: services.start(service) for service in PIPELINE.services}
        services.wait_ready()
        before = {service: cpu_seconds([replica]) for service, replica in replicas.items()}
        started = time.monotonic()
        finish(client, submit(client, files_of(reel), [name]))
        wall = time.monotonic() - started
        spent = {service: cpu_seconds([replica]) - before[service] for service, replica in replicas.items()}
        row("Through the gateway", f"{sum(spent.values()):.1f} s of CPU, {wall:.1f} s wall")
        for service, replica in replicas.items():
            row(f"  {service}", f"{spent[service]:.1f} s, {resident_mb(replica):.0f} MB")


def memory(rig: Rig, episodes: int) -> None:
    """Many short episodes at once. The first few go ahead, so that every handler is loaded."""
    sample = write_sample(rig.folder / "sample")
    files = sample.video, sample.subtitles, sample.script
    with rig.services("memory") as services, client_of(services) as client:
        replicas = {service: services.start(service) for service in PIPELINE.services}
        services.wait_ready()
        finish(client, submit(client, files, [f"first-{n}" for n in range(_WARM_UP_EPISODES)]))
        before = {service: resident_mb(replica) for service, replica in replicas.items()}
        started = time.monotonic()
        finish(client, submit(client, files, [f"crowd-{n}" for n in range(episodes)]))
        print(f"\n{episodes} short episodes at once: all complete in {time.monotonic() - started:.0f} s")
        print(f"Resident memory with children, after {_WARM_UP_EPISODES} episodes and at the end")
        for service, replica in replicas.items():
            after = resident_mb(replica)
            row(
                service,
                f"{before[service]:.0f} to {after:.0f} MB ({after / before[service] - 1:+.1%})",
                "flat",
            )


def scaling(rig: Rig, reel: Reel, copies: int) -> None:
    """The same segments through one tracker and through two, while no other service takes a core."""
    segments = _cut(rig, reel, copies)
    video_seconds = sum(_event(message).segment.seconds for message in segments)
    print(f"\n{len(segments)} segments of {reel.folder.name}, {video_seconds:.0f} s of video, trackers alone")
    rates = []
    for count in (1, 2):
        with rig.services(f"scaling-{count}") as services, rig.bus(f"scaling-{count}") as bus:
            trackers = [services.start("face-tracker") for _ in range(count)]
            services.wait_ready()
            # The first partition and the last belong to different replicas, so each loads its model.
            warm_up = [replace(segments[0], lane=0), replace(segments[-1], lane=PARTITIONS - 1)]
            _track(bus, rig.store(), warm_up)
            before = _events_done(trackers)
            rates.append(video_seconds / _track(bus, rig.store(), segments))
            shares = [done - warm for done, warm in zip(_events_done(trackers), before, strict=True)]
        row(f"Trackers: {count}", f"{rates[-1]:.1f} times real time, segments {shares}")
    row("Two over one", f"{rates[1] / rates[0]:.2f}", "≥ 1.7")


def _cut(rig: Rig, reel: Reel, copies: int) -> list[Message]:
    with rig.services("cutting") as services, client_of(services) as client, rig.bus("cutting") as bus:
        services.start("gateway")
        detector = services.start("shot-detector")
        services.wait_ready()
        submit(client, files_of(reel), [f"copy-{n}" for n in range(copies)])
        wait_for(lambda: _events_done([detector]) == [copies])
        return sorted(bus.backlog("face-tracker", "segments"), key=lambda m: _event(m).segment.start)


def _track(bus: KafkaBus, store: S3Store, segments: list[Message]) -> float:
    """The wall time of tracking. A tracker skips a segment whose crops are stored, so those go first."""
    for prefix in {PictureKeys(_event(message).run).crops.prefix for message in segments}:
        store.delete(store.keys(prefix))
    started = time.monotonic()
    bus.publish(segments)
    wait_for(lambda: not any(bus.lag("face-tracker", ["segments"]).values()))
    return time.monotonic() - started


def _event(message: Message) -> SegmentCut:
    return unpack(message.value or b"", SegmentCut)


def _tracks(result: dict[str, Any]) -> list[dict[str, Any]]:
    """Without the thumbnails' keys, which depend on the store."""
    return [{**track, "thumbnail": None} for track in result["tracks"]]


def _events_done(replicas: Iterable[Replica]) -> list[int]:
    return [round(replica.metrics()['castlist_events_total{outcome="done"}']) for replica in replicas]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="cost, memory or scaling; by default all three")
    parser.add_argument("--reel", default="hospital", help="for cost and scaling")
    parser.add_argument("--episodes", type=int, default=20, help="submitted at once, for memory")
    parser.add_argument("--copies", type=int, default=2, help="of the reel, for scaling")
    arguments = parser.parse_args()

    def reel() -> Reel:
        known = {reel.folder.name: reel for reel in reels()}
        return known.get(arguments.reel) or parser.error(f"the reels are {', '.join(known)}")

    parts: dict[str, Callable[[Rig], None]] = {
        "cost": lambda rig: cost(rig, reel()),
        "memory": lambda rig: memory(rig, arguments.episodes),
        "scaling": lambda rig: scaling(rig, reel(), arguments.copies),
    }
    if unknown := set(arguments.parts) - parts.keys():
        parser.error(f"no such part: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with Kafka(folder / "kafka") as kafka, Minio(folder / "minio") as minio:
            for part in arguments.parts or parts:
                parts[part](Rig(kafka, minio, folder))


if __name__ == "__main__":
    main()
