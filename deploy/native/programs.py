"""Kafka, MinIO, Compose and kustomize, each installed into .cluster/ at first use."""

import fcntl
import hashlib
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from deploy.native import HOME, ClusterError

_POM = Path(__file__).with_name("pom.xml")
_WHERE_TO_GET = {
    "java": "Kafka needs Java 17 or later (on Debian, default-jre-headless)",
    "mvn": "Maven fetches Kafka's jars (on Debian, maven)",
    "micromamba": "it fetches MinIO, Compose and kustomize from conda-forge",
}


def java() -> str:
    return _required("java")


def kafka_jars() -> Path:
    """A folder with the broker's class path."""
    version = hashlib.sha256(_POM.read_bytes()).hexdigest()[:8]

    def command(folder: Path) -> list[str]:
        copy = ["dependency:copy-dependencies", "-DincludeScope=runtime", f"-DoutputDirectory={folder}"]
        return [_required("mvn"), "--batch-mode", "--quiet", "--file", str(_POM), *copy]

    return _installed(f"kafka-{version}", command)


def minio() -> Path:
    return _from_conda_forge("minio-server") / "minio"


def docker_compose() -> Path:
    return _from_conda_forge("docker-compose") / "docker-compose"


def kustomize() -> Path:
    return _from_conda_forge("kustomize") / "kustomize"


def _from_conda_forge(package: str) -> Path:
    def command(folder: Path) -> list[str]:
        create = ["create", "--yes", "--quiet", "--prefix", str(folder)]
        return [_required("micromamba"), *create, "--channel", "conda-forge", package]

    return _installed(package, command) / "bin"


def _installed(name: str, command: Callable[[Path], list[str]]) -> Path:
    folder = HOME / "programs" / name
    complete = folder / ".complete"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with (folder.parent / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # several test runs may start at once
        if not complete.exists():
            print(f"Installing {name} into {folder.parent}", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            installer = subprocess.run(command(folder), capture_output=True, text=True)
            if installer.returncode:
                raise ClusterError(f"{name} could not be installed:\n{installer.stdout}{installer.stderr}")
            complete.touch()
    return folder


def _required(program: str) -> str:
    if not (path := shutil.which(program)):
        raise ClusterError(f"Install `{program}` and put it on the PATH: {_WHERE_TO_GET[program]}.")
    return path
