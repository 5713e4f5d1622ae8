"""The broadcaster's admins, who own Kafka and S3 and give castlist only what it asks for."""

import io
import secrets
import shlex
import time
from collections import defaultdict
from contextlib import closing, contextmanager
from itertools import pairwise, product

from kafka import KafkaAdminClient, admin
from kafka.errors import TopicAuthorizationFailedError
from minio import Minio

from castlist.app.cluster.doctor.policy import policy_for
from castlist_core.store.s3 import S3Settings


def eventually(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class KafkaAdmin:
    """Each change has reached the broker when its method returns."""

    def __init__(self, address):
        self._client = KafkaAdminClient(bootstrap_servers=address)
        self.close = self._client.close

    def fulfil(self, request):
        """Do what the request's calls of Kafka's own tools would."""
        topics, acls = {}, []
        for line in request.replace("\\\n", "").splitlines():
            options = defaultdict(list)
            for option, value in pairwise(shlex.split(line, comments=True)):
                options[option].append(value)
            if line.startswith("kafka-topics.sh"):
                topics[options["--topic"][0]] = {
                    "num_partitions": int(options["--partitions"][0]),
                    "configs": dict(config.split("=") for config in options["--config"]),
                }
            for kind in ("topic", "group"):
                acls += [_acl(kind, *each) for each in product(options[f"--{kind}"], options["--operation"])]
        self._client.create_topics(topics, wait_for_metadata=True)
        self._grant(acls)

    @contextmanager
    def withholding(self, kind, name, operation, leaving=None):
        acl = _acl(kind, name, operation)
        if leaving:
            self._grant([_acl(kind, name, leaving)])
        self._client.delete_acls([acl])
        eventually(lambda: not self._client.describe_acls(acl)[0])
        yield
        self._grant([acl])

    def delete(self, topic):
        self._client.delete_topics([topic])
        eventually(lambda: topic not in self._client.list_topics())

    def configure(self, topic, configs):
        self._client.alter_configs([admin.ConfigResource("TOPIC", topic, configs)])

        def standing():
            found = self._client.describe_configs([admin.ConfigResource("TOPIC", topic)])["topic"][topic]
            return {key: found[key]["value"] for key in configs}

        eventually(lambda: standing() == configs)

    def groups(self):
        return [group["group_id"] for group in self._client.list_groups()]

    @staticmethod
    def lets_create(settings):
        with closing(KafkaAdminClient(**settings.connection())) as client:
            try:
                return bool(client.create_topics([f"{settings.prefix}another"]))
            except TopicAuthorizationFailedError:
                return False

    def _grant(self, acls):
        self._client.create_acls(acls)
        eventually(lambda: self._client.describe_acls(acls[-1])[0])


def _acl(kind, name, operation):
    operations = {each.name.replace("_", ""): each for each in admin.ACLOperation}
    resource = admin.ResourcePattern(admin.ResourceType[kind.upper()], name)
    return admin.ACL(
        "User:castlist", "*", operations[operation.upper()], admin.ACLPermissionType.ALLOW, resource
    )


class Tenancy:
    """A folder of a shared bucket, a folder of masters, and a user who has castlist's policy for them."""

    def __init__(self, minio, monkeypatch):
        minio.start()
        self._minio, self._monkeypatch, self._secret = minio, monkeypatch, secrets.token_hex(20)
        self.name = f"tenant-{secrets.token_hex(4)}"
        self.archive = f"{self.name}-masters"
        self.owner = Minio(minio.address, minio.access_key, minio.secret_key, secure=False)
        for bucket in (self.name, self.archive):
            self.owner.make_bucket(bucket)
        self.environment = {}
        self.set(
            CASTLIST_S3_ENDPOINT=minio.environment["CASTLIST_S3_ENDPOINT"],
            CASTLIST_S3_ACCESS_KEY=self.name,
            CASTLIST_S3_SECRET_KEY=self._secret,
            CASTLIST_S3_BUCKET=self.name,
            CASTLIST_S3_PREFIX="castlist",
            CASTLIST_S3_SOURCES=f"{self.archive}/drama",
        )
        self.allow()

    def set(self, **variables):
        self.environment |= variables
        for name, value in variables.items():
            self._monkeypatch.setenv(name, value)

    def allow(self, but=None, on=None):
        """castlist's policy, less one action on one bucket."""
        policy = policy_for(S3Settings())
        if but:
            resources = [f"arn:aws:s3:::{on or self.name}{below}" for below in ("", "/*")]
            policy["Statement"].append({"Effect": "Deny", "Action": [but], "Resource": resources})
        self._minio.allow(self.name, self._secret, policy)

    def put_master(self, key, content):
        self.owner.put_object(self.archive, key, io.BytesIO(content), len(content))
        return f"s3://{self.archive}/{key}"

    def masters(self):
        return {key: self.owner.get_object(self.archive, key).read() for key in self.stored(self.archive)}

    def stored(self, bucket=None):
        return [found.object_name for found in self.owner.list_objects(bucket or self.name, recursive=True)]
