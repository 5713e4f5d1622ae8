"""An output folder holds one episode's result."""

import json

import pytest

from castlist import name
from castlist.app.local.backend import LocalBackend
from castlist.episodes.status import status_of
from castlist_core.store.folder import FolderStore
from tests.gateway.runs import finish, start


@pytest.fixture(autouse=True)
def meanwhile(monkeypatch, tmp_path):
    """Runs end at once. What is added to the list happens during the next."""
    happenings = []

    def end_at_once(backend, request):
        while happenings:
            happenings.pop()()
        store = FolderStore(backend.library)
        finish(store, run := start(store, request.draft().episode))
        return status_of(store, run)

    monkeypatch.setattr(LocalBackend, "finish", end_at_once)
    for video in "ab":
        (tmp_path / f"{video}.mp4").write_text(video)
    return happenings


def shown(tmp_path):
    return json.loads((tmp_path / "out/names.json").read_text())["episode"]


@pytest.mark.parametrize("command", ["name", "submit"])
def test_a_second_video_is_refused_and_the_first_result_stays(castlist, tmp_path, command):
    assert castlist("name a.mp4 --episode one --out out")[0] == 0
    status, output = castlist(f"{command} b.mp4 --out out")
    assert (status, shown(tmp_path)) == (2, "one")
    assert "out: it holds the result of episode 'one'" in output


def test_of_two_commands_at_once_the_later_to_finish_is_refused(castlist, tmp_path, meanwhile):
    meanwhile.append(lambda: name("a.mp4", episode="one", out="out"))
    assert (castlist("name b.mp4 --out out")[0], shown(tmp_path)) == (2, "one")


def test_a_video_that_is_edited_in_place_replaces_its_result(castlist, tmp_path):
    castlist("name a.mp4 --out out")
    before = shown(tmp_path)
    (tmp_path / "a.mp4").write_text("a new cut")
    assert castlist("name a.mp4 --out out")[0] == 0
    assert shown(tmp_path) != before


def test_another_file_of_the_same_episode_replaces_its_result(castlist):
    assert [castlist(f"name {video}.mp4 --episode one --out out")[0] for video in "ab"] == [0, 0]
