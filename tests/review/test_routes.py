import random
import re
import time

import pytest
from fastapi.testclient import TestClient

from castlist.gateway import ranges
from castlist.gateway.passes import PASS_SECONDS
from tests.gateway.runs import AUTHORIZED

PILOT = {"series": "Harbour", "episode": "pilot"}
VIDEO = random.Random(0).randbytes(1000)


@pytest.fixture
def client(api, store):
    store.put("inputs/pilot", VIDEO)
    with TestClient(api) as client:
        yield client


@pytest.fixture
def face(library):
    return {**PILOT, "key": library.result("pilot").tracks[0].thumbnail}


def test_the_page_needs_no_token_and_loads_nothing_from_elsewhere(client):
    page = client.get("/review")
    sources = {
        word for rule in page.headers["Content-Security-Policy"].split("; ") for word in rule.split()[1:]
    }
    assert sources == {"'none'", "'self'", "'script'"}
    parts = re.findall(r'(?:href|src)="(.*?)"', page.text)
    assert "review/page.css" in parts and {client.get(f"/{part}").status_code for part in parts} == {200}
    assert client.get("/review/absent.js").status_code == 404
    assert client.get("/review/..%2Freport.py").status_code == 401


def test_a_pass_opens_pictures_and_nothing_else(client, store, face):
    assert client.get("/v1/media/picture.jpg", params=face).status_code == 401
    cookie = client.post("/v1/media/pass", headers=AUTHORIZED).headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=strict" in cookie and "Secure" not in cookie
    shown = {"Cookie": cookie.partition(";")[0]}
    picture = client.get("/v1/media/picture.jpg", params=face, headers=shown)
    assert picture.content == store.get(face["key"]) and picture.headers["Cache-Control"] == "no-store"
    assert client.get("/v1/media/video", params=PILOT, headers=shown).content == VIDEO
    refused = [
        client.get("/v1/names.json", params=PILOT, headers=shown),
        client.post("/v1/media/pass", headers=shown),
        client.post("/v1/corrections", json={**PILOT, "revision": 1, "action": "undo"}, headers=shown),
        client.get("/v1/media/picture.jpg", params=face, headers={**shown, "Sec-Fetch-Site": "same-site"}),
    ]
    assert [answer.status_code for answer in refused] == [401] * 4


def test_a_pass_that_is_old_or_altered_opens_nothing(client, face, monkeypatch):
    granted = client.post("/v1/media/pass", headers={**AUTHORIZED, "Origin": "https://testserver"})
    assert "Secure" in granted.headers["Set-Cookie"]
    cookie = granted.headers["Set-Cookie"].partition(";")[0]

    def status(cookie):
        return client.get(
            "/v1/media/picture.jpg", params=face, headers={b"Cookie": cookie.encode()}
        ).status_code

    assert [status(c) for c in (cookie, cookie.replace("=", "=9"), cookie[:-2] + "é")] == [200, 401, 401]
    later = time.time() + PASS_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert status(cookie) == 401


def test_only_an_episodes_own_pictures_can_be_read(client, library, face):
    other = library.add("second", library.episode(Cy="cy")).tracks[0].thumbnail
    folder = face["key"].partition("thumbnails/")[0]
    keys = [other, f"{folder}stills/absent.jpg", f"{folder}descriptions/00000", f"{folder}stills/../a.jpg"]
    answers = [
        client.get("/v1/media/picture.jpg", params={**PILOT, "key": k}, headers=AUTHORIZED) for k in keys
    ]
    assert [answer.status_code for answer in answers] == [404, 404, 422, 422]


@pytest.mark.parametrize(
    ("asked", "status", "stated", "part"),
    [
        ("bytes=10-19", 206, "bytes 10-19/1000", slice(10, 20)),
        ("bytes=100-", 206, "bytes 100-399/1000", slice(100, 400)),
        ("bytes=990-2000", 206, "bytes 990-999/1000", slice(990, None)),
        ("bytes=-5", 206, "bytes 995-999/1000", slice(995, None)),
        ("bytes=0-1,5-6", 200, None, slice(None)),
        ("bytes=-", 200, None, slice(None)),
        ("bytes=1000-", 416, "bytes */1000", None),
    ],
)
def test_the_video_is_served_by_range(client, monkeypatch, asked, status, stated, part):
    monkeypatch.setattr(ranges, "PIECE_BYTES", 300)
    answer = client.get("/v1/media/video", params=PILOT, headers={**AUTHORIZED, "Range": asked})
    assert (answer.status_code, answer.headers.get("Content-Range")) == (status, stated)
    assert part is None or answer.content == VIDEO[part]


def test_an_upload_is_never_served_as_a_page(client, library):
    library.add("page", library.pilot, video="page.html")
    answer = client.get("/v1/media/video", params={**PILOT, "episode": "page"}, headers=AUTHORIZED)
    assert answer.headers["Content-Type"] == "application/octet-stream"


def test_the_outline_has_a_lane_for_everyone_and_keeps_its_video_through_a_correction(client, library, store):
    library.correct("pilot", "rename", character="Bob", name="Rob")
    assert client.get("/v1/revision", params=PILOT, headers=AUTHORIZED).json() == {"revision": 2}
    outline = client.get("/v1/outline", params=PILOT, headers=AUTHORIZED).json()
    lanes = {lane["name"]: (len(lane["heard"]), bool(lane["portrait"])) for lane in outline["lanes"]}
    assert lanes == {"Ann": (4, True), "Rob": (4, True), None: (0, False)}
    assert ([still["start"] for still in outline["stills"]], outline["video"]) == (list(range(0, 36, 3)), 1)
    store.delete(["inputs/pilot"])
    assert client.get("/v1/outline", params=PILOT, headers=AUTHORIZED).json()["video"] is None
    assert client.get("/v1/media/video", params=PILOT, headers=AUTHORIZED).status_code == 404
