"""The store's settings, and the providers of its credentials, against stand-ins on loopback."""

import json
import os
import pickle
import socket
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from castlist.app.cluster.deployment import from_environment
from castlist_core.errors import Outage, RefusedInput
from castlist_core.store.s3 import S3Settings, S3Store

TOKEN = "the-platforms-token"
ROLES = "/latest/meta-data/iam/security-credentials/"


class StandIn(BaseHTTPRequestHandler):
    """Every provider's server, and a bucket whose one object tells how its reader signed."""

    def answer(self):
        server, path = self.server, self.path
        if path.startswith("/castlist/"):
            return 200, f"{self.headers['Authorization']} {self.headers['X-Amz-Security-Token']}"
        server.asked.append(path)
        if server.status != 200:
            return server.status, ""
        expiry = (datetime.now(UTC) + server.lifetime).strftime("%Y-%m-%dT%H:%M:%SZ")
        fields = {"AccessKeyId": "PASSING", "SecretAccessKey": "secret", "Expiration": expiry}
        if f"WebIdentityToken={TOKEN}" in path:
            xml = "".join(f"<{k}>{v}</{k}>" for k, v in {**fields, "SessionToken": "session"}.items())
            result = "AssumeRoleWithWebIdentityResult"
            return 200, f"<Response><{result}><Credentials>{xml}</Credentials></{result}></Response>"
        if path == f"{ROLES}role" or (path == "/task" and self.headers["Authorization"] == TOKEN):
            return 200, json.dumps({**fields, "Token": "session"})
        return 200, {"/latest/api/token": TOKEN, ROLES: "role"}.get(path, "nonsense")

    def do_GET(self):
        status, body = self.answer()
        self.send_response(status)
        self.send_header("Location", self.server.location)
        self.end_headers()
        self.wfile.write(body.encode())

    def do_PUT(self):
        self.do_GET()

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def standing_in():
    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.url = server.location = f"http://127.0.0.1:{server.server_port}"
        server.asked, server.status, server.lifetime = [], 200, timedelta(hours=1)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture(autouse=True)
def platform(monkeypatch):
    """Whatever the code does, it sees none of this machine's identity and can reach only loopback."""
    resolve = socket.getaddrinfo

    def loopback_only(host, *arguments, **options):
        if host != "127.0.0.1":
            pytest.fail(f"{host} was about to be asked")
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    for name in [name for name in os.environ if name.startswith(("AWS_", "CASTLIST_"))]:
        monkeypatch.delenv(name)
    with standing_in() as server:
        monkeypatch.setenv("CASTLIST_S3_ENDPOINT", server.url)
        monkeypatch.setenv("CASTLIST_S3_REGION", "eu-west-2")
        yield server


@pytest.fixture
def store_with(platform, monkeypatch, tmp_path):
    (tmp_path / "token").write_text(TOKEN)

    def store_with(provider, **variables):
        chosen = {"CASTLIST_S3_CREDENTIALS": provider, "CASTLIST_S3_CREDENTIALS_ENDPOINT": platform.url}
        for name, value in {**chosen, **variables}.items():
            monkeypatch.setenv(name, value.format(url=platform.url, file=tmp_path / "token"))
        return S3Store(from_environment(S3Settings))

    return store_with


WEB = {"AWS_WEB_IDENTITY_TOKEN_FILE": "{file}", "AWS_ROLE_ARN": "arn:aws:iam::1:role/castlist"}
TASK = {"AWS_CONTAINER_CREDENTIALS_RELATIVE_URI": "/task", "AWS_CONTAINER_AUTHORIZATION_TOKEN": TOKEN}
POD = {"AWS_CONTAINER_CREDENTIALS_FULL_URI": "{url}/task", "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE": "{file}"}
KEYS = {"CASTLIST_S3_ACCESS_KEY": "FIXED", "CASTLIST_S3_SECRET_KEY": "secret"}


@pytest.mark.parametrize(
    ("provider", "variables"),
    [("web-identity", WEB), ("container", TASK), ("container", POD), ("instance", {})],
)
def test_requests_are_signed_with_the_chosen_providers_credentials(store_with, provider, variables):
    store = store_with(provider, **variables)
    for own in (store, pickle.loads(pickle.dumps(store))):  # as a worker's child gets it
        signed = own.get("a").decode()
        assert "Credential=PASSING/" in signed and "/eu-west-2/" in signed and signed.endswith(" session")


@pytest.mark.parametrize(("seconds", "fetches"), [(3600, 1), (1, 2)])
def test_credentials_are_kept_until_they_are_about_to_expire(store_with, platform, seconds, fetches):
    platform.lifetime = timedelta(seconds=seconds)
    store = store_with("container", **TASK)
    store.get("a")
    before = len(platform.asked)
    store.get("a")
    assert len(platform.asked) - before == fetches - 1


def test_no_provider_is_asked_unless_it_is_chosen(store_with, platform):
    with pytest.raises(RefusedInput, match="ACCESS_KEY and SECRET_KEY are required"):
        store_with("", **WEB, **POD)
    assert b"Credential=FIXED/" in store_with("", **KEYS).get("a")
    assert platform.asked == []


@pytest.mark.parametrize(
    ("provider", "variables", "cause"),
    [
        ("instance", {"CASTLIST_S3_CREDENTIALS_ENDPOINT": ""}, "needs CREDENTIALS_ENDPOINT"),
        ("instance", KEYS, "takes no ACCESS_KEY"),
        ("instance", WEB, "cannot be used while AWS_WEB_IDENTITY_TOKEN_FILE is set"),
        ("web-identity", {}, "needs AWS_WEB_IDENTITY_TOKEN_FILE"),
        ("container", {}, "needs AWS_CONTAINER_CREDENTIALS_RELATIVE_URI or"),
    ],
)
def test_a_choice_never_falls_back_on_another_provider(store_with, platform, provider, variables, cause):
    with pytest.raises(RefusedInput, match=cause):
        store_with(provider, **variables)
    assert platform.asked == []


def test_no_server_but_the_stated_one_is_asked(store_with, platform):
    with standing_in() as other:
        platform.status, platform.location = 307, other.url
        with pytest.raises(Outage, match="answered 307"):
            store_with("instance").get("a")
        with pytest.raises(RefusedInput, match="another server"):
            store_with("container", **POD | {"AWS_CONTAINER_CREDENTIALS_FULL_URI": f"{other.url}/task"})
        assert other.asked == []


def test_a_providers_failure_is_an_outage_that_shows_no_token(store_with, platform, tmp_path):
    store = store_with("web-identity", **WEB)
    platform.status = 403
    with pytest.raises(Outage, match=r"^no credentials for S3: the endpoint answered 403$"):
        store.get("a")
    platform.status = 200
    (tmp_path / "token").write_text("another")
    with pytest.raises(Outage, match=r"answer holds none$"):
        store.get("a")
    (tmp_path / "token").unlink()
    with pytest.raises(Outage, match=r"file cannot be read$"):
        store.get("a")


@pytest.mark.parametrize("typed", ["media/castlist", "/media/castlist/", " media/castlist/ "])
def test_a_prefix_and_a_source_are_folders_however_they_are_typed(typed):
    keys = {"access_key": "a", "secret_key": "b"}
    settings = S3Settings(**keys, prefix=typed, sources="films, s3://masters/drama ,masters/news/,")
    assert str(settings.area) == "s3://castlist/media/castlist/"
    assert list(map(str, settings.sources)) == ["s3://films/", "s3://masters/drama/", "s3://masters/news/"]


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("PREFIX", "a/../b", "CASTLIST_S3_PREFIX: a folder has no"),
        ("SOURCES", "masters/*", "CASTLIST_S3_SOURCES: a folder has no"),
        ("SOURCES", "https://masters", "CASTLIST_S3_SOURCES: each source is BUCKET"),
        ("SOURCES", "castlist/episodes", "lies in castlist's own area"),
    ],
)
def test_a_doubtful_place_is_refused(store_with, variable, value, cause):
    with pytest.raises(RefusedInput, match=cause):
        store_with("keys", **KEYS, **{f"CASTLIST_S3_{variable}": value})
