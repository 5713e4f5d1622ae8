"""TLS, SASL and ACLs, against servers that demand them and give castlist no admin rights."""

import base64
import json
import secrets
import subprocess
import time
from contextlib import closing

import httpx2
import pytest
from typer.testing import CliRunner

from castlist.app.cluster.repair import REPLAY_GROUP, needs_of
from castlist.cli.main import app
from castlist.pipeline import PIPELINE
from castlist_core.bus.kafka import KafkaBus, KafkaSettings
from castlist_core.errors import Denied, Outage
from castlist_core.store.s3 import S3Settings, S3Store
from castlist_core.topics import DEAD_LETTERS
from deploy.native.servers import Kafka, Minio, free_port
from deploy.native.services import Services
from tests.cluster.admins import KafkaAdmin, Tenancy, eventually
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
    bearer = "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule"
    properties = {
        "listeners": f"GUARDED://{address}",
        "advertised.listeners": f"GUARDED://{address}",
        "listener.security.protocol.map": "GUARDED:SASL_SSL",
        "sasl.enabled.mechanisms": "PLAIN,OAUTHBEARER",
        # Kafka's own validator, which takes unsigned tokens and checks their times.
        "listener.name.guarded.oauthbearer.sasl.jaas.config": f"{bearer} required;",
        "listener.name.guarded.plain.sasl.jaas.config": f'{login} required user_castlist="{PASSWORD}";',
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users": "User:ANONYMOUS",  # the admin, on the plain listener
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": str(keystore),
    }
    with (
        Kafka(tmp_path_factory.mktemp("guarded"), properties) as kafka,
        closing(KafkaAdmin(kafka.address)) as admin,
    ):
        yield (
            admin,
            {
                "CASTLIST_KAFKA_SERVERS": address,
                "CASTLIST_KAFKA_TLS": "true",
                "CASTLIST_KAFKA_CA_FILE": str(certificates / "public.crt"),
                "CASTLIST_KAFKA_SASL_MECHANISM": "PLAIN",
                "CASTLIST_KAFKA_USERNAME": "castlist",
                "CASTLIST_KAFKA_PASSWORD": PASSWORD,
            },
        )


@pytest.fixture
def admin(guarded_kafka):
    return guarded_kafka[0]


@pytest.fixture
def tenancy(guarded_kafka, admin, minio, models, monkeypatch):
    """The admins have made what `castlist doctor --request` asks for, and nothing else."""
    tenancy = Tenancy(minio, monkeypatch)
    tenancy.set(
        **guarded_kafka[1],
        CASTLIST_KAFKA_PREFIX=f"{tenancy.name}.",
        CASTLIST_KAFKA_GROUP_PREFIX=f"readers-{tenancy.name}.",
        CASTLIST_KAFKA_PARTITIONS="1",
        CASTLIST_TOKEN=secrets.token_hex(24),
        CASTLIST_MODELS=str(models),
    )
    admin.fulfil(doctor("--request").stdout)
    return tenancy


@pytest.fixture
def bus(tenancy):
    with closing(KafkaBus(KafkaSettings())) as bus:
        yield bus


def doctor(*options):
    return CliRunner().invoke(app, ["doctor", *options], catch_exceptions=False)


def faults(*options):
    examined = doctor(*options)
    found = [line.split(maxsplit=1)[1] for line in examined.stdout.splitlines() if line.startswith("fault")]
    assert examined.exit_code == (1 if found else 0)
    return found


def test_a_master_is_named_reviewed_and_erased_without_admin_rights(tenancy, admin, bus, sample, tmp_path):
    content, episode = sample.video.read_bytes(), {"series": "Archive", "episode": "1"}
    master = tenancy.put_master("drama/é 1.mp4", content)
    assert not admin.lets_create(KafkaSettings())
    with Services(tenancy.environment, tmp_path / "logs") as services:
        services.start_all()
        services.wait_ready()
        authorised = {"Authorization": f"Bearer {tenancy.environment['CASTLIST_TOKEN']}"}
        with httpx2.Client(base_url=f"{services.gateway_url}/v1", headers=authorised, timeout=120) as api:
            files = {
                role: {"key": api.put(f"/inputs/{role}", content=path.read_bytes()).json()["key"]}
                for role, path in {"subtitles": sample.subtitles, "script": sample.script}.items()
            }
            api.post("/submissions", json={**episode, **files, "video": {"key": master}}).raise_for_status()
            assert faults() == []
            (namer,) = services.replicas("namer")
            namer.wait_until(lambda: api.get("/revision", params=episode).is_success, 300)

            result = api.get("/names.json", params=episode).json()
            assert result["status"] == "complete"
            assert {track["name"] for track in result["tracks"]} == {seen.name for seen in sample.appearances}
            piece = api.get("/media/video", params=episode, headers={"Range": "bytes=1000-1999"})
            assert piece.content == content[1000:2000]
            with api.stream("GET", "/export", params={**episode, "format": "mp4"}) as export:
                assert next(export.iter_bytes(8))[4:] == b"ftyp"

            assert api.delete(f"/inputs/{master}").status_code == 422
            assert api.post("/erasures", json={"scope": "episode", **episode}).json()["inputs"] == [master]

    assert tenancy.masters() == {"drama/é 1.mp4": content}
    assert {key.partition("/")[0] for key in tenancy.stored()} == {"castlist"}
    assert list(bus.backlog(REPLAY_GROUP, DEAD_LETTERS)) == []
    assert f"readers-{tenancy.name}.namer" in admin.groups()


def test_the_doctor_names_the_one_permission_that_was_taken_away(tenancy, admin):
    topic, group = f"{tenancy.name}.", f"readers-{tenancy.name}."
    for kind, name, operation, named, spared in [
        ("topic", f"{topic}tracks", "Write", "Write", "landmark-descriptor"),
        ("topic", f"{topic}faces-backfill", "Read", "Read", "landmark-descriptor"),
        ("topic", f"{topic}names", "Write", "Write", "face-tracker"),
        ("group", f"{group}namer", "Read", "Describe, Read", "gateway"),
    ]:
        with admin.withholding(kind, name, operation):
            assert faults() == [f"{kind} {name}: Kafka denies {named}"]
            assert faults("--service", spared) == []
    with admin.withholding("group", f"{group}gateway", "Read", leaving="Describe"):
        assert faults() == [f"group {group}gateway: Kafka denies Read"]
    assert tenancy.stored() == []
    assert not [name for name in admin.groups() if name.startswith(group)]


def test_a_missing_topic_and_an_unfit_one_are_named(tenancy, admin, bus, caplog):
    names, runs = f"{tenancy.name}.names", f"{tenancy.name}.runs"
    admin.delete(runs)
    admin.configure(names, {"cleanup.policy": "delete", "max.message.bytes": "100000"})
    unfit = [f"topic {names}: cleanup.policy is delete, not compact: names would expire"]
    assert faults() == [f"topic {runs}: does not exist, and castlist may not create it", *unfit]

    with pytest.raises(Denied, match=f"{runs}: does not exist"):
        bus.prepare(needs_of("shot-detector"))
    bus.prepare(needs_of("namer"))
    assert set(unfit) <= set(caplog.messages)
    assert "max.message.bytes is 100000: a long film may not fit" in doctor().stdout


def test_an_event_waits_with_the_cause_while_a_permission_is_missing(tenancy, admin, bus, caplog):
    segments = f"{tenancy.name}.segments"
    with admin.withholding("topic", segments, "Write"), pytest.raises(Denied) as denied:
        bus.publish([message(1)])
    assert str(denied.value) == f"Kafka denies Write on the topic {segments}"
    bus.publish([message(1)])

    with closing(bus.subscribe("face-tracker", ["segments"])) as subscription:
        with admin.withholding("topic", segments, "Read"):
            cause = f"waiting: Kafka denies Read on the topic {segments}"
            eventually(lambda: subscription.take(0.1) or cause in caplog.messages)
        assert drain(subscription, 1) == [message(1)]


def test_a_bearer_token_is_read_from_its_file_at_each_login(tenancy, tmp_path):
    file = tmp_path / "token"

    def issue(seconds):
        claims = {"sub": "castlist", "iat": time.time() - 600, "exp": time.time() + seconds}
        parts = (base64.urlsafe_b64encode(json.dumps(part).encode()) for part in ({"alg": "none"}, claims))
        file.write_text("".join(f"{part.decode().rstrip('=')}." for part in parts) + "\n")

    issue(-300)
    settings = KafkaSettings(sasl_mechanism="OAUTHBEARER", token_file=file, password=None)
    with closing(KafkaBus(settings)) as bus:
        with pytest.raises(Outage):
            bus.publish([message(1)])
        issue(600)
        bus.publish([message(2)])
        with closing(bus.subscribe("face-tracker", ["segments"])) as subscription:
            assert drain(subscription, 1) == [message(2)]


@pytest.mark.parametrize("wrong", [{"password": "mistyped-password"}, {"ca_file": None}])
def test_a_wrong_password_or_an_unknown_authority_gets_nowhere_and_shows_no_secret(
    guarded_kafka, wrong, caplog, monkeypatch
):
    for name, value in guarded_kafka[1].items():
        monkeypatch.setenv(name, value)
    settings = KafkaSettings(**wrong)
    with closing(KafkaBus(settings)) as bus, pytest.raises(Outage) as outage:
        bus.prepare(PIPELINE.needs())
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
