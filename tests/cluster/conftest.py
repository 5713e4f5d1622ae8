"""Real servers, shared by every test. `environment` gives a test topics and a bucket of its own."""

import secrets

import pytest

from deploy.native.servers import Kafka, Minio


@pytest.fixture(scope="session")
def kafka(tmp_path_factory):
    with Kafka(tmp_path_factory.mktemp("kafka")) as server:
        yield server


@pytest.fixture(scope="session")
def minio(tmp_path_factory):
    with Minio(tmp_path_factory.mktemp("minio")) as server:
        yield server


@pytest.fixture
def environment(kafka, minio, models):
    kafka.start()  # an earlier test may have failed while it held a server down
    minio.start()
    name = f"test-{secrets.token_hex(4)}"
    return {
        **kafka.environment,
        **minio.environment,
        "CASTLIST_KAFKA_PREFIX": f"{name}.",
        "CASTLIST_S3_BUCKET": name,
        "CASTLIST_TOKEN": secrets.token_hex(24),
        "CASTLIST_MODELS": str(models),
    }
