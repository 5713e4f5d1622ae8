"""How to reach Kafka, and what castlist's topics are like."""

import ssl
from pathlib import Path
from typing import Any, Literal, Self

from kafka.errors import SaslAuthenticationFailedError
from kafka.net.sasl.oauth import AbstractTokenProvider
from pydantic import Field, FilePath, SecretStr, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from castlist_core.topics import NAMES, Topic

_DAY_MS = 86_400_000
_PREFIX = r"^[A-Za-z0-9._-]{0,200}$"


class _TokenFile(AbstractTokenProvider):  # type: ignore[misc]
    """Read at each login, so that a renewed token needs no restart."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def token(self) -> str:
        try:
            return self._path.read_text(encoding="ascii", errors="replace").strip()
        except OSError as error:
            raise SaslAuthenticationFailedError(f"the token cannot be read: {error}") from error


class KafkaSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CASTLIST_KAFKA_", frozen=True, env_ignore_empty=True)

    servers: str
    """Bootstrap addresses, separated by commas."""
    prefix: str = Field(default="castlist.", pattern=_PREFIX)
    """Before the name of every topic."""
    group_prefix: str | None = Field(default=None, pattern=_PREFIX)
    """Before the name of every consumer group. By default, the topics'."""
    partitions: int = Field(default=12, ge=1)
    """Of each topic that castlist creates: two to four for each replica of its busiest service."""
    replication: int | None = Field(default=None, ge=1)
    """By default, the broker's."""
    session_seconds: float = Field(default=30, gt=0)
    """How long a silent replica keeps its partitions."""
    poll_interval_seconds: float = Field(default=300, gt=0)
    compaction_lag_seconds: float = Field(default=86_400, gt=0)
    """A name that has been replaced or withdrawn leaves the `names` topic within this time.

    Half is the topic's `max.compaction.lag.ms`, a quarter the wait for a tick, and the rest is the cleaner's.
    """
    tls: bool = False
    ca_file: FilePath | None = None
    """By default, the system's authorities."""
    cert_file: FilePath | None = None
    key_file: FilePath | None = None
    sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER"] | None = None
    username: str | None = None
    password: SecretStr | None = None
    token_file: FilePath | None = None
    """Holds the token for OAUTHBEARER. Whoever issues it keeps it fresh."""

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if (self.sasl_mechanism == "OAUTHBEARER") != bool(self.token_file):
            raise ValueError("SASL_MECHANISM=OAUTHBEARER and TOKEN_FILE go together")
        if self.token_file and self.password:
            raise ValueError("OAUTHBEARER takes no PASSWORD")
        login = {bool(self.sasl_mechanism), bool(self.username), bool(self.password)}
        if not self.token_file and len(login) > 1:
            raise ValueError("SASL_MECHANISM, USERNAME and PASSWORD go together")
        if (self.ca_file or self.cert_file) and not self.tls:
            raise ValueError("CA_FILE and CERT_FILE need TLS=true")
        return self

    def name(self, topic: Topic) -> str:
        return f"{self.prefix}{topic}"

    def group_name(self, group: str) -> str:
        return f"{self.prefix if self.group_prefix is None else self.group_prefix}{group}"

    def connection(self) -> dict[str, Any]:
        """The arguments that all of kafka-python's clients take."""
        transport = "SSL" if self.tls else "PLAINTEXT"
        arguments: dict[str, Any] = {
            "bootstrap_servers": [server.strip() for server in self.servers.split(",")],
            "security_protocol": f"SASL_{transport}" if self.sasl_mechanism else transport,
            "bootstrap_timeout_ms": 5000,
            "reconnect_backoff_max_ms": 2000,
        }
        if self.tls:
            arguments["ssl_context"] = context = ssl.create_default_context(cafile=self.ca_file)
            if self.cert_file:
                context.load_cert_chain(self.cert_file, self.key_file)
        if self.sasl_mechanism:
            arguments["sasl_mechanism"] = self.sasl_mechanism
        if self.token_file:
            arguments["sasl_oauth_token_provider"] = _TokenFile(self.token_file)
        if self.password:
            arguments["sasl_plain_username"] = self.username
            arguments["sasl_plain_password"] = self.password.get_secret_value()
        return arguments

    def creation(self, topic: Topic) -> dict[str, Any]:
        """A topic, as the admin client creates it."""
        configs = {}
        if topic == NAMES:
            configs["cleanup.policy"] = "compact"
            configs["max.compaction.lag.ms"] = str(round(self.compaction_lag_seconds * 1000 / 2))
        else:
            configs["cleanup.policy"] = "delete"
            configs["retention.ms"] = str(30 * _DAY_MS)  # an archive's backlog outlasts the usual week
        return {
            "num_partitions": self.partitions,
            "replication_factor": self.replication or -1,
            "configs": configs,
        }
