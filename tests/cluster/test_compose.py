"""docker-compose.yml is valid and safe, and its commands and variables make a system that works."""

import json
import os
import re
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from castlist.app.cluster.settings import ServiceSettings
from castlist.pipeline import PIPELINE
from castlist_core.bus.kafka import KafkaSettings
from castlist_core.store.s3 import S3Settings
from deploy.credentials import SECRETS, new_secret
from deploy.native import ROOT, ClusterError, programs
from deploy.native.compose import compose_services
from deploy.native.services import Services

SETTINGS = (ServiceSettings, KafkaSettings, S3Settings)
VARIABLES = {
    kind.model_config["env_prefix"] + field.upper() for kind in SETTINGS for field in kind.model_fields
}


@pytest.fixture(scope="module")
def secrets():
    return {name: new_secret() for name in SECRETS}


@pytest.fixture(scope="module")
def compose(secrets):
    return compose_services(secrets)


def test_each_service_has_a_container_beside_kafka_and_minio(compose):
    assert set(compose) == {*PIPELINE.services, "kafka", "minio"}
    for service in PIPELINE.services:
        assert compose[service]["command"] == ["castlist", "serve", service]


@pytest.mark.parametrize("absent", SECRETS)
def test_no_secret_has_a_default(secrets, absent):
    with pytest.raises(ClusterError, match=f"{absent}.*make up"):
        compose_services({name: value for name, value in secrets.items() if name != absent})


def test_generated_secrets_are_private_and_compose_reads_them(tmp_path):
    file = tmp_path / ".env"
    subprocess.run([sys.executable, "-m", "deploy.credentials", file], cwd=ROOT, check=True)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    command = [programs.docker_compose(), "--env-file", file, "config", "--format", "json"]
    gateway = json.loads(subprocess.check_output(command, cwd=ROOT, env={}))["services"]["gateway"]
    values = {gateway["environment"][name] for name in SECRETS}
    assert [len(value) for value in values] == [40, 40, 40]


def test_only_the_gateway_holds_the_token(compose, secrets):
    holders = [name for name, service in compose.items() if secrets["CASTLIST_TOKEN"] in json.dumps(service)]
    assert holders == ["gateway"]


def test_ports_are_published_on_loopback_and_never_by_a_service_that_scales(compose):
    published = {
        (name, port["host_ip"], port["published"])
        for name, service in compose.items()
        for port in service.get("ports", [])
    }
    assert published == {
        ("gateway", "127.0.0.1", "8000"),
        ("kafka", "127.0.0.1", "9092"),
        ("minio", "127.0.0.1", "9000"),
    }
    assert not any("container_name" in service for service in compose.values())


def test_kafka_tells_the_host_and_the_services_an_address_that_each_can_reach(secrets):
    compose = compose_services({**secrets, "KAFKA_PORT": "29092"})
    (port,) = compose["kafka"]["ports"]
    variables = compose["kafka"]["environment"]
    assert f"HOST://:{port['target']}" in variables["KAFKA_LISTENERS"].split(",")
    assert variables["KAFKA_ADVERTISED_LISTENERS"].split(",") == [
        f"SERVICES://{compose['namer']['environment']['CASTLIST_KAFKA_SERVERS']}",
        "HOST://127.0.0.1:29092",
    ]
    assert port["published"] == "29092"


def test_the_build_is_given_a_mirror_only_if_there_is_one(compose, secrets):
    mirrored = compose_services({**secrets, "HF_ENDPOINT": "https://hub.example.com"})
    assert mirrored["namer"]["build"]["args"]["HF_ENDPOINT"] == "https://hub.example.com"
    assert compose["namer"]["build"]["args"].get("HF_ENDPOINT") is None


def test_the_servers_keep_their_data_in_volumes(compose):
    kafka, minio = compose["kafka"], compose["minio"]
    assert [volume["target"] for volume in kafka["volumes"]] == [kafka["environment"]["KAFKA_LOG_DIRS"]]
    assert [volume["target"] for volume in minio["volumes"]] == [minio["command"][-1]]


def test_the_tests_run_the_kafka_that_compose_names(compose):
    version = compose["kafka"]["image"].removeprefix("apache/kafka:")
    assert (programs.kafka_jars() / f"kafka_2.13-{version}.jar").exists()


@pytest.mark.parametrize("service", PIPELINE.services)
def test_a_container_is_given_all_that_its_service_needs_and_nothing_unknown(compose, service, monkeypatch):
    given = compose[service]["environment"]
    assert set(given) <= VARIABLES
    monkeypatch.setattr(os, "environ", given)
    settings, kafka, s3 = (kind() for kind in SETTINGS)
    assert (settings.host, settings.port, settings.attempts) == ("0.0.0.0", 8000, 3)
    assert (kafka.servers, str(s3.endpoint)) == ("kafka:19092", "http://minio:9000/")


def test_the_manual_lists_every_variable():
    manual = (ROOT / "docs" / "operate" / "deployment.md").read_text()
    assert VARIABLES - set(re.findall(r"CASTLIST_\w+", manual)) == set()


def test_an_episode_is_named_by_the_services_as_compose_gives_them(compose, environment, sample, tmp_path):
    with Services(environment, tmp_path / "logs") as services:
        services.start_all()
        services.wait_ready()
        text = ["--subtitles", sample.subtitles, "--script", sample.script]
        subprocess.run(
            [sys.executable, "-m", "castlist", "submit", sample.video, *text, "--out", tmp_path / "out"],
            env={**os.environ, **environment, "CASTLIST_GATEWAY": services.gateway_url},
            check=True,
            timeout=300,
        )
        for service in PIPELINE.services:
            (replica,) = services.replicas(service)
            _, program, *arguments = compose[service]["healthcheck"]["test"]
            here = [argument.replace("http://127.0.0.1:8000", replica.url) for argument in arguments]
            # The store stands in for a proxy that cannot reach a container's loopback.
            proxied = {"http_proxy": environment["CASTLIST_S3_ENDPOINT"]}
            subprocess.run([Path(sys.executable).with_name(program), *here], env=proxied, check=True)
        replicas = services.running()

    result = json.loads((tmp_path / "out" / "names.json").read_text())
    assert result["status"] == "complete"
    assert {track["name"] for track in result["tracks"]} == {seen.name for seen in sample.appearances}
    assert [replica.process.returncode for replica in replicas] == [0] * len(PIPELINE.services)
    for replica in replicas:
        log = replica.log.read_text()
        assert [json.loads(line)["message"] for line in log.splitlines()][-1] == "stopped"
        assert not any(environment[name] in log for name in SECRETS)
