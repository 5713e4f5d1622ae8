"""A user who is limited to a prefix of somebody else's bucket, and reads masters in another."""

import threading

import pytest
from minio.commonconfig import ENABLED
from minio.versioningconfig import VersioningConfig

from castlist.app.cluster.doctor.store import check_store
from castlist.app.local.bus import LocalBus
from castlist.pipeline import PIPELINE
from castlist_core.bus import Message
from castlist_core.errors import CastlistError, Denied, RefusedInput
from castlist_core.events import EpisodeSubmitted, Upload
from castlist_core.findings import Severity
from castlist_core.models.folder import ModelFolder
from castlist_core.settings import Pack
from castlist_core.store.s3 import S3Settings, S3Store
from castlist_core.topics import DEAD_LETTERS
from castlist_core.worker.loop import Observer, RetryPolicy, Worker
from tests.admitting import admit
from tests.cluster.admins import Tenancy, eventually
from tests.contract import StoreContract


@pytest.fixture(scope="module")
def lasting_tenancy(minio):
    with pytest.MonkeyPatch.context() as patch:
        yield Tenancy(minio, patch)


@pytest.fixture
def tenancy(lasting_tenancy):
    lasting_tenancy.allow()
    for bucket in (lasting_tenancy.name, lasting_tenancy.archive):
        for key in lasting_tenancy.stored(bucket):
            lasting_tenancy.owner.remove_object(bucket, key)
    return lasting_tenancy


@pytest.fixture
def store(tenancy):
    store = S3Store(S3Settings())
    store.prepare()
    return store


def submitted(video):
    return EpisodeSubmitted(episode="1", submission=video[-60:], video=Upload(key=video))


def amiss(**settings):
    return [str(found) for found in check_store(S3Settings(**settings)) if found.severity is not Severity.OK]


class TestUnderAPrefix(StoreContract):
    def test_keys_are_relative_to_it(self, store, tenancy):
        store.put("inputs/a", b"a")
        assert (store.keys("inputs/"), tenancy.stored()) == (["inputs/a"], ["castlist/inputs/a"])

    def test_the_user_can_write_nowhere_else(self, tenancy):
        with pytest.raises(Denied, match=f"denies s3:PutObject on s3://{tenancy.name}/other/a"):
            S3Store(S3Settings(prefix="other")).put("a", b"a")


def test_only_a_readable_master_on_the_list_is_admitted(store, tenancy):
    master = tenancy.put_master("drama/a+b%20 é.mxf", b"frames")
    assert admit(submitted(master), store, Pack.BASIC).inputs.video.name == "a+b%20 é.mxf"
    wide = S3Store(S3Settings(sources=f"{tenancy.name}, s3://{tenancy.archive}/drama/"))
    for video, cause in {
        tenancy.put_master("drama-private/a", b"frames"): "in none of the sources",
        "s3://elsewhere/drama/a": "in none of the sources",
        f"s3://{tenancy.archive}/drama/../drama-private/a": "no empty, `.` or `..` part",
        f"s3://{tenancy.archive}/drama/": "no empty, `.` or `..` part",
        f"s3://{tenancy.archive}/drama/absent": "there is no such file",
        f"s3://{tenancy.archive}/drama/{'long' * 100}": "answered BadRequest",
        tenancy.put_master("drama/empty", b""): "the file is empty",
        f"s3://{tenancy.name}/castlist/inputs/a": "castlist's own area",
        f"s3://{tenancy.name}/rushes/a": "denies s3:GetObject",
    }.items():
        with pytest.raises(RefusedInput, match=cause):
            admit(submitted(video), wide, Pack.BASIC)


def test_a_master_is_never_changed_even_by_a_user_who_could(tenancy, minio):
    master = tenancy.put_master("drama/a", b"frames")
    store = S3Store(S3Settings(access_key=minio.access_key, secret_key=minio.secret_key))
    for change in (store.put, store.create, lambda key, _: store.delete([key])):
        with pytest.raises(CastlistError, match="only ever read"):
            change(master, b"other")
    assert tenancy.masters() == {"drama/a": b"frames"}


def test_a_master_that_is_taken_off_the_list_is_gone(store, tenancy):
    master = tenancy.put_master("drama/a", b"frames")
    assert store.get(master) == b"frames"
    assert not S3Store(S3Settings(sources=())).has(master)


@pytest.mark.parametrize(
    ("action", "what"),
    [
        ("s3:ListBucket", "list"),
        ("s3:GetObject", "read"),
        ("s3:PutObject", "write"),
        ("s3:DeleteObject", "delete"),
        ("s3:AbortMultipartUpload", "abort an upload"),
    ],
)
def test_the_doctor_names_a_denied_action_and_leaves_nothing(tenancy, action, what):
    tenancy.allow(but=action)
    area = f"s3://{tenancy.name}/castlist/"
    untried = [f"{area}: writing not tried, since it could not be undone"] if what == "delete" else []
    assert amiss() == [f"{area}: {what}: the store denies {action}", *untried]
    assert tenancy.stored() == []


def test_the_doctor_names_a_source_that_cannot_be_read(tenancy):
    tenancy.put_master("drama/a", b"frames")
    assert amiss() == []
    tenancy.allow(but="s3:GetObject", on=tenancy.archive)
    assert amiss() == [f"source s3://{tenancy.archive}/drama/: read: the store denies s3:GetObject"]


def test_the_doctor_names_missing_buckets_and_one_that_keeps_versions(tenancy, minio):
    owner = {"access_key": minio.access_key, "secret_key": minio.secret_key}
    own, source = amiss(**owner, bucket="absent", sources="absent-too")
    assert own.startswith("bucket absent: does not exist")
    assert source == "source s3://absent-too/: the bucket absent-too does not exist"

    versioned = f"{tenancy.name}-versioned"
    tenancy.owner.make_bucket(versioned)
    tenancy.owner.set_bucket_versioning(versioned, VersioningConfig(ENABLED))
    (warning,) = amiss(**owner, bucket=versioned)
    assert "keeps old versions" in warning


def test_a_good_event_outlasts_a_missing_permission(store, tenancy, caplog):
    bus, stage = LocalBus(), PIPELINE.stage("gateway", ModelFolder.at(None), Pack.BASIC)
    outcomes = bus.subscribe("test", ["runs", DEAD_LETTERS])
    bus.publish([Message.of(submitted(tenancy.put_master("drama/a", b"frames")))])
    worker = Worker("gateway", [stage], bus, store, Observer(), RetryPolicy(attempts=1, outage_seconds=0.05))
    tenancy.allow(but="s3:ListBucket")
    thread = threading.Thread(target=worker.run)
    thread.start()
    try:
        eventually(lambda: sum("waiting: the store denies s3:ListBucket" in m for m in caplog.messages) > 3)
        tenancy.allow()
        assert outcomes.take(60).topic == "runs"
    finally:
        worker.stop()
        thread.join()
