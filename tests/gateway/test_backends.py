"""Every command on stored episodes works with the gateway's token alone, as it does on a library."""

import threading
from contextlib import closing

import pytest
from fastapi import FastAPI, HTTPException, Request

from castlist.app.http_server import listening, running
from castlist.app.local.backend import LocalBackend
from castlist.app.remote.backend import RemoteBackend
from castlist.app.remote.client import GatewayClient
from castlist.app.remote.uploads import upload
from castlist.episodes.corrections.request import Edit
from castlist.gateway.api import build_api
from castlist.gateway.limits import Limits
from castlist_core.errors import Conflict, NotFound
from tests.erasure.conftest import library  # noqa: F401
from tests.gateway.runs import TOKEN


@pytest.fixture
def gateway(library, store, port, monkeypatch):  # noqa: F811
    stopping = threading.Event()
    api = build_api(store, library.handle, TOKEN, Limits(upload_bytes=1), stopping)
    monkeypatch.setenv("CASTLIST_TOKEN", TOKEN)
    with listening("127.0.0.1", port) as listener, running(api, listener, stopping):
        yield f"http://127.0.0.1:{port}"


@pytest.fixture(params=["--library", "--gateway"])
def where(request, gateway, store):
    return f"{request.param} {store.root if request.param == '--library' else gateway}"


def test_a_series_is_renamed_asked_about_and_erased(castlist, library, where):  # noqa: F811
    library.correct("1", "rename", character="Ann", name="Di")

    assert castlist(f"rename --series Harbour {where}") == (0, "1: unchanged\n2: revision 2\n")
    assert "Revision 2 of '2': complete" in castlist(f"status 2 --series Harbour {where}")[1]
    assert castlist(f"cancel --all --series Harbour {where}") == (0, "No run was waiting.\n")
    assert castlist(f"erase --series Harbour --character Di --yes {where}")[0] == 0
    assert list(library.result("2").character_ids) == ["Bob"]
    assert castlist(f"rename --series Harbor {where}")[0] == 2


def test_a_correction_and_its_conflict_are_the_same_on_both(gateway, store, where):
    local = where.startswith("--library")
    backend = LocalBackend(store.root) if local else RemoteBackend(GatewayClient(gateway, TOKEN, 5))
    seen = {"series": "Harbour", "episode": "1", "revision": 1, "action": "rename", "character": "Ann"}

    with closing(backend):
        assert "Di" in backend.correct(Edit(**seen, name="Di")).character_ids
        with pytest.raises(Conflict):
            backend.correct(Edit(**seen, name="Eve"))


def test_an_error_has_a_code_for_programs(api_with, library):  # noqa: F811
    api = api_with(library.handle, json_bytes=500)
    library.erase("episode", episode="2")
    answers = {
        "unauthorized": api.get("/v1/episodes", headers={"Authorization": ""}),
        "not-found": api.get("/v1/status?episode=none"),
        "erased": api.get("/v1/status?series=Harbour&episode=2"),
        "refused": api.post("/v1/renamings", json={}),
        "too-large": api.post("/v1/renamings", json={"series": "x" * 500}),
        "bad-request": api.put("/v1/renamings"),
    }

    assert [answer.json()["code"] for answer in answers.values()] == list(answers)
    assert [answer.status_code for answer in answers.values()] == [401, 404, 404, 422, 413, 405]


def test_a_renaming_is_pending_until_the_namer_answers_and_is_safe_to_repeat(api_with, library):  # noqa: F811
    library.correct("1", "rename", character="Ann", name="Di")
    events, asked = [], {"series": "Harbour", "id": "first"}
    api = api_with(events.append)

    assert [api.post("/v1/renamings", json=asked).status_code for _ in range(2)] == [202, 202]
    for event in events:
        library.handle(event)

    report = api.get("/v1/renamings", params=asked).json()
    assert [(own["state"], own["revision"]) for own in report["episodes"]] == [
        ("unchanged", 2),
        ("revised", 2),
    ]
    again = api.post("/v1/renamings", json={"series": "Harbour", "unless_memory": report["memory"]})
    assert (again.status_code, again.json()["episodes"]) == (200, [])


@pytest.mark.parametrize("command", ["rename --series Harbour", "erase --series Harbour --yes", "status 1"])
def test_a_library_that_is_not_there_is_refused_by_name(castlist, command):
    assert castlist(f"{command} --library nowhere") == (2, "castlist: nowhere: there is no such folder\n")


def test_a_file_is_uploaded_to_a_gateway_whose_errors_have_no_code(port, tmp_path):
    api, received = FastAPI(), []

    @api.get("/v1/inputs/{name:path}")
    def find():
        raise HTTPException(404, "there is no such file")

    @api.put("/v1/inputs/{name:path}")
    async def keep(request: Request):
        received.append(await request.body())

    (tmp_path / "pilot.srt").write_bytes(b"cues")
    with (
        listening("127.0.0.1", port) as listener,
        running(api, listener, threading.Event()),
        closing(GatewayClient(f"http://127.0.0.1:{port}", TOKEN, 5)) as client,
    ):
        upload(client, tmp_path / "pilot.srt")
        with pytest.raises(NotFound, match="there is no such file"):
            client.content("/v1/inputs/other")

    assert received == [b"cues"]
