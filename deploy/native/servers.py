"""One Apache Kafka node and one MinIO server, on loopback. A restart keeps their data and their ports."""

import os
import secrets
import signal
import socket
import ssl
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from http import HTTPStatus
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path
from typing import Any, Self

from minio import MinioAdmin
from minio.credentials.providers import StaticProvider
from urllib3 import PoolManager

from deploy.native import LOOPBACK, ClusterError, programs
from deploy.native.processes import Daemon, free_port

__all__ = ["Kafka", "Minio", "Server", "free_port"]


class Server(ABC):
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.port = free_port()
        self.address = f"{LOOPBACK}:{self.port}"
        self.daemon: Daemon | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    @abstractmethod
    def environment(self) -> dict[str, str]:
        """The variables with which castlist reaches it."""

    @property
    def running(self) -> bool:
        return bool(self.daemon and self.daemon.running)

    def start(self) -> None:
        """Return once it serves. Starting a running server does nothing."""
        if self.running:
            return
        self.folder.mkdir(parents=True, exist_ok=True)
        self.daemon = self._launch()
        try:
            self.daemon.wait_until(self._serves)
        except BaseException:
            self.kill()
            raise

    def stop(self) -> None:
        if self.daemon:
            self.daemon.stop()

    def kill(self) -> None:
        if self.daemon:
            self.daemon.kill()

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """Its connections stay open meanwhile, and nothing answers on them."""
        assert self.daemon
        self.daemon.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.daemon.process.send_signal(signal.SIGCONT)

    @abstractmethod
    def _launch(self) -> Daemon: ...

    @abstractmethod
    def _serves(self) -> bool: ...


class Kafka(Server):
    """Broker and controller in one process, tuned to start, rebalance and compact quickly.

    `properties` replace the broker's, but for the three that list listeners, to which they add.
    """

    _LISTENER_LISTS = ("listeners", "advertised.listeners", "listener.security.protocol.map")

    def __init__(self, folder: Path, properties: Mapping[str, str] = {}) -> None:
        super().__init__(folder)
        controller = f"{LOOPBACK}:{free_port()}"
        own = {
            "node.id": "1",
            "process.roles": "broker,controller",
            "log.dirs": str(self.folder / "data"),
            "listeners": f"PLAINTEXT://{self.address},CONTROLLER://{controller}",
            "advertised.listeners": f"PLAINTEXT://{self.address}",
            "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT",
            "controller.listener.names": "CONTROLLER",
            "controller.quorum.voters": f"1@{controller}",
            "auto.create.topics.enable": "false",
            "offsets.topic.replication.factor": "1",
            "offsets.topic.num.partitions": "1",
            "transaction.state.log.replication.factor": "1",
            "transaction.state.log.min.isr": "1",
            "transaction.state.log.num.partitions": "1",
            "group.initial.rebalance.delay.ms": "0",
            "group.min.session.timeout.ms": "1000",
            "log.cleaner.backoff.ms": "500",
            "log.cleaner.dedupe.buffer.size": str(16 << 20),
            # A killed broker cannot register again until its last session has run out.
            "broker.heartbeat.interval.ms": "500",
            "broker.session.timeout.ms": "4000",
        }
        joined = {key: f"{own[key]},{properties[key]}" for key in self._LISTENER_LISTS if key in properties}
        self.properties = {**own, **properties, **joined}

    @property
    def environment(self) -> dict[str, str]:
        return {"CASTLIST_KAFKA_SERVERS": self.address}

    def _launch(self) -> Daemon:
        java = [
            programs.java(),
            *("-Xmx768m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"),
            f"-Dlog4j2.configurationFile={Path(__file__).with_name('log4j2.properties')}",
            *("-cp", f"{programs.kafka_jars()}/*"),
        ]
        file = self.folder / "server.properties"
        file.write_text("".join(f"{key}={value}\n" for key, value in self.properties.items()))
        if not (self.folder / "data" / "meta.properties").exists():
            cluster_id = secrets.token_hex(11)  # 22 characters of base64, and never a leading dash
            tool = [*java, "kafka.tools.StorageTool", "format", "-t", cluster_id, "-c", str(file)]
            if (formatting := subprocess.run(tool, capture_output=True, text=True)).returncode:
                raise ClusterError(f"Kafka's folder could not be formatted:\n{formatting.stderr}")
        return Daemon([*java, "kafka.Kafka", file], os.environ, self.folder / "kafka.log")

    def _serves(self) -> bool:
        """A broker opens its port as the last step of starting."""
        with socket.socket() as probe:
            return probe.connect_ex((LOOPBACK, self.port)) == 0


class Minio(Server):
    """One node with generated credentials.

    It speaks TLS if given `certificates`: a folder with public.crt, private.key and any issuer's ca.crt.
    """

    def __init__(self, folder: Path, certificates: Path | None = None) -> None:
        super().__init__(folder)
        self.access_key, self.secret_key = secrets.token_hex(8), secrets.token_hex(20)
        self._certificates = certificates.resolve() if certificates else self.folder / "no-certificates"
        self.variables: dict[str, str] = {}
        """More of MinIO's own, for its next start."""
        self._users: set[str] = set()
        self._authority: Path | None = None
        if certificates:
            issuer = self._certificates / "ca.crt"
            self._authority = issuer if issuer.exists() else self._certificates / "public.crt"

    @property
    def environment(self) -> dict[str, str]:
        return {
            "CASTLIST_S3_ENDPOINT": f"{'https' if self._authority else 'http'}://{self.address}",
            "CASTLIST_S3_ACCESS_KEY": self.access_key,
            "CASTLIST_S3_SECRET_KEY": self.secret_key,
            **({"CASTLIST_S3_CA_FILE": str(self._authority)} if self._authority else {}),
        }

    def allow(self, user: str, secret: str, policy: dict[str, Any]) -> None:
        """Add a user who may do only what the policy says, or give one a new policy."""
        admin = MinioAdmin(
            endpoint=self.address,
            credentials=StaticProvider(self.access_key, self.secret_key),
            secure=bool(self._authority),
            http_client=PoolManager(ca_certs=self._authority and str(self._authority)),
        )
        admin.policy_add(user, policy=policy)
        if user not in self._users:
            admin.user_add(user, secret)
            admin.policy_set(user, user=user)
            self._users.add(user)

    def _launch(self) -> Daemon:
        options = ["--quiet", "--address", self.address, "--certs-dir", str(self._certificates)]
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "MINIO_ROOT_USER": self.access_key,
            "MINIO_ROOT_PASSWORD": self.secret_key,
            "MINIO_BROWSER": "off",
            "MINIO_UPDATE": "off",
            **self.variables,
        }
        command: list[str | Path] = [programs.minio(), "server", *options, self.folder / "data"]
        return Daemon(command, environment, self.folder / "minio.log")

    def _serves(self) -> bool:
        connection = HTTPConnection(self.address, timeout=5)
        if self._authority:
            context = ssl.create_default_context(cafile=self._authority)
            connection = HTTPSConnection(self.address, timeout=5, context=context)
        try:
            with closing(connection):
                connection.request("GET", "/minio/health/cluster")
                return connection.getresponse().status == HTTPStatus.OK
        except (ConnectionError, TimeoutError):
            return False
