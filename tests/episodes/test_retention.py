import time

import pytest

from castlist.episodes.retention import expire_scratch
from castlist_core.keys import EpisodeKeys, PictureKeys, RunKeys
from castlist_core.records.runs import Failure, Input, Inputs, Run
from castlist_core.settings import Pack
from tests.admitting import under


def started(store, revision):
    inputs = Inputs(video=Input(key="k", name="v", identity="i"), pack=Pack.BASIC, picture="p")
    run = Run(episode="one", revision=revision, submission=str(revision), inputs=inputs)
    for key in (EpisodeKeys.of(run).entry(revision), RunKeys.of(run).expiring):
        store.write(key, run)
    for key in (PictureKeys(run).crops[0], PictureKeys(run).descriptions[0]):
        store.put(key, b"")
    return run


@pytest.mark.parametrize(
    "ending", [lambda keys: keys.result, lambda keys: keys.failure("text-aligner", None)]
)
def test_crops_go_and_descriptors_stay_once_a_run_has_been_over_for_long_enough(store, ending):
    run = started(store, 1)
    store.write(ending(RunKeys.of(run)), Failure(service="text-aligner", reason="no cues"))

    assert expire_scratch(store, ended_before=time.time() - 60) == 0
    assert expire_scratch(store, ended_before=time.time() + 60) == 1

    assert under(store, PictureKeys(run).folders) == [PictureKeys(run).descriptions[0]]
    assert store.keys("expiring/") == []


def test_crops_stay_while_a_newer_run_may_need_them(store):
    store.put(RunKeys.of(started(store, 1)).result, b"")
    running = started(store, 2)

    expire_scratch(store, ended_before=time.time() + 60)

    assert store.has(PictureKeys(running).crops[0])
