"""Real servers and services for the benchmarks, and what their processes cost."""

import time
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import psutil
from pydantic import HttpUrl, SecretStr

from benchmarks.measuring import MODELS, Reel
from castlist.app.remote.backend import RemoteBackend
from castlist.app.remote.client import GatewayClient
from castlist.app.remote.uploads import upload
from castlist.episodes.status import State
from castlist.protocol.bodies import Accepted, Submission
from castlist_core.bus.kafka import KafkaBus, KafkaSettings
from castlist_core.store.s3 import S3Settings, S3Store
from deploy.credentials import new_secret
from deploy.native.processes import Daemon
from deploy.native.servers import Kafka, Minio
from deploy.native.services import Services

PARTITIONS = 12
_PATIENCE_SECONDS = 600.0
_TOKEN = new_secret()

Files = tuple[Path, Path, Path]
"""Video, subtitles and script."""


@dataclass(frozen=True)
class Rig:
    """The servers. Each `name` has topics of its own, and all share one bucket."""

    kafka: Kafka
    minio: Minio
    folder: Path

    def services(self, name: str) -> Services:
        own = {
            "CASTLIST_KAFKA_PREFIX": f"{name}.",
            "CASTLIST_KAFKA_PARTITIONS": str(PARTITIONS),
            "CASTLIST_TOKEN": _TOKEN,
            "CASTLIST_MODELS": str(MODELS),
        }
        return Services(self.kafka.environment | self.minio.environment | own, self.folder / name)

    def bus(self, name: str) -> closing[KafkaBus]:
        return closing(KafkaBus(KafkaSettings(servers=self.kafka.address, prefix=f"{name}.")))

    def store(self) -> S3Store:
        access, secret = SecretStr(self.minio.access_key), SecretStr(self.minio.secret_key)
        endpoint = HttpUrl(f"http://{self.minio.address}")
        return S3Store(S3Settings(endpoint=endpoint, access_key=access, secret_key=secret))


def files_of(reel: Reel) -> Files:
    return reel.file("video"), reel.file("subtitles"), reel.file("script")


def client_of(services: Services) -> closing[GatewayClient]:
    return closing(GatewayClient(services.gateway_url, _TOKEN, _PATIENCE_SECONDS))


def submit(client: GatewayClient, files: Files, episodes: list[str]) -> list[Accepted]:
    video, subtitles, script = (upload(client, file) for file in files)
    return [
        client.post(
            "submissions",
            Submission(episode=episode, video=video, subtitles=subtitles, script=script),
            Accepted,
        )
        for episode in episodes
    ]


def finish(client: GatewayClient, runs: list[Accepted]) -> None:
    for run in runs:
        *_, ended = RemoteBackend(client).follow(run)
        if ended.state is not State.COMPLETE:
            raise SystemExit(f"{ended.episode} ended as {ended.state}: {ended.reason}")


def wait_for(done: Callable[[], bool], poll_seconds: float = 1.0) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not done():
        if time.monotonic() > deadline:
            raise SystemExit(f"The services had not finished after {_PATIENCE_SECONDS:.0f} s.")
        time.sleep(poll_seconds)  # asking Kafka takes CPU from what is being timed


def family(daemon: Daemon) -> list[psutil.Process]:
    leader = psutil.Process(daemon.process.pid)
    return [leader, *leader.children(recursive=True)]


def cpu_seconds(daemons: Iterable[Daemon]) -> float:
    """Of the processes, and of their children living or ended."""
    times = [process.cpu_times() for daemon in daemons for process in family(daemon)]
    return sum(t.user + t.system + t.children_user + t.children_system for t in times)


def resident_mb(daemon: Daemon) -> float:
    return sum(process.memory_info().rss for process in family(daemon)) / 1e6
