"""What the admins of Kafka and S3 must create, as a shell script that they can read or run."""

import json
import shlex
from collections import defaultdict
from collections.abc import Iterator

from castlist.app.cluster.deployment import from_environment
from castlist.app.cluster.doctor.policy import policy_for
from castlist.app.cluster.repair import needs_of
from castlist_core.bus.kafka import KafkaSettings
from castlist_core.store.s3.settings import S3Layout
from castlist_core.topics import Needs

_CONNECTION = '--bootstrap-server "$SERVERS" --command-config admin.properties'


def request_for(service: str | None) -> str:
    """It holds no secret, and no server is asked."""
    needs, kafka, s3 = needs_of(service), from_environment(KafkaSettings), from_environment(S3Layout)
    lines = [
        "# What castlist needs. admin.properties holds the Kafka admin's own login.",
        f"SERVERS={shlex.quote(kafka.servers)}",
        f"PRINCIPAL=User:{shlex.quote(kafka.username or 'NAME')}",
        "\n# Topics",
        *_topics(needs, kafka),
        "\n# ACLs. DescribeConfigs only lets castlist check the topics' configs.",
        *_acls(needs, kafka),
        f"\n# S3: the bucket {s3.bucket}, and this policy for castlist's user or role.",
        "cat > castlist-policy.json <<'POLICY'",
        json.dumps(policy_for(s3), indent=2),
        "POLICY",
    ]
    return "\n".join(lines)


def _topics(needs: Needs, kafka: KafkaSettings) -> Iterator[str]:
    replication = f" --replication-factor {kafka.replication}" if kafka.replication else ""
    for topic in needs.topics:
        yield _command(
            f"kafka-topics.sh {_CONNECTION} --create --if-not-exists",
            f"--topic {kafka.name(topic)} --partitions {kafka.partitions}{replication}",
            " ".join(f"--config {key}={value}" for key, value in kafka.creation(topic)["configs"].items()),
        )


def _acls(needs: Needs, kafka: KafkaSettings) -> Iterator[str]:
    resources: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for topic in needs.topics:
        resources[(*needs.operations(topic), "DescribeConfigs")].append(f"--topic {kafka.name(topic)}")
    resources[("Read",)] += [f"--group {kafka.group_name(group)}" for group in sorted(needs.groups)]
    for operations, names in resources.items():
        yield _command(
            f'kafka-acls.sh {_CONNECTION} --add --allow-principal "$PRINCIPAL"',
            " ".join(f"--operation {operation}" for operation in operations),
            *names,
        )


def _command(*lines: str) -> str:
    return " \\\n  ".join(lines)
