import os

import pytest
from typer.testing import CliRunner

from castlist.cli.main import app


@pytest.fixture
def doctor(monkeypatch, tmp_path):
    """On a machine with no servers, no models and no Tesseract."""
    monkeypatch.setattr(os, "environ", {"PATH": str(tmp_path), "CASTLIST_MODELS": str(tmp_path)})
    return lambda *options, **variables: CliRunner().invoke(app, ["doctor", *options], env=variables)


def subjects(examined, severity):
    lines = (line.partition(":")[0].split(maxsplit=1) for line in examined.stdout.splitlines())
    return [words[1] for words in lines if words[:1] == [severity]]


def test_missing_settings_hide_no_missing_model(doctor):
    examined = doctor("--service", "face-tracker", CASTLIST_PACK="basic")
    assert examined.exit_code == 1
    assert "CASTLIST_KAFKA_SERVERS" in examined.stdout and "CASTLIST_S3_ENDPOINT" in examined.stdout
    assert subjects(examined, "fault")[2:] == [
        "model face_detection_full_range_sparse.tflite",
        "model face_landmark.tflite",
        "model silero_vad_16k_sequence.onnx",
    ]


def test_a_service_is_asked_only_for_what_it_uses(doctor):
    aligner, gateway = (doctor("--service", service) for service in ("text-aligner", "gateway"))
    assert (subjects(aligner, "fault"), subjects(aligner, "warning")) == (["Kafka", "S3"], ["Tesseract"])
    assert (subjects(gateway, "fault"), subjects(gateway, "warning")) == (
        ["Kafka", "S3", "CASTLIST_TOKEN"],
        [],
    )


def test_the_request_needs_no_credentials_and_groups_follow_the_topics_prefix(doctor):
    kafka = {"SERVERS": "127.0.0.1", "PREFIX": "tv.", "PARTITIONS": "6", "REPLICATION": "3"}
    request = doctor(
        "--request", "--service", "namer", **{f"CASTLIST_KAFKA_{k}": v for k, v in kafka.items()}
    )
    assert request.exit_code == 0
    assert "--topic tv.names --partitions 6 --replication-factor 3" in request.stdout
    assert "--group tv.namer " in request.stdout
    assert "tv.segments" not in request.stdout
