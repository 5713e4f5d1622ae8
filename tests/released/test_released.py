"""What each release stored still opens. An archive holds what that release wrote for the generated sample,
without its scratch and with empty pictures, and one event of each type. The videos are gone."""

import json
import shutil
from pathlib import Path

import msgpack
import pytest

import castlist
from castlist_core.events import read_event

HERE = Path(__file__).parent
FIRST_EPISODE = {"0.1.0": ("", "store"), "0.2.0": ("out/1", "library")}
"""For each release, the output folder and the store of episode 1 of the series Orbit."""


@pytest.fixture(params=sorted(path.stem for path in HERE.glob("*.zip")))
def release(request, tmp_path):
    shutil.unpack_archive(HERE / f"{request.param}.zip", tmp_path)
    return request.param


@pytest.fixture
def out(release, tmp_path):
    return tmp_path / FIRST_EPISODE[release][0]


@pytest.fixture
def library(release, tmp_path):
    return tmp_path / FIRST_EPISODE[release][1]


def holds(new, old):
    """Whether a value is the old one, but for fields that it has gained."""
    if isinstance(old, dict):
        return all(holds(new[field], value) for field, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_every_result_opens_whole(release, tmp_path):
    results = list(tmp_path.rglob("names.json"))

    assert len(results) >= 2
    for path in results:
        opened = castlist.open_episode(path).result
        assert holds(opened.model_dump(mode="json"), json.loads(path.read_text()))


def test_a_result_gives_the_events_that_it_gave(library, tmp_path):
    face = msgpack.unpackb((tmp_path / "events" / "face.named").read_bytes())
    episode = castlist.open_episode(next(library.glob("episodes/orbit-*/1-*/runs/000001")))

    assert holds(next(own for own in episode.appearances() if own.id == face["id"]).model_dump(), face)


def test_events_that_were_in_flight_are_read_whole(release, tmp_path):
    events = (tmp_path / "events").iterdir()
    internal = [path.read_bytes() for path in events if not path.name.endswith(".named")]

    assert len(internal) >= 7
    assert all(holds(read_event(packed).model_dump(), msgpack.unpackb(packed)) for packed in internal)


def test_stored_work_can_be_corrected_and_its_ids_and_corrections_stay(out):
    episode = castlist.open_episode(out)
    before = episode.result

    after = episode.correct("rename", character="Vega", name="Ortiz")

    assert after.character_ids == {n.replace("Vega", "Ortiz"): own for n, own in before.character_ids.items()}
    assert after.corrections[:-1] == before.corrections
    assert [track.id for track in after.tracks] == [track.id for track in before.tracks]
