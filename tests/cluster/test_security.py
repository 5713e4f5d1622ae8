"""TLS and SASL, against servers that demand them."""

import secrets
import subprocess
from contextlib import closing

import pytest

from castlist_core.bus.kafka import KafkaBus, KafkaSettings
from castlist_core.errors import Outage
from castlist_core.events import Topic
from castlist_core.store.s3 import S3Settings, S3Store
from deploy.native.servers import Kafka, Minio, free_port
from tests.contract import drain, message

PASSWORD = secrets.token_hex(12)


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificates")
    request = "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=castlist-test"
    files = "-addext subjectAltName=IP:127.0.0.1 -keyout private.key -out public.crt"
    subprocess.run(f"{request} {files}".split(), cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture(scope="module")
def guarded_kafka(certificates, tmp_path_factory):
    address = f"127.0.0.1:{free_port()}"
    keystore = certificates / "keystore.pem"
    keystore.write_text(
        (certificates / "private.key").read_text() + (certificates / "public.crt").read_text()
    )
    login = "org.apache.kafka.common.security.plain.PlainLoginModule"
    properties = {
        "listeners": f"GUARDED://{address}",
        "advertised.listeners": f"GUARDED://{address}",
        "listener.security.protocol.map": "GUARDED:SASL_SSL",
        "sasl.enabled.mechanisms": "PLAIN",
        "listener.name.guarded.plain.sasl.jaas.config": f'{login} required user_castlist="{PASSWORD}";',
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": str(keystore),
    }
    with Kafka(tmp_path_factory.mktemp("guarded"), properties):
        yield {
            "servers": address,
            "partitions": 1,
            "tls": True,
            "ca_file": certificates / "public.crt",
            "sasl_mechanism": "PLAIN",
            "username": "castlist",
            "password": PASSWORD,
        }


def test_events_pass_over_tls_and_sasl(guarded_kafka):
    with closing(KafkaBus(KafkaSettings(**guarded_kafka))) as bus:
        bus.prepare()
        bus.publish([message(1)])
        with closing(bus.subscribe("group", [Topic.SEGMENTS])) as subscription:
            assert drain(subscription, 1) == [message(1)]


@pytest.mark.parametrize("wrong", [{"password": "mistyped-password"}, {"ca_file": None}])
def test_a_wrong_password_or_an_unknown_authority_gets_nowhere_and_shows_no_secret(
    guarded_kafka, wrong, caplog
):
    settings = KafkaSettings(**guarded_kafka | wrong)
    with closing(KafkaBus(settings)) as bus, pytest.raises(Outage) as outage:
        bus.prepare()
    assert settings.password.get_secret_value() not in f"{outage.value} {caplog.text} {settings!r}"


def test_the_store_is_reached_over_tls_only_if_its_certificate_is_trusted(
    certificates, tmp_path, monkeypatch
):
    with Minio(tmp_path, certificates) as minio:
        for name, value in minio.environment.items():
            monkeypatch.setenv(name, value)
        store = S3Store(S3Settings())
        store.prepare()
        assert store.create("a", b"private")
        assert store.get("a") == b"private"

        with pytest.raises(Outage, match="SSLError"):
            S3Store(S3Settings(ca_file=None)).get("a")
