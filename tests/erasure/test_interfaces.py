import base64
import hashlib
import threading

import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from castlist.app.local.workspace import Workspace
from castlist.cli.main import app
from castlist.gateway.api import build_api
from castlist.gateway.limits import Limits
from castlist_core.errors import RefusedInput
from castlist_core.events import Upload
from castlist_core.keys import COPIES
from castlist_core.media.jpeg import from_jpeg
from tests.erasure.remains import held
from tests.gateway.runs import AUTHORIZED, TOKEN


@pytest.fixture
def api(library, store):
    api = build_api(store, library.handle, TOKEN, Limits(upload_bytes=1), threading.Event())
    return TestClient(api, headers=AUTHORIZED)


@pytest.fixture
def out(library, store, tmp_path):
    """The output folder of the library's first episode."""
    workspace = Workspace(tmp_path / "out", store, library.run("1"))
    workspace.link(tmp_path / "video")
    workspace.refresh()
    return workspace.out


def castlist_erase(*arguments, **options):
    return CliRunner().invoke(app, ["erase", *map(str, arguments)], **options)


def test_the_api_forgets_an_erased_episode_and_refuses_its_id(api):
    episode = {"series": "Harbour", "episode": "1"}
    assert api.post("/v1/erasures", json={"scope": "episode", **episode}).json()["inputs"] == ["inputs/1"]

    for route in ("status", "names.json", "report.html", "submissions"):
        answer = api.get(f"/v1/{route}", params=episode)
        assert answer.status_code == 404 and "was erased" in answer.json()["detail"]
    assert [own["episode"] for own in api.get("/v1/episodes?series=Harbour").json()["episodes"]] == ["2"]
    again = api.post("/v1/submissions", json={**episode, "video": {"key": "inputs/1"}})
    assert again.status_code == 422 and "was erased" in again.json()["detail"]

    assert api.delete("/v1/inputs/1").status_code == 204
    assert api.post("/v1/erasures", json={"scope": "episode", **episode}).json()["inputs"] == []


def test_the_copies_that_submit_stored_go_with_the_last_episode_that_uses_them(api, library, store):
    def copy(content):
        store.put(key := COPIES + hashlib.sha256(content.encode()).hexdigest(), content.encode())
        return Upload(key=key)

    video, shared, draft, final, unused = map(copy, ("video", "cast", "draft", "final", "not yet submitted"))
    episode, name = library.episode(Ann="Ann"), video.key.removeprefix("inputs/")
    library.add("3", episode, video=name, script=draft, subtitles=shared)
    library.add("3", episode, video=name, script=final, subtitles=shared)
    library.series = "Another"
    library.add("3", episode, video=name, subtitles=shared)

    first = api.post("/v1/erasures", json={"scope": "series", "series": "Harbour"}).json()
    assert set(store.keys(COPIES)) == {video.key, shared.key, unused.key} and video.key in first["inputs"]

    assert library.erase("episode", episode="3").inputs == []
    assert store.keys("inputs/") == ["inputs/1", "inputs/2", unused.key]


def test_a_request_that_is_unclear_erases_nothing(api, library):
    for body in (
        {"series": "Harbour"},
        {"scope": "episode", "series": "Harbour"},
        {"scope": "series", "series": "Harbour", "episode": "1"},
        {"scope": "series", "series": "Harbour", "charcter": "Ann"},
        {"scope": "series", "series": "Harbor"},
        {"scope": "character", "series": "Harbour", "character": "Nobody"},
        {"scope": "character", "series": "Harbour", "episode": "1", "character": "Ann"},
    ):
        assert api.post("/v1/erasures", json=body).status_code == 422
    assert len(library.result("1").tracks) == 8


@pytest.mark.parametrize(
    ("asked", "tracks"), [({"scope": "character", "character": "Ann"}, 4), ({"scope": "series"}, 8)]
)
def test_a_dry_run_shows_the_faces_and_changes_nothing(api, store, asked, tracks):
    before = store.stamps("")

    answer = api.post("/v1/erasures", json={**asked, "series": "Harbour", "dry_run": True}).json()

    assert [(own["episode"], own["tracks"]) for own in answer["removed"]] == [("1", tracks), ("2", tracks)]
    assert from_jpeg(base64.b64decode(answer["sheet"])).size >= 2 * tracks * 112 * 112 * 3
    assert store.stamps("") == before


def test_the_commands_dry_run_writes_the_sheet_and_erases_nothing_even_with_yes(library, out, monkeypatch):
    monkeypatch.chdir(out)

    ran = castlist_erase(out, "--character", "Ann", "--dry-run", "--yes")

    assert ran.exit_code == 0 and "2: 4 tracks" in ran.output
    assert from_jpeg((out / "faces-to-erase.jpg").read_bytes()).shape == (112, 8 * 112, 3)
    assert len(library.result("1").tracks) == 8


def test_the_command_says_so_if_no_face_is_removed(library, out):
    (episode := library.episode(Bob="Bob")).shot(line="Radio", off_screen=True)
    episode.shot("Bob", line="Bob")
    library.add("3", episode)

    ran = castlist_erase(out, "--character", "Radio", input="y\n")

    assert "This removes no face" in ran.output and "No face was removed" in ran.output
    assert ran.exit_code == 0 and "Erased" not in ran.output


def test_erasing_a_character_rewrites_the_output_folders(library, store, out):
    thumbnail = base64.b64encode(store.get(library.result("1").tracks[0].thumbnail))
    assert thumbnail in (out / "report.html").read_bytes()

    ran = castlist_erase(out, "--character", "Ann", input="y\n")

    assert f"Erase the character 'Ann' of the series 'Harbour', in {store.root}?" in ran.output
    assert ran.output.index("1: 4 tracks (0 unnamed), 11.6 s") < ran.output.index("It cannot be undone")
    assert ran.exit_code == 0 and "from 2 of 2 episodes" in ran.output
    assert thumbnail not in (out / "report.html").read_bytes()
    assert "Ann" not in (out / "names.json").read_text() + (out / "report.html").read_text()


@pytest.mark.parametrize("by_folder", [True, False])
def test_erasing_an_episode_deletes_only_castlists_files_from_its_folder(library, store, out, by_folder):
    faces = library.likeness("1")
    store.put("drafts/killed", faces[0])
    (out / "mine.txt").write_text("notes")
    what = [out] if by_folder else ["--library", store.root, "--series", "Harbour", "--episode", "1"]

    assert castlist_erase(*what, "--yes").exit_code == 0

    assert [file.name for file in out.iterdir()] == ["mine.txt"]
    assert held(store, faces, [""]) == 0 and library.run("2")


def test_the_command_erases_nothing_unconfirmed_or_by_the_environment_or_an_empty_option(library, store):
    environment = {"CASTLIST_LIBRARY": str(store.root), "CASTLIST_SERIES": "Harbour"}

    for answer in ("n\n", "\n", ""):
        assert castlist_erase("--series", "Harbour", input=answer, env=environment).exit_code == 1
    for arguments in ([], ["--series=Harbour", "--episode="], ["--series=Harbour", "--character="]):
        assert isinstance(castlist_erase(*arguments, "--yes", env=environment).exception, RefusedInput)

    assert len(library.result("1").tracks) == 8
