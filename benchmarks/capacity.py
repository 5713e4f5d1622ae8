"""What an hour of video costs each service, Kafka and the store, for sizing a deployment."""

import argparse
import re
import tempfile
from collections import Counter
from pathlib import Path

import httpx2
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.inputs import INPUTS
from benchmarks.measuring import Reel, reels, row
from benchmarks.rig import Rig, client_of, cpu_seconds, family, files_of, finish, submit
from castlist.pipeline import PIPELINE
from castlist.protocol.queries import RunQuery
from castlist_core.keys import EpisodeKeys
from castlist_core.results.result import Result
from deploy.native.servers import Kafka, Minio
from deploy.native.services import Replica

_HOUR = 3600


def capacity(rig: Rig, reel: Reel, name: str) -> None:
    """One episode on one replica of each service, from its upload on."""
    with rig.services(name) as services, client_of(services) as client, rig.bus(name) as bus:
        replicas = {service: services.start(service) for service in PIPELINE.services}
        services.wait_ready()
        daemons = {**replicas, "Kafka": rig.kafka.daemon, "MinIO": rig.minio.daemon}
        before = {own: cpu_seconds([daemon]) for own, daemon in daemons.items() if daemon}
        requests_before = _requests(rig.minio)
        finish(client, submit(client, files_of(reel), [name]))
        spent = {own: cpu_seconds([daemon]) - before[own] for own, daemon in daemons.items() if daemon}
        requests = _requests(rig.minio) - requests_before
        seconds = Result.model_validate_json(
            client.content(RunQuery(episode=name).at("names.json"))
        ).video.seconds

        print(f"\n{name}: {seconds:.0f} s of video, {reel.file('video').stat().st_size / 1e6:.0f} MB")
        print("Core-hours for an hour of video, and peak MiB of the service and of its handler")
        for own, cpu in spent.items():
            row(own, f"{cpu / seconds:.4f}  {_peaks(replicas[own]) if own in replicas else ''}")
        print("For an hour of video")
        for topic in PIPELINE.needs().topics:
            if sizes := [len(message.value or b"") for message in bus.backlog("capacity", topic)]:
                row(f"Topic {topic}", _hourly(sizes, "events", seconds))
    store, keys = rig.store(), EpisodeKeys.of(RunQuery(episode=name))
    stored = {key: info.size for key in store.keys(keys.prefix) if (info := store.info(key))}
    for kind, is_scratch in ("Scratch", True), ("Kept", False):
        sizes = [size for key, size in stored.items() if ("/scratch/" in key) is is_scratch]
        row(kind, _hourly(sizes, "objects", seconds))
    for call, count in requests.most_common():
        row(f"S3 {call}", f"{count * _HOUR / seconds:,.0f}")


def _hourly(sizes: list[int], unit: str, seconds: float) -> str:
    return f"{len(sizes) * _HOUR / seconds:,.0f} {unit}, {sum(sizes) * _HOUR / seconds / 1e6:,.2f} MB"


def _peaks(replica: Replica) -> list[int]:
    statuses = (Path(f"/proc/{process.pid}/status").read_text() for process in family(replica))
    return [int(kib) // 1024 for status in statuses for kib in re.findall(r"VmHWM:\s*(\d+)", status)]


def _requests(minio: Minio) -> Counter[str]:
    text = httpx2.get(f"http://{minio.address}/minio/metrics/v3/api/requests").raise_for_status().text
    samples = (sample for metric in text_string_to_metric_families(text) for sample in metric.samples)
    return Counter({s.labels["name"]: int(s.value) for s in samples if s.name == "minio_api_requests_total"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", default=["63min", "4k"], help=f"of {', '.join(INPUTS)}")
    names = parser.parse_args().inputs
    source = max(reels(), key=lambda reel: reel.file("video").stat().st_size)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        made = {name: INPUTS[name](source, folder / f"input-{name}") for name in names}
        minio = Minio(folder / "minio")
        minio.variables["MINIO_PROMETHEUS_AUTH_TYPE"] = "public"
        with Kafka(folder / "kafka") as kafka, minio:
            for name, reel in made.items():
                capacity(Rig(kafka, minio, folder), reel, name)


if __name__ == "__main__":
    main()
