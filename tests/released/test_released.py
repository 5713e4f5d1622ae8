"""What each release stored still opens. An archive is that release's output folder for the generated sample,
without its scratch and with empty pictures, and one event of each type."""

import json
import shutil
from pathlib import Path

import msgpack
import pytest

import castlist
from castlist.app.revisions import library_or_deployment, rename_series
from castlist_core.events import read_event
from castlist_core.store.shares import Shares

ARCHIVES = sorted(Path(__file__).parent.glob("*.zip"))


@pytest.fixture(params=ARCHIVES, ids=lambda archive: archive.stem)
def out(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return tmp_path


def holds(new, old):
    """Whether a value is the old one, but for fields that it has gained."""
    if isinstance(old, dict):
        return all(holds(new[field], value) for field, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_a_result_opens_whole_and_gives_the_events_that_it_gave(out):
    episode = castlist.open_episode(out)
    face = msgpack.unpackb((out / "events" / "face.named").read_bytes())

    assert holds(episode.result.model_dump(mode="json"), json.loads((out / "names.json").read_text()))
    assert holds(next(own for own in episode.appearances() if own.id == face["id"]).model_dump(), face)


def test_events_that_were_in_flight_are_read_whole(out):
    internal = [path.read_bytes() for path in (out / "events").iterdir() if not path.name.endswith(".named")]

    assert len(internal) >= 7
    assert all(holds(read_event(packed).model_dump(), msgpack.unpackb(packed)) for packed in internal)


def test_stored_work_can_be_corrected_and_its_ids_stay(out):
    episode = castlist.open_episode(out)
    ids = episode.result.character_ids

    corrected = episode.correct("rename", character="Vega", name="Ortiz")

    assert corrected.character_ids == {"Ortiz": ids["Vega"], "Marlow": ids["Marlow"]}


def test_a_series_learns_from_its_stored_episodes_and_publishes_nothing_new(out):
    with library_or_deployment(out / "store") as (store, announce):
        assert [outcome for _, outcome in rename_series(store, "Orbit", announce)] == ["unchanged"]

    assert {role.name for role in Shares.read(store, "Orbit").standing["1"].roles if role.face} == {
        "Vega",
        "Marlow",
    }
