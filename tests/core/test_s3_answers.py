"""What S3 and its kin may answer, and MinIO does not. The server is a stand-in on loopback."""

import io
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from castlist_core.errors import Denied, MissingObject, Outage
from castlist_core.store.s3 import S3Settings, S3Store, store

PART = 5 << 20


def error(status, code, **headers):
    return status, f"<Error><Code>{code}</Code></Error>", headers


def usual(method, path):
    if path.endswith("?uploads="):
        return 200, "<Result><UploadId>1</UploadId></Result>", {}
    return 200, '<Result><ETag>"whole"</ETag></Result>' if method == "POST" else "film", {}


class StandIn(BaseHTTPRequestHandler):
    def answer(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.asked.append((self.command, self.path))
        status, body, headers = self.server.oddity(self) or usual(self.command, self.path)
        self.send_response(status)
        always = {"Content-Type": "application/xml", "Content-Length": len(body), "ETag": '"part"'}
        for name, value in {**always, "Last-Modified": self.date_time_string(), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body.encode())

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = answer  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def bucket(server, monkeypatch):
    monkeypatch.setattr(store, "_PART_BYTES", PART)
    monkeypatch.setattr("urllib3.Retry.sleep", lambda *_: None)
    endpoint, keys = f"http://127.0.0.1:{server.server_port}", {"access_key": "a", "secret_key": "b"}
    return S3Store(S3Settings(endpoint=endpoint, region="eu-west-2", sources="masters", **keys))


def test_an_upload_that_fails_after_its_200_is_not_stored_and_leaves_no_parts(server, bucket):
    server.oddity = lambda r: r.command == "POST" and "uploadId=" in r.path and error(200, "InternalError")
    with pytest.raises(Outage, match="InternalError"):
        bucket.put_stream("inputs/a", io.BytesIO(bytes(PART + 1)))
    assert server.asked[-1] == ("DELETE", "/castlist/inputs/a?uploadId=1")


def test_every_step_of_an_upload_outlasts_a_slow_down(server, bucket):
    server.oddity = lambda r: server.asked.count((r.command, r.path)) <= 5 and error(503, "SlowDown")
    bucket.put_stream("inputs/a", io.BytesIO(bytes(PART + 1)))
    assert server.asked.count(("POST", "/castlist/inputs/a?uploadId=1")) == 6


def test_a_master_in_another_region_is_read_there(server, bucket):
    moved = error(301, "PermanentRedirect", **{"x-amz-bucket-region": "ap-south-1"})
    server.oddity = lambda r: "/ap-south-1/" not in r.headers["Authorization"] and moved
    assert bucket.open("s3://masters/a.mxf").read() == b"film"


def test_a_denial_of_a_key_that_is_not_listed_means_that_it_is_missing(server, bucket):
    listing = "<Result><Name>castlist</Name><Contents><Key>there</Key></Contents></Result>"
    server.oddity = lambda r: (200, listing, {}) if "list-type" in r.path else error(403, "AccessDenied")
    assert bucket.info("absent") is None
    with pytest.raises(MissingObject):
        bucket.get("absent")
    with pytest.raises(Denied, match="s3:GetObject"):
        bucket.get("there")
