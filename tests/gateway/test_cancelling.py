import time

import pytest

from castlist.episodes.cancellation import Cancellation, cancel
from castlist.episodes.guard import stoppable
from castlist.episodes.retention import expire_scratch
from castlist.episodes.status import run_status
from castlist_core.bus import Message
from castlist_core.events import EpisodeRevised, EpisodeSubmitted, RunStarted, Upload, VideoScanned
from castlist_core.keys import PictureKeys, RunKeys
from castlist_core.settings import Pack
from tests.admitting import admit, start_run, under
from tests.erasure.conftest import ErasableLibrary
from tests.erasure.remains import held
from tests.gateway.runs import fail, finish, start


def submission(store, name, video="video", **fields):
    if not store.has(f"inputs/{video}"):
        store.put(f"inputs/{video}", video.encode())
    return EpisodeSubmitted(episode="one", submission=name, video=Upload(key=f"inputs/{video}"), **fields)


def submit(store, name, **fields):
    return admit(submission(store, name, **fields), store, Pack.BASIC)


def cancelled(store, run):
    return cancel(Cancellation(series=run.series, episode=run.episode), store).cancelled


def is_worked_on(store, run):
    return list(stoppable(lambda *_: iter(["work"]))(RunStarted(run=run), store)) == ["work"]


@pytest.fixture
def library(store):
    library = ErasableLibrary(store)
    library.add("1", library.episode(Ann="Ann", Bob="Bob"))
    return library


def test_a_backfill_run_that_is_submitted_as_normal_starts_again_as_the_same_revision(store):
    events = [
        next(start_run(submission(store, priority, priority=priority), store, Pack.BASIC))
        for priority in ("backfill", "normal")
    ]
    assert [(Message.of(event).topic, event.run.revision) for event in events] == [
        ("runs-backfill", 1),
        ("runs", 1),
    ]
    assert Message.of(EpisodeRevised(run=events[0].run)).topic == "progress"


def test_a_scan_stops_at_its_next_segment_and_queued_events_are_dropped(store):
    run, cut = start(store), []

    def scan(event, store):
        for index in range(5):
            cut.append(index)
            yield index

    scanning = stoppable(scan)(RunStarted(run=run), store)
    assert next(scanning) == 0
    assert cancelled(store, run) == ["one"]
    assert (list(scanning), cut) == ([], [0, 1])
    assert not is_worked_on(store, run)


def test_a_handler_that_fails_once_its_run_is_cancelled_is_no_fault(store):
    run = start(store)
    with pytest.raises(ZeroDivisionError):
        list(stoppable(lambda *_: 1 / 0)(RunStarted(run=run), store))
    assert list(stoppable(lambda *_: len(cancelled(store, run)) / 0)(RunStarted(run=run), store)) == []


def test_a_newer_submission_stops_a_run_only_if_it_has_another_video(store):
    runs = [submit(store, "a"), submit(store, "b", video="other"), submit(store, "c", video="other", fps=25)]
    assert [is_worked_on(store, run) for run in runs] == [False, True, True]

    cancelled(store, runs[-1])

    assert not any(is_worked_on(store, run) for run in runs)
    assert [run_status(store, runs[0], n).state for n in (1, 2, 3)] == ["superseded"] * 2 + ["cancelled"]


def test_the_same_inputs_after_a_cancellation_are_a_new_revision(store):
    cancelled(store, submit(store, "first"))
    again = submit(store, "again")
    assert (again.revision, is_worked_on(store, again)) == (2, True)


def test_a_cancelled_run_is_never_named_and_the_result_before_it_can_be_corrected(library, store):
    run = library.stored("1", library.episode(Cy="Cy", Di="Di"), video="recut")
    library.published.clear()

    cancelled(store, run)
    library.handle(VideoScanned(run=run, segments=1))

    assert (library.published, library.result("1").revision) == ([], 1)
    track = library.result("1").tracks[0].id
    corrected = library.correct("1", "name", tracks=[track], name="Eve")
    assert (corrected.revision, corrected.tracks[0].name) == (3, "Eve")


def test_it_is_too_late_once_the_namer_has_begun(library, store):
    run = library.run("1")
    store.delete([RunKeys.of(run).result])
    assert cancelled(store, run) == []


def test_what_a_cancelled_run_stores_late_of_an_erased_character_is_scrubbed(library, store):
    run = library.stored("1", library.episode(Ann="Ann", Bob="Bob"), video="recut")

    def overtaken(event, store):
        cancelled(store, run)
        assert library.erase("character", character="Ann").pending == []
        store.put(PictureKeys(run).crops[0], b"a late crop")
        yield []

    (told,) = stoppable(overtaken)(RunStarted(run=run), store)
    assert held(store, [b"a late crop"]) == 1
    library.handle(told)
    assert held(store, [b"a late crop"]) == 0


def test_a_cancelled_runs_scratch_expires(store):
    run = start(store)
    store.write(RunKeys.of(run).expiring, run)
    store.put(PictureKeys(run).clips[0], b"")
    assert expire_scratch(store, ended_before=time.time() + 60) == 0
    cancelled(store, run)
    assert expire_scratch(store, ended_before=time.time() + 60) == 1
    assert under(store, PictureKeys(run).scratch) == []


def test_of_a_series_only_the_unfinished_runs_are_cancelled_however_often_it_is_asked(api, store):
    runs = [start(store, episode, "Ward") for episode in "abcd"] + [start(store, "a", "Other")]
    finish(store, runs[0])
    fail(store, runs[1], "namer", "no room")
    for _ in range(2):
        answer = api.post("/v1/cancellations", json={"series": "Ward", "all": True})
        assert answer.json() == {"cancelled": ["c", "d"]}
    states = [run_status(store, run).state for run in runs]
    assert states == ["complete", "failed", "cancelled", "cancelled", "running"]


@pytest.mark.parametrize(
    "body",
    [
        {"series": "Ward"},
        {"all": True},
        {"series": "Ward", "episode": "a", "all": True},
        {"series": "Ward", "episode": "absent"},
        {"series": "Absent", "all": True},
    ],
)
def test_a_slip_cancels_nothing(api, store, body):
    run = start(store, "a", "Ward")
    assert api.post("/v1/cancellations", json=body).status_code == 422
    assert is_worked_on(store, run)
