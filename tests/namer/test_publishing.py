import json
import threading
from pathlib import Path

import msgpack
import pytest

from castlist.app.cluster.repair import republish
from castlist.app.local.bus import LocalBus
from castlist.episodes.publication import publish_names
from castlist.episodes.status import State, status_of
from castlist.pipeline import PIPELINE
from castlist_core.bus import Message, Rejected
from castlist_core.events import VideoScanned
from castlist_core.keys import EpisodeKeys, RunKeys
from castlist_core.models.folder import ModelFolder
from castlist_core.records.runs import Episode, Input, Inputs, Run
from castlist_core.records.text import Alignment, Turn
from castlist_core.results.names import appearances
from castlist_core.results.result import Character, NamedTrack, Result, Video, character_id
from castlist_core.settings import Pack
from castlist_core.topics import NAMES, PROGRESS
from castlist_core.worker.loop import Observer, RetryPolicy, Worker
from tests.core.test_worker import drained
from tests.namer.library import Library
from tests.schema import public_schema

EPISODE = Episode(series="Harbour/Lights", episode="1")
KEYS = EpisodeKeys.of(EPISODE)


def result(revision, names, turns=()):
    tracks = [
        NamedTrack(id=track, name=name, start=0, end=4, confidence=0.9, speaking=(), boxes=(), thumbnail="t")
        for track, name in names.items()
    ]
    return Result(
        **EPISODE.model_dump(),
        **dict.fromkeys(["missing", "notes", "shots", "scenes"], ()),
        characters=[
            Character(name=name, screen_seconds=0, speaking_seconds=0, tracks=0)
            for name in {*names.values(), *(name for turn in turns for name in turn.speakers)}
        ],
        status="complete",
        revision=revision,
        meta={"house": "42"},
        pack=Pack.BASIC,
        video=Video(name="v", seconds=9, width=2, height=2, frame_rate=25, timecode="10:00:00:00"),
        alignment=Alignment(matched=1),
        turns=turns,
        tracks=tracks,
    )


@pytest.fixture
def finish(store):
    def finish(revision, **names):
        inputs = Inputs(video=Input(key="k", name="v", identity="i"), pack=Pack.BASIC, picture="p")
        run = Run(**EPISODE.model_dump(), revision=revision, submission=str(revision), inputs=inputs)
        store.write(KEYS.entry(revision), run)
        store.put(RunKeys.of(run).result, result(revision, names).model_dump_json().encode())

    return finish


def folded(batches):
    topic = {event.key: event.packed() for batch in batches for event in batch}
    events = [msgpack.unpackb(value) for value in topic.values() if value]
    return {event["id"]: event["name"] for event in events if "id" in event}


def test_a_track_that_is_gone_gets_a_tombstone(store, finish):
    finish(1, a="Ann", b="Bo")
    first = list(publish_names(store, KEYS))
    finish(2, a="Cy")
    (second,) = publish_names(store, KEYS)

    assert folded([*first, second]) == {"a": "Cy"}
    assert (second[-1].type, second[-1].live) == ("episode.named", ("Harbour%2FLights/1/a",))
    assert len({event.lane for event in first[0] + second}) == 1


def test_a_namer_that_publishes_an_old_revision_last_mends_the_topic(store, finish):
    finish(1, a="Ann", b="Bo")
    frozen = publish_names(store, KEYS)
    late = next(frozen)
    finish(2, a="Cy")

    assert folded([*publish_names(store, KEYS), late, *frozen]) == {"a": "Cy"}


class StrictBus(LocalBus):
    def publish(self, messages):
        if any(message.topic == NAMES and message.key == b"Harbour/1" for message in messages):
            raise Rejected("it is too large")
        super().publish(messages)


def test_a_result_that_the_bus_rejects_fails_its_own_run_only(store, tmp_path):
    library, bus = Library(store), StrictBus()
    runs = [library.stored(name, library.episode(Ann="Ann")) for name in ("1", "2")]
    bus.publish([Message.of(VideoScanned(run=run, segments=1)) for run in runs])
    stage = PIPELINE.stage("namer", ModelFolder.at(tmp_path), Pack.STANDARD)
    worker = Worker("namer", [stage], bus, store, Observer(), RetryPolicy(attempts=1))
    thread = threading.Thread(target=worker.run)
    thread.start()
    try:
        assert drained(bus, [PROGRESS])
    finally:
        worker.stop()
        thread.join()

    rejected, other = (status_of(store, run) for run in runs)
    assert (rejected.state, rejected.reason) == (State.FAILED, "the namer failed: it is too large")
    assert other.state is State.COMPLETE
    with pytest.raises(Rejected, match=r"(?s)published: 1\..*it is too large"):
        republish(bus, store)


def test_a_line_goes_with_its_speakers_face_or_else_stands_alone():
    def turn(speaker, text, **more):
        return Turn(start=1, end=2, speakers=(speaker,), text=text, **more)

    turns = (turn("Ann", "Hello."), turn("Bo", "Who is it?"), turn("Ann", "I thought.", off_screen=True))
    events = appearances(result(1, {"a": "Ann"}, turns))

    assert [(event.type, event.name, [line.text for line in event.lines]) for event in events] == [
        ("face.named", "Ann", ["Hello."]),
        ("voice.named", "Bo", ["Who is it?"]),
        ("voice.named", "Ann", ["I thought."]),
    ]
    assert (events[1].start_timecode, events[1].meta) == ("10:00:01:00", {"house": "42"})


def test_a_character_has_one_id_in_a_series_and_another_outside_it():
    same = character_id(Episode(series="Harbour/Lights", episode="2"), "ANN")
    others = {character_id(Episode(series=series, episode="1"), "Ann") for series in ("Other", None)}
    assert character_id(EPISODE, "Ann") == same not in others


def test_the_schema_in_the_docs_is_that_of_the_types():
    written = json.loads((Path(__file__).parents[2] / "docs" / "events.schema.json").read_text())
    assert written == public_schema(), "run `make schema`"
