"""Creating topics, and asking what exists and is allowed. Asking publishes nothing and joins no group."""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from kafka import KafkaAdminClient
from kafka.admin import ConfigResource
from kafka.errors import (
    AuthorizationError,
    CoordinatorLoadInProgressError,
    CoordinatorNotAvailableError,
    GroupAuthorizationFailedError,
    NotCoordinatorError,
    PolicyViolationError,
    TopicAlreadyExistsError,
    TopicAuthorizationFailedError,
    UnknownTopicOrPartitionError,
)
from kafka.protocol.admin import DescribeGroupsRequest

from castlist_core.bus.kafka.client import REQUEST_MS
from castlist_core.bus.kafka.settings import KafkaSettings
from castlist_core.findings import Finding, Severity
from castlist_core.topics import NAMES, Needs, Topic

_COORDINATOR_PAUSE_SECONDS = 0.2
_STOCK_MESSAGE_BYTES = 1_000_000


class Admin(KafkaAdminClient):  # type: ignore[misc]
    def __init__(self, settings: KafkaSettings) -> None:
        super().__init__(request_timeout_ms=REQUEST_MS, **settings.connection())
        self._settings = settings

    def create_missing(self, topics: Sequence[Topic]) -> None:
        """As far as that is allowed. Where the topics were made beforehand, it never asks to."""
        made = [
            self._settings.name(topic)
            for topic, described in self._described(topics).items()
            if described["error_code"] == UnknownTopicOrPartitionError.errno and self._create(topic)
        ]
        self.wait_for_topics(made)

    def check_topics(self, needs: Needs) -> Iterator[Finding]:
        for topic, described in self._described(needs.topics).items():
            subject, wanted = f"topic {self._settings.name(topic)}", needs.operations(topic)
            if described["error_code"] == TopicAuthorizationFailedError.errno:
                yield _permissions(subject, wanted, allowed=())
                continue
            if described["error_code"] == UnknownTopicOrPartitionError.errno:
                if self._create(topic, validate_only=True):
                    yield Finding(
                        Severity.WARNING, subject, "does not exist yet, and a service will create it"
                    )
                    continue
                yield Finding(Severity.FAULT, subject, "does not exist, and castlist may not create it")
            finding = _permissions(subject, wanted, described.get("authorized_operations"))
            if described["partitions"] or finding.severity is Severity.FAULT:
                yield finding

    def check_configs(self, topics: Sequence[Topic]) -> Iterator[Finding]:
        """Only what is amiss, or cannot be seen."""
        present = [topic for topic, described in self._described(topics).items() if described["partitions"]]
        resources = [ConfigResource("TOPIC", self._settings.name(topic)) for topic in present]
        answers = self.describe_configs(resources, config_filter="all").get("topic", {})
        for topic in present:
            name = self._settings.name(topic)
            # Where it is denied, kafka-python gives no error, and no configs.
            if configs := {key: config["value"] for key, config in answers[name].items()}:
                yield from _amiss(f"topic {name}", topic, configs, self._settings.creation(topic)["configs"])
            else:
                yield Finding(Severity.WARNING, f"topic {name}", "configs not checked: needs DescribeConfigs")

    def check_groups(self, groups: Collection[str]) -> Iterator[Finding]:
        for name in sorted(map(self._settings.group_name, groups)):
            yield _permissions(f"group {name}", ["Read"], self._allowed_on_group(name))

    def _described(self, topics: Sequence[Topic]) -> dict[Topic, Any]:
        names = {topic: self._settings.name(topic) for topic in topics}
        described = {found["name"]: found for found in self.describe_topics(list(names.values()))}
        return {topic: described[name] for topic, name in names.items()}

    def _create(self, topic: Topic, *, validate_only: bool = False) -> bool:
        wanted = {self._settings.name(topic): self._settings.creation(topic)}
        try:
            self.create_topics(wanted, validate_only=validate_only)
        except TopicAlreadyExistsError:  # the services start together
            pass
        except (AuthorizationError, PolicyViolationError):
            return False
        return True

    def _allowed_on_group(self, name: str) -> Collection[str] | None:
        """A cluster that has never had a group needs a moment to find it a coordinator."""
        deadline = time.monotonic() + REQUEST_MS / 1000
        while True:
            try:
                described = self.describe_groups([name])[name]
                if not described["error"] or time.monotonic() > deadline:
                    return described.get("authorized_operations")
            except GroupAuthorizationFailedError:
                return ()
            except (CoordinatorNotAvailableError, CoordinatorLoadInProgressError, NotCoordinatorError):
                if time.monotonic() > deadline:
                    raise
            time.sleep(_COORDINATOR_PAUSE_SECONDS)

    def _describe_groups_request(self, group_ids: Collection[str]) -> Any:
        """From version 6, a broker does not say what is allowed on a group that has yet to be used."""
        return DescribeGroupsRequest(
            groups=list(group_ids), include_authorized_operations=True, max_version=5
        )


def _permissions(subject: str, wanted: Sequence[str], allowed: Collection[str] | None) -> Finding:
    if allowed is None:
        return Finding(
            Severity.WARNING, subject, f"the broker does not say if {', '.join(wanted)} is allowed"
        )
    wanted = ["Describe", *wanted]
    if denied := [operation for operation in wanted if operation.upper() not in allowed]:
        return Finding(Severity.FAULT, subject, f"Kafka denies {', '.join(denied)}")
    return Finding(Severity.OK, subject, ", ".join(wanted))


def _amiss(
    subject: str, topic: Topic, configs: Mapping[str, str], wanted: Mapping[str, str]
) -> Iterator[Finding]:
    def found(severity: Severity, config: str, harm: str) -> Finding:
        return Finding(severity, subject, f"{config} is {configs[config]}, not {wanted[config]}: {harm}")

    if configs["cleanup.policy"] != wanted["cleanup.policy"]:
        harm = "names would expire" if topic == NAMES else "compaction would drop waiting work"
        yield found(Severity.FAULT, "cleanup.policy", harm)
    if topic != NAMES:
        return
    if int(limit := configs["max.message.bytes"]) < _STOCK_MESSAGE_BYTES:
        yield Finding(Severity.WARNING, subject, f"max.message.bytes is {limit}: a long film may not fit")
    if configs.get("compression.type") == "uncompressed":
        yield Finding(Severity.WARNING, subject, "compression.type is uncompressed: a long film may not fit")
    if int(configs.get("max.compaction.lag.ms", 0)) > int(wanted["max.compaction.lag.ms"]):
        yield found(Severity.WARNING, "max.compaction.lag.ms", "erased names would stay for longer")
