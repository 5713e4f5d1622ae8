"""One set of services for all the fault tests, each of which brings episodes of its own."""

import secrets
from contextlib import closing

import pytest
from kafka import KafkaAdminClient

from castlist.pipeline import PIPELINE
from castlist_core.bus.kafka import KafkaBus, KafkaSettings
from castlist_core.store.s3 import S3Settings, S3Store
from deploy.native.servers import Kafka
from deploy.native.services import Services
from tests.cluster.faults.cluster import Cluster, logged
from tests.cluster.faults.cuts import write_cut
from tests.cluster.faults.producer import Producer
from tests.cluster.faults.traps import Traps


@pytest.fixture(scope="package")
def kafka(tmp_path_factory):
    """A broker of their own, so that the topics can have the default names that the example subscribes to."""
    with Kafka(tmp_path_factory.mktemp("kafka")) as server:
        yield server


@pytest.fixture(scope="package")
def environment(kafka, minio, models):
    return {
        **kafka.environment,
        **minio.environment,
        "CASTLIST_KAFKA_PARTITIONS": "2",
        "CASTLIST_KAFKA_SESSION_SECONDS": "3",
        "CASTLIST_KAFKA_POLL_INTERVAL_SECONDS": "6",
        "CASTLIST_S3_BUCKET": "faults",
        "CASTLIST_TOKEN": secrets.token_hex(24),
        "CASTLIST_MODELS": str(models),
    }


def settings_from(environment, kind):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, value)
        return kind()


@pytest.fixture(scope="package")
def kafka_settings(environment):
    return settings_from(environment, KafkaSettings)


@pytest.fixture(scope="package")
def lasting_cluster(environment, kafka_settings, tmp_path_factory):
    store, traps = S3Store(settings_from(environment, S3Settings)), Traps(tmp_path_factory.mktemp("traps"))
    with (
        closing(KafkaBus(kafka_settings)) as bus,
        Services(environment, tmp_path_factory.mktemp("logs")) as services,
    ):
        bus.prepare(PIPELINE.needs())
        store.prepare()
        cluster = Cluster(services, environment, bus, store, traps)
        cluster.reset()
        yield cluster


@pytest.fixture
def cluster(lasting_cluster, environment):
    """Whatever a test does to the services, their logs must stay JSON and hold no secret."""
    yield lasting_cluster
    lasting_cluster.reset()
    hidden = (environment["CASTLIST_TOKEN"], environment["CASTLIST_S3_SECRET_KEY"], "Signature=")
    for replica in lasting_cluster.started:
        assert not [line for line in logged(replica) if any(secret in str(line) for secret in hidden)]


@pytest.fixture(scope="package")
def producer(kafka_settings, lasting_cluster):
    return Producer(kafka_settings, lasting_cluster.store)


@pytest.fixture
def admin(kafka_settings):
    with closing(KafkaAdminClient(**kafka_settings.connection())) as client:
        yield client


@pytest.fixture(scope="package")
def long_cut(tmp_path_factory, sample):
    return write_cut(tmp_path_factory.mktemp("long"), sample, repeats=2, lead="Vega", segments=4)


@pytest.fixture(scope="package")
def short_cut(tmp_path_factory, sample):
    return write_cut(tmp_path_factory.mktemp("short"), sample, repeats=1, lead="Nova", segments=2)


@pytest.fixture(scope="package")
def fault_free(lasting_cluster, producer, long_cut, short_cut):
    """Each cut's names, as they are when nothing goes wrong."""
    episodes = {cut: producer.submit(cut) for cut in (long_cut, short_cut)}
    names = {cut: lasting_cluster.outcome(episode) for cut, episode in episodes.items()}
    for cut, lead in ((long_cut, "Vega"), (short_cut, "Nova")):
        faces = [event for event in names[cut].values() if event["type"] == "face.named"]
        assert {face["name"] for face in faces} == {lead, "Marlow"}
        assert lasting_cluster.status(episodes[cut]).progress["face-tracker"].total == cut.segments
    return names
