"""All that derives from the pipeline's rows."""

import shutil
from contextlib import closing
from dataclasses import asdict, make_dataclass, replace

import pytest

from castlist.app.local.backend import LocalBackend
from castlist.app.request import Request
from castlist.episodes.log import named_run, newest_run
from castlist.episodes.retention import delete_scratch
from castlist.episodes.segments import is_done
from castlist.episodes.status import State, run_status
from castlist.namer.stage import name_episode
from castlist.pipeline import PIPELINE, ROWS, Pipeline, Product, StageRow
from castlist_core import methods
from castlist_core.errors import Outage
from castlist_core.events import FacesDescribed, FacesTracked
from castlist_core.keys import EpisodeKeys, PictureKeys
from castlist_core.models.folder import ModelFolder
from castlist_core.records.footage import Scan
from castlist_core.records.runs import Segment
from castlist_core.settings import PICTURE, Method, Pack
from castlist_core.store.folder import FolderStore
from tests.admitting import retry, under
from tests.gateway.runs import finish, start
from tests.pipeline.counter import FacesCounted

COUNTER = StageRow(
    "face-counter",
    "tests.pipeline.counter:count_faces",
    consumes=(FacesTracked,),
    publishes=(FacesCounted,),
    stores=Product("counts", version=1),
)
WITH_COUNTER = Pipeline([*ROWS[:-1], COUNTER, ROWS[-1]])


def at_version(service, version):
    rows = [
        replace(r, stores=replace(r.stores, version=version)) if r.service == service else r for r in ROWS
    ]
    return Pipeline(rows)


def changed_steps(inputs, pipeline=PIPELINE):
    steps = zip(inputs.steps, pipeline.plan(inputs).steps, strict=True)
    return [old.service for old, new in steps if old.key != new.key]


def name(sample, models, library, pipeline=PIPELINE):
    backend = LocalBackend(library, models=models, pipeline=pipeline, workers=2)
    with closing(backend):
        status = backend.finish(
            Request(sample.video, subtitles=sample.subtitles, script=sample.script, episode="1")
        )
    return status, named_run(FolderStore(library), status)


@pytest.fixture(scope="module")
def named(sample, models, tmp_path_factory):
    library = tmp_path_factory.mktemp("library")
    return library, name(sample, models, library)[1]


@pytest.fixture
def library(named, store):
    return shutil.copytree(named[0], store.root)


def test_a_new_row_has_its_topics_groups_and_permissions():
    needs = WITH_COUNTER.needs("face-counter")

    assert needs.reads == {"tracks", "tracks-backfill"}
    assert needs.writes == {"progress", "progress-backfill", "dead-letters"}
    assert needs.groups == {"face-counter", "face-counter-backfill"}
    assert WITH_COUNTER.needs().groups == PIPELINE.needs().groups | needs.groups


def test_a_new_row_runs_shows_its_progress_and_is_waited_for(sample, models, library, store, named):
    status, run = name(sample, models, library, WITH_COUNTER)

    counts = PictureKeys(run).product("counts")
    assert (status.state, status.progress["face-counter"].model_dump()) == (
        "complete",
        {"done": 2, "total": 2},
    )
    assert sum(int(store.get(counts[index])) for index in range(2)) == len(sample.appearances)
    store.delete([counts[1]])
    assert [is_done(store, run, index) for index in range(2)] == [True, False]


def test_a_setting_changes_the_keys_of_its_stage_and_the_later_ones_only(store, monkeypatch):
    inputs, recipe = start(store).inputs, methods.RECIPES[Method.JOINT]

    def after(**settings):
        monkeypatch.setitem(methods.RECIPES, Method.JOINT, replace(recipe, **settings))
        return changed_steps(inputs)

    assert after(speaker=replace(PICTURE.speaker, mouth_weight=2.5)) == ["speaker-detector"]
    assert after(descriptor=replace(PICTURE.descriptor, lock=0.4)) == [
        "landmark-descriptor",
        "speaker-detector",
    ]
    assert after(cuts=make_dataclass("Renamed", asdict(PICTURE.cuts))(**asdict(PICTURE.cuts))) == []
    assert changed_steps(inputs, at_version("face-tracker", 99))[0] == "face-tracker"


def test_a_new_speaker_detector_decodes_nothing_while_the_crops_are_stored(
    sample, models, library, store, named
):
    before = PictureKeys(named[1])
    store.delete(store.keys(before.clips.prefix))
    work = {key: store.info(key).stamp for key in under(store, before.folders)}

    status, run = name(sample, models, library, at_version("speaker-detector", 99))

    assert (status.revision, status.state) == (2, "complete")
    assert {key: store.info(key).stamp for key in under(store, before.folders)} == work
    assert len(under(store, set(PictureKeys(run).folders) - set(before.folders))) == 2


def test_faces_that_are_tracked_anew_and_differ_are_described_anew(sample, models, library, store, named):
    keys = PictureKeys(named[1])
    delete_scratch(store, named[1])
    for product in keys.tracks, keys.descriptions:  # as if another processor had found others
        store.put(product[0], store.get(product[1]))
    stamp = store.info(keys.descriptions[1]).stamp

    status, _ = name(sample, models, library, at_version("speaker-detector", 99))

    assert (status.state, store.info(keys.descriptions[1]).stamp) == ("complete", stamp)
    assert store.get(keys.descriptions[0]) != store.get(keys.descriptions[1])


def handled_at(version, run, store):
    stage = at_version("speaker-detector", version).stage(
        "speaker-detector", ModelFolder.at(None), Pack.BASIC
    )
    event = FacesDescribed(run=run, segment=Segment(index=0, start=0, end=1))
    return [own for batch in stage.load()(event, store) for own in batch]


def test_an_older_worker_waits_to_be_replaced(store):
    with pytest.raises(Outage, match="for a newer speaker-detector"):
        handled_at(0, start(store), store)


def test_a_newer_worker_stores_nothing_and_fails_the_run_so_that_a_replay_starts_it_anew(store):
    run = start(store)

    letter, failed = handled_at(99, run, store)
    list(name_episode(failed, store))

    assert (letter.type, under(store, PictureKeys(run).folders)) == ("dead.letter", [])
    assert run_status(store, run).state is State.FAILED
    retry(run, store, plan=at_version("speaker-detector", 99).plan)
    assert newest_run(store, EpisodeKeys.of(run)).inputs.steps[-1].version == 99


def test_a_newer_worker_passes_over_the_events_of_a_run_that_has_its_result(store):
    finish(store, run := start(store))

    assert handled_at(99, run, store) == []


def test_a_worker_does_its_part_of_a_run_that_has_a_stage_it_does_not_know(models, library, store, named):
    run = named[1].model_copy(update={"inputs": WITH_COUNTER.plan(named[1].inputs)})
    segment = store.read(PictureKeys(run).scan, Scan).segments[0]
    detect_speakers = PIPELINE.stage("speaker-detector", ModelFolder(models), run.inputs.pack).load()

    (done,) = detect_speakers(FacesDescribed(run=run, segment=segment), store)

    assert done.type == "speech.detected"
