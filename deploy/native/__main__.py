"""Run Kafka, MinIO and every service until Ctrl-C. Their data stays in .cluster/ for the next time."""

import argparse
import fcntl
import os
import signal
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress

from castlist.app.cluster.deployment import from_environment
from castlist.app.cluster.settings import ServiceSettings
from castlist.pipeline import PIPELINE
from castlist_core.errors import CastlistError
from castlist_core.models.folder import ready_models
from deploy.credentials import new_secret, write_variables
from deploy.native import HOME, ClusterError
from deploy.native.servers import Kafka, Minio
from deploy.native.services import Services

_VARIABLES = HOME / "env"
_LOGS = HOME / "logs"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m deploy.native", description=__doc__)
    parser.add_argument("--scale", type=_scale, action="append", default=[], metavar="SERVICE=REPLICAS")
    scale = dict(parser.parse_args().scale)
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, _interrupt)
    try:
        with suppress(KeyboardInterrupt):
            _run(scale)
    except (CastlistError, ClusterError) as error:
        sys.exit(str(error))


def _scale(text: str) -> tuple[str, int]:
    service, _, count = text.partition("=")
    if service not in PIPELINE.services or not count.isdecimal():
        raise argparse.ArgumentTypeError(f"give one of {', '.join(PIPELINE.services)}, then = and a number")
    return service, int(count)


def _interrupt(*_: object) -> None:
    """Only the first signal counts: a second would break off the shutdown and leave servers behind."""
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.SIG_IGN)
    raise KeyboardInterrupt


def _run(scale: Mapping[str, int]) -> None:
    with ExitStack() as stack:
        stack.enter_context(_alone())
        settings = _settings()
        print("Starting Kafka, MinIO and the services", flush=True)
        kafka = stack.enter_context(Kafka(HOME / "kafka"))
        minio = stack.enter_context(Minio(HOME / "minio"))
        access = {**kafka.environment, **minio.environment, "CASTLIST_TOKEN": new_secret()}
        services = stack.enter_context(Services(settings | access, _LOGS))
        replicas = [
            services.start(service) for service in PIPELINE.services for _ in range(scale.get(service, 1))
        ]
        services.wait_ready()
        models = {name: settings[name] for name in ("CASTLIST_MODELS", "CASTLIST_PACK")}
        _VARIABLES.unlink(missing_ok=True)
        write_variables(_VARIABLES, access | models | {"CASTLIST_GATEWAY": services.gateway_url})
        stack.callback(_VARIABLES.unlink, missing_ok=True)
        print(
            f"Gateway  {services.gateway_url}\n"
            f"Kafka    {kafka.address}\n"
            f"MinIO    http://{minio.address}\n"
            + "".join(f"Metrics  {replica.url}/metrics  {replica.log.stem}\n" for replica in replicas)
            + f"Logs     {_LOGS}\n\n"
            f"For the addresses and secrets, run in another shell:  . {_VARIABLES}\n"
            "Ctrl-C stops everything.",
            flush=True,
        )
        daemons = [*replicas, *filter(None, (kafka.daemon, minio.daemon))]
        while not (ended := [daemon for daemon in daemons if not daemon.running]):
            time.sleep(1)
        raise ClusterError(f"{ended[0].log.stem} has ended, so everything was stopped. See {ended[0].log}.")


@contextmanager
def _alone() -> Iterator[None]:
    HOME.mkdir(exist_ok=True)
    with (HOME / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ClusterError(f"A cluster is already running in {HOME}.") from None
        yield


def _settings() -> dict[str, str]:
    """The user's variables but for the address, and models that are fetched once for all the services."""
    given = from_environment(ServiceSettings)
    models = ready_models(given.models, given.pack if "pack" in given.model_fields_set else None)
    if models.note:
        print(models.note, file=sys.stderr)
    own = {name: value for name, value in os.environ.items() if name.startswith("CASTLIST_")}
    return {
        **{name: value for name, value in own.items() if name not in ("CASTLIST_HOST", "CASTLIST_PORT")},
        "CASTLIST_MODELS": str(models.folder.path.resolve()),
        "CASTLIST_PACK": models.pack,
    }


if __name__ == "__main__":
    main()
