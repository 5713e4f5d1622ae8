import asyncio
import io
from urllib.parse import urlencode

import av
import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from castlist.gateway.limits import BodyLimit, Limits
from castlist.gateway.problems import answer_problems
from castlist.gateway.routes.exports import export_routes
from castlist.output.exports import ExportFormat
from castlist.output.exports.text import export
from castlist_core.events import EpisodeSubmitted, Upload
from castlist_core.keys import RunKeys
from castlist_core.settings import Pack
from tests.admitting import admit
from tests.footage import scenery, write_video
from tests.output.exports.results import result_with, track

EPISODE = {"series": "Ward 9", "episode": '../"é"\r\nSet-Cookie: a'}
RESULT = result_with([track("Ann", 0, 1)], seconds=8, width=64, height=36).model_copy(update=EPISODE)
MP4 = EPISODE | {"format": "mp4"}


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return write_video(
        tmp_path_factory.mktemp("video") / "pilot.mp4", [scenery(1, 64, 36)] * 200
    ).read_bytes()


@pytest.fixture
def api(store, video):
    store.put("inputs/pilot.mp4", video)
    submitted = EpisodeSubmitted(**EPISODE, submission="1", video=Upload(key="inputs/pilot.mp4"))
    store.put(RunKeys.of(admit(submitted, store, Pack.BASIC)).result, RESULT.model_dump_json().encode())
    app = FastAPI()
    answer_problems(app)
    app.add_middleware(BodyLimit, limits=Limits(upload_bytes=0, silence_seconds=0.001))
    app.include_router(export_routes(store, silence_seconds=0.05))
    return TestClient(app)


def download(api, on_piece, *, leaves=False):
    """The messages that the server is given, for a client that does `on_piece` with each."""
    sent = []

    async def receive():
        return {"type": "http.disconnect"} if leaves else await asyncio.Future()

    async def send(message):
        sent.append(message)
        if "body" in message:
            await on_piece()

    scope = {"type": "http", "method": "GET", "path": "/export", "headers": []}
    asyncio.run(api.app(scope | {"query_string": urlencode(MP4).encode()}, receive, send))
    return sent


def test_an_export_is_an_attachment_with_its_type_and_a_safe_name(api):
    answer = api.get("/export", params=EPISODE | {"format": "vtt", "revision": 1})
    assert answer.content == export(RESULT, ExportFormat.VTT)
    assert answer.headers["content-type"] == "text/vtt; charset=utf-8"
    assert answer.headers["content-disposition"] == (
        'attachment; filename="Ward-9-_-Set-Cookie-a-r3.vtt";'
        " filename*=UTF-8''Ward-9-%C3%A9-Set-Cookie-a-r3.vtt"
    )


@pytest.mark.parametrize(("query", "status"), [({"format": "doc"}, 422), ({"revision": 2}, 404)])
def test_what_there_is_not_is_refused(api, query, status):
    assert api.get("/export", params=MP4 | query).status_code == status


def test_an_mp4_is_sent_whole_though_it_takes_longer_than_a_body_may_be_silent(api):
    sent = download(api, lambda: asyncio.sleep(0.002))
    assert sent[-1]["more_body"] is False
    with av.open(io.BytesIO(b"".join(message["body"] for message in sent[1:]))) as container:
        assert sum(1 for _ in container.decode(video=0)) == 200


def test_a_second_mp4_is_told_to_come_back_while_text_is_still_served(api):
    answers = []

    async def ask():
        if not answers:
            answers.extend(api.get("/export", params=MP4 | {"format": kind}) for kind in ("mp4", "csv"))

    download(api, ask)
    assert [answer.status_code for answer in answers] == [503, 200]
    assert answers[0].headers["retry-after"] == "30"


@pytest.mark.parametrize(("leaves", "pause"), [(True, 0), (False, 60)], ids=["leaves", "stops reading"])
def test_the_work_stops_and_the_turn_is_free_once_a_client_is_gone(api, leaves, pause):
    sent = download(api, lambda: asyncio.sleep(pause), leaves=leaves)
    assert [message.get("more_body") for message in sent] == [None, True]
    assert download(api, lambda: asyncio.sleep(0), leaves=True)[0]["status"] == 200


def test_no_mp4_is_drawn_on_a_video_that_was_replaced_or_deleted(api, store):
    store.put("inputs/pilot.mp4", b"another cut")
    assert api.get("/export", params=MP4).status_code == 409
    store.delete(["inputs/pilot.mp4"])
    assert api.get("/export", params=MP4).status_code == 404
