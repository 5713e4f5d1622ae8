"""Uploads, submissions, and what holds for every route."""

import random
import re
import threading

import pytest

from castlist_core.errors import Outage
from castlist_core.events import read_event
from castlist_core.settings import Pack
from tests.admitting import admit
from tests.gateway.runs import TOKEN

SUBMISSION = {"episode": "one", "video": {"key": "inputs/video"}}


@pytest.fixture
def video(store):
    store.put("inputs/video", b"frames")


@pytest.mark.parametrize("header", ["", "Bearer", f"Bearer {TOKEN}x", f"Basic {TOKEN}", "Bearer é"])
def test_every_route_needs_the_token(api, store, header):
    paths = api.get("/openapi.json").json()["paths"]
    asked = [(method, re.sub("{.*}", "a", path)) for path in paths for method in paths[path]]
    answers = [
        api.request(method, path, content=b"{", headers={b"Authorization": header.encode()})
        for method, path in [*asked, ("get", "/openapi.json"), ("get", "/absent")]
    ]
    assert [answer.status_code for answer in answers] == [401] * len(answers) and len(answers) > 12
    assert answers[0].headers["WWW-Authenticate"] == "Bearer"
    assert store.keys("inputs/") == []


def test_openapi_states_the_token_and_no_page_loads_it_from_elsewhere(api):
    described = api.get("/openapi.json").json()
    assert described["components"]["securitySchemes"]["token"]["scheme"] == "bearer"
    assert all(
        r["security"] == [{"token": []}] for path in described["paths"].values() for r in path.values()
    )
    assert [api.get(page).status_code for page in ("/docs", "/redoc")] == [404, 404]


def test_an_upload_is_stored_whole_and_can_be_found(api, store):
    content, url = random.Random(0).randbytes(10**6), "/v1/inputs/season 1/é.mp4"
    stored = {"key": "inputs/season 1/é.mp4", "size": 10**6}
    assert api.get(url).status_code == 404
    assert api.put(url, content=content).json() == api.get(url).json() == stored
    assert store.get(stored["key"]) == content


@pytest.mark.parametrize(
    "name",
    ["", "%2E%2E/episodes/a", "a/%2E/b", "a//b", "a/", "a%5Cb", "a%00b", "a" * 256, "abc/" * 256 + "d"],
)
def test_an_upload_needs_a_plain_key(api, store, name):
    assert api.put(f"/v1/inputs/{name}", content=b"frames").status_code == 422
    assert store.keys("") == []


@pytest.mark.parametrize("content", [b"a" * 11, [b"a" * 6, b"a" * 5]], ids=["declared", "chunked"])
def test_an_upload_over_the_limit_leaves_the_old_file(api_with, store, video, content):
    answer = api_with(upload_bytes=10).put("/v1/inputs/video", content=content)
    assert (answer.status_code, answer.json()) == (
        413,
        {"detail": "the limit is 10 bytes", "code": "too-large"},
    )
    assert store.get("inputs/video") == b"frames"


def test_a_gateway_that_is_stopping_asks_for_the_upload_again(api_with, store):
    stopping = threading.Event()
    stopping.set()
    answer = api_with(stopping=stopping).put("/v1/inputs/video", content=b"frames")
    assert (answer.status_code, answer.json()["detail"], store.keys("")) == (
        503,
        "the gateway is stopping",
        [],
    )


def test_json_that_is_sent_as_a_form_is_told_so(api):
    answer = api.post("/v1/submissions", data={"episode": "one"})
    assert (answer.status_code, answer.json()) == (
        422,
        {"detail": "body: send it as `application/json`", "code": "refused"},
    )


def test_every_route_refuses_a_repeated_parameter(api):
    paths = api.get("/openapi.json").json()["paths"]
    answers = {
        api.request(method, re.sub("{.*}", "a", path) + "?character=A&character=B").text
        for path in paths
        for method in paths[path]
        if path.startswith("/v1/")
    }
    assert answers == {
        '{"detail":"query.character: it takes one value, and is given 2 times","code":"refused"}'
    }


def test_json_over_the_limit_is_refused(api):
    answer = api.post("/v1/submissions", json={**SUBMISSION, "notes": ["a" * 2**19]})
    assert (answer.status_code, answer.json()) == (
        413,
        {"detail": "the limit is 524,288 bytes", "code": "too-large"},
    )


def test_the_same_inputs_again_get_the_same_revision(api, video):
    bodies = [SUBMISSION, SUBMISSION, {**SUBMISSION, "meta": {"cut": "late"}}]
    answers = [api.post("/v1/submissions", json=body).json() for body in bodies]
    assert [answer["revision"] for answer in answers] == [1, 1, 2]
    assert api.get(answers[0]["url"]).json()["state"] == "superseded"


def test_a_submission_that_waits_its_turn_gives_a_url_to_ask(api_with, store, video):
    queue = []
    api, body = api_with(queue.append, receipt_seconds=0), {**SUBMISSION, "submission": "a/b&c"}
    pending = api.post("/v1/submissions", json=body)
    url = pending.headers["Location"]
    assert (pending.status_code, pending.json()["url"], api.get(url).status_code) == (202, url, 202)
    admit(read_event(queue.pop().packed()), store, Pack.BASIC)
    assert api.get(url).json()["revision"] == api.post("/v1/submissions", json=body).json()["revision"] == 1
    assert queue == []


@pytest.mark.parametrize(
    ("change", "detail"),
    [
        ({"video": {"key": "inputs/absent"}}, "absent: there is no such file"),
        (
            {"video": {"key": "episodes/a"}},
            "episodes/a: a submission can name only objects under `inputs/`, or in a source",
        ),
        ({"subtitle": {"key": "inputs/a"}}, "body.subtitle: Extra inputs are not permitted"),
        ({"episode": "a" * 257}, "body.episode: String should have at most 256 characters"),
    ],
)
def test_a_refusal_says_why(api, video, change, detail):
    answer = api.post("/v1/submissions", json=SUBMISSION | change)
    assert (answer.status_code, answer.json()) == (422, {"detail": detail, "code": "refused"})


@pytest.mark.parametrize("body", [b"{", b"[]", rb'{"episode": "\ud800"}', rb'{"meta": {"\ud800": 1}}'])
def test_malformed_json_is_refused(api, body):
    answer = api.post("/v1/submissions", content=body, headers={"Content-Type": "application/json"})
    assert (answer.status_code, answer.json()["detail"][:4]) == (422, "body")


@pytest.mark.parametrize(
    ("error", "status", "retry", "detail"),
    [
        (Outage("Kafka does not answer"), 503, "2", "Kafka does not answer"),
        (ValueError("internals"), 500, None, "the gateway failed, and its log says why"),
    ],
)
def test_an_outage_is_told_from_a_fault(api_with, error, status, retry, detail):
    def publish(event):
        raise error

    answer = api_with(publish).post("/v1/submissions", json=SUBMISSION)
    assert (answer.status_code, answer.headers.get("Retry-After")) == (status, retry)
    assert answer.json() == {"detail": detail, "code": "unavailable" if retry else "fault"}
