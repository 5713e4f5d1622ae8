"""Every command works on the libraries and the batch folder that releases wrote, with the videos gone."""

import json
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import pytest

from castlist import open_episode
from castlist.app.batch.runner import Applied, Done, Ledger
from castlist.app.local.review import reviewing
from castlist.app.local.workspace import Workspace
from castlist.episodes.memory import Shares
from castlist_core.store.folder import FolderStore


def unpacked(release, folder):
    shutil.unpack_archive(Path(__file__).parent / f"{release}.zip", folder)
    return folder


@pytest.fixture
def site(tmp_path):
    """Orbit has a corrected episode, one named from memory, an erased one and a photograph.

    Relay has an erased character, and Dock is a batch.
    """
    return unpacked("0.2.0", tmp_path)


def names_in(out):
    return {track["name"] for track in json.loads((out / "names.json").read_text())["tracks"]}


def test_a_series_from_before_memory_learns_its_cast_and_publishes_nothing_new(castlist, tmp_path):
    store = FolderStore(unpacked("0.1.0", tmp_path) / "store")

    assert castlist("rename --series Orbit --library store") == (0, "1: unchanged\n")

    roles = Shares.read(store, "Orbit").standing["1"].roles
    assert {role.name for role in roles if role.face} == {"Vega", "Marlow"}


def test_a_stored_memory_carries_a_correction_to_an_episode_that_has_no_text(castlist, site):
    open_episode(site / "out/1").correct("rename", character="Vega", name="Ortiz")

    status, output = castlist("rename --series Orbit --library library")

    assert (status, "2: revision 3" in output) == (0, True)
    assert names_in(site / "out/2") == {"Ortiz", "Captain Marlow"}


@pytest.mark.parametrize("out", ["out/1", "out/2", "out/relay", "batch/Dock/S01E01"])
def test_an_episode_is_exported_and_erased(castlist, site, out):
    assert "Vega" in castlist(f"export {out} --format csv")[1]

    assert castlist(f"erase {out} --character Vega --yes")[0] == 0
    assert "Vega" not in names_in(site / out)
    assert castlist(f"erase {out} --yes")[0] == 0
    assert list((site / out).iterdir()) == []


def test_what_was_erased_stays_erased(castlist, site, models, monkeypatch):
    monkeypatch.setenv("CASTLIST_MODELS", str(models))
    (site / "again.mp4").write_text("a video")

    corrected = open_episode(site / "out/relay").correct("rename", character="Vega", name="Ortiz")
    status, output = castlist("name again.mp4 --out again --series Orbit --episode 3 --library library")

    assert {track.name for track in corrected.tracks} == {"Ortiz"}
    assert (status, "was erased" in output) == (2, True)


def test_an_episode_is_reviewed(site):
    ids = {"series": "Orbit", "episode": "1"}
    with reviewing(Workspace.open(site / "out/1")) as address:
        url, token = urlsplit(address), address.partition("#token=")[2]
        with httpx2.Client(
            base_url=f"http://{url.netloc}/v1", headers={"Authorization": f"Bearer {token}"}
        ) as api:
            outline = api.get("/outline", params=ids).json()
            pictures = [outline["stills"][0]["key"], outline["lanes"][0]["portrait"]]

            assert outline["video"] is None
            assert [
                api.get("/media/picture.jpg", params={**ids, "key": key}).status_code for key in pictures
            ] == [200] * 2


def test_a_batchs_ledger_is_read_whole(site):
    ledger = Ledger(site / "batch/.castlist-batch")
    [episode], [series] = ledger.keys("episodes/"), ledger.keys("series/")

    assert (ledger.read(episode, Done).revision, ledger.read(series, Applied).position) == (1, 2)
