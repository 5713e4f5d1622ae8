"""castlist's services as processes, with the commands and variables of docker-compose.yml."""

import os
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path
from typing import Self

from prometheus_client.parser import text_string_to_metric_families

from castlist.pipeline import PIPELINE
from deploy.native import LOOPBACK, ClusterError
from deploy.native.compose import compose_services
from deploy.native.processes import Daemon, free_port

# The compose file's values for these are names on its own network.
_ADDRESSES = {"CASTLIST_KAFKA_SERVERS", "CASTLIST_S3_ENDPOINT"}


class Replica(Daemon):
    """What would be one container."""

    def __init__(self, command: Sequence[str | Path], environment: Mapping[str, str], log: Path) -> None:
        super().__init__(command, environment, log)
        self._address = f"{LOOPBACK}:{environment['CASTLIST_PORT']}"
        self._token = environment.get("CASTLIST_TOKEN", "")
        self.url = f"http://{self._address}"

    def wait_ready(self, seconds: float = 120) -> None:
        self.wait_until(self._ready, seconds)

    def metrics(self) -> dict[str, float]:
        """Each sample's total by its name, and by each label too: `castlist_events_total{outcome="done"}`."""
        status, text = self._get("/metrics")
        if status != HTTPStatus.OK:
            raise ClusterError(f"{self.url}/metrics answered {status}")
        totals: defaultdict[str, float] = defaultdict(float)
        for family in text_string_to_metric_families(text):
            for sample in family.samples:
                totals[sample.name] += sample.value
                for label, value in sample.labels.items():
                    totals[f'{sample.name}{{{label}="{value}"}}'] += sample.value
        return dict(totals)

    def _ready(self) -> bool:
        try:
            return self._get("/readyz")[0] == HTTPStatus.OK
        except OSError:
            return False

    def _get(self, path: str) -> tuple[int, str]:
        with closing(HTTPConnection(self._address, timeout=30)) as connection:
            connection.request("GET", path, headers={"Authorization": f"Bearer {self._token}"})
            response = connection.getresponse()
            return response.status, response.read().decode()


class Services:
    """Starts replicas, and on exit stops those that it started.

    `environment` says where Kafka and S3 are, holds the secrets, and overrides any other variable.
    """

    def __init__(self, environment: Mapping[str, str], logs: Path) -> None:
        if missing := _ADDRESSES - environment.keys():
            raise ClusterError(f"The services need {' and '.join(sorted(missing))}.")
        self._environment = dict(environment)
        self._logs = logs
        self._compose = compose_services(environment)
        self._started: dict[str, list[Replica]] = {service: [] for service in PIPELINE.services}
        self._gateway_port = free_port()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        replicas = self.running()
        for replica in replicas:
            replica.ask_to_stop()
        for replica in replicas:
            replica.wait_or_kill()

    @property
    def gateway_url(self) -> str:
        """It stays the same when a lone gateway is replaced."""
        gateways = self.replicas("gateway")
        return gateways[0].url if gateways else f"http://{LOOPBACK}:{self._gateway_port}"

    def start(
        self,
        service: str,
        *,
        command: Sequence[str | Path] | None = None,
        environment: Mapping[str, str] = {},
    ) -> Replica:
        """Add a replica, without waiting for it. `command` stands in for the `castlist` executable."""
        service = service
        executable, *arguments = self._compose[service]["command"]
        lone_gateway = service == "gateway" and not self.replicas(service)
        variables = {
            **{name: value for name, value in os.environ.items() if not name.startswith("CASTLIST_")},
            **self._compose[service]["environment"],
            "CASTLIST_HOST": LOOPBACK,
            "CASTLIST_PORT": str(self._gateway_port if lone_gateway else free_port()),
            **self._environment,
            **environment,
        }
        program = command or [Path(sys.executable).with_name(executable)]
        log = self._logs / f"{service}-{len(self._started[service]) + 1}.log"
        replica = Replica([*program, *arguments], variables, log)
        self._started[service].append(replica)
        return replica

    def start_all(self) -> None:
        """Start a replica of each service that has none running."""
        for service in PIPELINE.services:
            if not self.replicas(service):
                self.start(service)

    def wait_ready(self) -> None:
        """Wait for every replica, but for those that have been seen to end."""
        for replicas in self._started.values():
            for replica in replicas:
                if replica.process.returncode is None:
                    replica.wait_ready()

    def replicas(self, service: str) -> list[Replica]:
        """Those that are running, oldest first."""
        return [replica for replica in self._started[service] if replica.running]

    def running(self) -> list[Replica]:
        return [replica for service in PIPELINE.services for replica in self.replicas(service)]
