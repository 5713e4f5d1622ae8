import json
import signal
import subprocess
import sys
from urllib.parse import urlsplit

import httpx2
import pytest

from castlist.app.local.review import reviewing
from castlist.app.local.workspace import Workspace
from castlist_core.errors import RefusedInput
from castlist_core.records.runs import Episode

PILOT = {"series": "Harbour", "episode": "pilot"}


@pytest.fixture
def out(library, store, tmp_path):
    """A folder whose store is a library with another episode in it."""
    library.add("second", library.episode(Cy="cy"))
    (tmp_path / "out").mkdir()
    workspace = Workspace(tmp_path / "out", store, Episode(**PILOT))
    workspace.link(tmp_path / "gone.mp4")
    workspace.refresh()
    return workspace.out


def client_of(address):
    parts = urlsplit(address)
    token = parts.fragment.removeprefix("token=")
    return httpx2.Client(
        base_url=f"http://{parts.netloc}", headers={"Authorization": f"Bearer {token}"}, trust_env=False
    )


def test_the_folder_follows_a_correction_and_an_interrupt_ends_the_command_cleanly(out):
    command = [sys.executable, "-m", "castlist", "review", out, "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().split()[1]
            edit = {**PILOT, "revision": 1, "action": "rename", "character": "Bob", "name": "Robert"}
            with client_of(address) as client:
                assert client.post("/v1/corrections", json=edit).json()["revision"] == 2
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (0, "")
    assert address.startswith("http://127.0.0.1:")
    assert {own["name"] for own in json.loads((out / "names.json").read_text())["characters"]} == {
        "Ann",
        "Robert",
    }
    assert "Robert" in (out / "report.html").read_text()


def test_nothing_is_served_but_the_folders_episode_to_the_holder_of_the_token(out, library):
    second = {**PILOT, "episode": "second"}
    edit = {**second, "revision": 1, "action": "rename", "character": "Cy", "name": "Di"}
    with reviewing(Workspace.open(out)) as address, client_of(address) as client:
        assert client.get("/v1/names.json", params=PILOT).json()["episode"] == "pilot"
        assert client.get("/v1/names.json", params=PILOT, headers={"Authorization": ""}).status_code == 401
        assert client.get("/review", headers={"Host": "rebound.example"}).status_code == 400
        absent = [
            client.get("/v1/names.json", params=second),
            client.get("/v1/names.json?series=Harbour&episode=pilot&episode=second"),
            client.get("/v1/export", params={**second, "format": "csv"}),
            client.get("/v1/episodes", params={"series": "Harbour"}),
            client.get("/v1/appearances", params={"series": "Harbour", "character": "Cy"}),
            client.post("/v1/corrections", params=PILOT, json=edit),
            client.post("/v1/submissions", json={**PILOT, "video": {"key": "inputs/pilot"}}),
            client.put("/v1/inputs/new", content=b""),
        ]
        assert [answer.status_code for answer in absent] == [404] * len(absent)
        paths = client.get("/openapi.json").json()["paths"]
        changing = {path for path, methods in paths.items() if set(methods) != {"get"}}
        assert changing == {"/v1/corrections", "/v1/media/pass"}
    assert library.result("second").revision == 1


def test_each_review_has_its_own_token_and_port(out):
    workspace = Workspace.open(out)
    with reviewing(workspace) as first, reviewing(workspace) as second:
        assert urlsplit(first).fragment != urlsplit(second).fragment
        with (
            pytest.raises(RefusedInput, match="cannot listen there"),
            reviewing(workspace, urlsplit(first).port),
        ):
            pass
