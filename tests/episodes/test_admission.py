import pytest

from castlist.episodes.revisions import revise
from castlist.pipeline import PIPELINE
from castlist_core.errors import RefusedInput
from castlist_core.events import EpisodeSubmitted, Upload
from castlist_core.keys import EpisodeKeys, RunKeys
from castlist_core.models.folder import ModelFolder
from castlist_core.records.runs import Episode, Failure, Receipt
from castlist_core.settings import Pack
from tests.admitting import admit, retry
from tests.gateway.runs import finish


@pytest.fixture
def submit(store):
    store.put("inputs/video", b"frames")

    def submit(submission, subtitles=b"A", video="inputs/video"):
        store.put("inputs/subtitles", subtitles)
        files = {"video": Upload(key=video), "subtitles": Upload(key="inputs/subtitles")}
        return admit(EpisodeSubmitted(episode="one", submission=submission, **files), store, Pack.BASIC)

    return submit


def test_inputs_a_b_a_make_three_revisions_that_share_the_picture_work(submit):
    runs = [submit("first", b"A"), submit("second", b"B"), submit("third", b"A")]
    assert [run.revision for run in runs] == [1, 2, 3]
    assert len({run.inputs.picture for run in runs}) == 1


def test_the_same_inputs_again_are_the_same_revision(submit):
    assert submit("first") == submit("second")


def test_a_replayed_submission_does_not_displace_a_newer_one(submit):
    runs = [submit("first", b"A"), submit("again", b"A"), submit("second", b"B"), submit("again", b"A")]
    assert [run.revision for run in runs] == [1, 1, 2, 1]


def test_a_correction_with_a_submissions_id_is_entered_once(submit, store):
    finish(store, submitted := submit("1"))
    assert [revise(store, submitted, "1").revision for _ in range(2)] == [2, 2]


def test_a_submission_with_a_corrections_id_is_entered_once(submit, store):
    finish(store, submitted := submit("first", b"A"))
    revise(store, submitted, "1")
    runs = [submit("1", b"B"), submit("1", b"C")]
    assert [(run.revision, store.get(run.inputs.subtitles.key)) for run in runs] == [(3, b"B")] * 2


def test_a_retry_takes_no_id_from_the_producer(submit, store):
    failed = submit("first", b"A")
    assert [retry(failed, store).revision for _ in range(2)] == [2, 2]
    assert submit("retry-1", b"B").revision == 3


def test_a_submission_that_was_entered_and_has_no_receipt_yet_is_not_entered_again(submit, store):
    first = submit("first", b"A")
    store.delete([EpisodeKeys.of(first).receipt("first")])
    assert submit("first", b"B") == first


def test_the_same_inputs_after_a_failure_are_tried_anew(submit, store):
    failed = submit("first")
    store.write(RunKeys.of(failed).failure("namer", None), Failure(service="namer", reason="no room"))
    assert submit("second").revision == 2


def test_a_run_keeps_its_own_copy_of_the_text(submit, store):
    first = submit("first", b"A")
    submit("second", b"B")
    assert store.get(first.inputs.subtitles.key) == b"A"


@pytest.mark.parametrize(
    "key", ["episodes/x", "inputs/../x", "/inputs/x", "file:///x", "inputs/", "inputs/a\\..\\b"]
)
def test_only_objects_under_the_inputs_prefix_can_be_named(submit, key):
    with pytest.raises(RefusedInput, match="only objects under `inputs/`"):
        submit("first", video=key)


def test_a_pack_other_than_the_default_is_admitted_only_if_the_services_have_it(store, models, tmp_path):
    store.put("inputs/video", b"frames")

    def started(submission, pack, folder):
        event = EpisodeSubmitted(
            episode="one", submission=submission, video=Upload(key="inputs/video"), pack=pack
        )
        return next(PIPELINE.stage("gateway", ModelFolder(folder), Pack.BASIC).load()(event, store)).run

    keys = EpisodeKeys.of(Episode(episode="one"))
    with pytest.raises(RefusedInput, match="pack: the services lack the standard pack"):
        started("first", Pack.STANDARD, tmp_path)
    assert store.keys(keys.log) == []
    assert "lack the standard pack" in store.read(keys.receipt("first"), Receipt).refusal
    assert started("second", Pack.BASIC, tmp_path).inputs.pack is Pack.BASIC
    assert started("third", Pack.STANDARD, models).inputs.pack is Pack.STANDARD


def test_no_id_escapes_its_prefix_or_shares_anothers():
    ids = ["..", "../x", "a/b", "a-b", "A-B", "第一集", "第二集", "x" * 256]
    prefixes = {EpisodeKeys.of(Episode(series=name, episode=name)).prefix for name in ids}
    assert len(prefixes) == len(ids)
    assert all(prefix.count("/") == 3 and "." not in prefix and len(prefix) < 140 for prefix in prefixes)
