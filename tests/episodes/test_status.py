from castlist.episodes.status import run_status
from castlist_core.keys import PictureKeys, RunKeys
from castlist_core.records.base import Span
from castlist_core.records.footage import Display, Scan
from castlist_core.records.runs import Episode, Segment
from tests.admitting import under
from tests.gateway.runs import fail, finish, start

ONE = Episode(episode="one")
SEGMENTS = [Segment(index=index, start=20 * index, end=20 * index + 20) for index in range(3)]


def counts(store):
    return [(stage.done, stage.total) for stage in run_status(store, ONE).progress.values()]


def test_a_run_that_was_never_started_has_no_status(store):
    assert run_status(store, ONE) is None
    start(store)
    assert [run_status(store, ONE, revision) for revision in (0, 2)] == [None, None]


def test_progress_counts_what_each_stage_has_stored(store):
    run = start(store)
    keys = PictureKeys(run)
    for key in keys.clips[0], keys.clips[1], keys.tracks[1], RunKeys.of(run).text:
        store.put(key, b"")
    assert counts(store) == [(1, 1), (2, None), (1, None), (0, None), (0, None), (0, 1)]

    display = Display(width=640, height=360, quarter_turns=0)
    empty = {"timecode": None, "shots": (), "damaged": (), "speech": None}
    store.write(keys.scan, Scan(seconds=60, display=display, frame_rate=25, segments=SEGMENTS, **empty))
    store.delete(under(store, keys.scratch))
    assert counts(store) == [(1, 1), (3, 3), (1, 3), (0, 3), (0, 3), (0, 1)]


def test_a_run_ends_only_when_its_names_are_published(store):
    run = start(store)
    finish(store, run, published=False)
    assert run_status(store, ONE).state == "running"
    finish(store, run)
    assert run_status(store, ONE).state == "complete"


def test_a_newer_publication_ends_a_run_whose_result_was_passed_over(store):
    finish(store, start(store), published=False)
    finish(store, start(store))
    assert run_status(store, ONE, 1).state == "complete"


def test_a_run_that_is_overtaken_before_its_result_is_superseded(store):
    start(store), start(store)
    first = run_status(store, ONE, 1)
    assert (first.state, first.newest_revision, run_status(store, ONE).state) == ("superseded", 2, "running")


def test_a_lost_segment_leaves_the_run_going_and_then_partial(store):
    run = start(store)
    fail(store, run, "face-tracker", "it hung", segment=SEGMENTS[1])
    going = run_status(store, ONE)
    finish(store, run, missing=[(20, 40)])
    ended = run_status(store, ONE)
    assert (going.state, ended.state) == ("running", "partial")
    assert going.missing == ended.missing == (Span(start=20, end=40),)
    assert ended.reason == "the face-tracker failed: it hung"


def test_a_failure_of_the_whole_run_is_the_reason_given(store):
    run = start(store)
    fail(store, run, "face-tracker", "it hung", segment=SEGMENTS[0])
    fail(store, run, "text-aligner", "a.srt: it has no cues", refused=True)
    status = run_status(store, ONE)
    assert (status.state, status.refused, status.reason) == ("failed", True, "a.srt: it has no cues")
