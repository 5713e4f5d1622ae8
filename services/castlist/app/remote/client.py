"""The gateway, as its users see it."""

import hashlib
import time
from collections.abc import Callable, Iterator
from http import HTTPStatus
from pathlib import Path

import httpx2
from pydantic import ValidationError

from castlist.app.files import check_readable, name_of, write_whole
from castlist.app.local.workspace import REPORT_FILE, RESULT_FILE
from castlist.app.request import Request, stamp_of
from castlist.episodes.cancellation import Cancellation, CancellationReport
from castlist.episodes.status import RunStatus, State
from castlist.protocol.bodies import Accepted, Problem, Submission
from castlist.protocol.queries import API_PREFIX, RunQuery
from castlist_core.errors import CastlistError, Outage, RefusedInput
from castlist_core.events import Upload
from castlist_core.keys import INPUTS, digest
from castlist_core.records.base import R, Stored
from castlist_core.results.result import Result
from castlist_core.settings import Priority
from castlist_core.store import Store

POLL_SECONDS = 1.0

_CHUNK_BYTES = 2**20
_TIMEOUT = httpx2.Timeout(120, connect=10)
_PASSING = (
    HTTPStatus.REQUEST_TIMEOUT,
    HTTPStatus.BAD_GATEWAY,
    HTTPStatus.SERVICE_UNAVAILABLE,
    HTTPStatus.GATEWAY_TIMEOUT,
)


class TokenRefused(RefusedInput):
    """No request will succeed."""


class _Hash(Stored):
    sha256: str


class GatewayClient:
    """Every request is safe to repeat, and is repeated through an outage of up to `patience_seconds`.

    A gateway that has never answered is not waited for: its address is more likely wrong.
    Methods raise RefusedInput, Outage, or CastlistError for an answer that makes no sense.
    """

    def __init__(self, url: str, token: str, patience_seconds: float) -> None:
        if not token or not token.isprintable():
            raise TokenRefused("CASTLIST_TOKEN", "set it to the gateway's token")
        self._http = httpx2.Client(
            base_url=_checked_url(url),
            headers={b"Authorization": b"Bearer " + token.strip().encode()},
            timeout=_TIMEOUT,
        )
        self.url = str(self._http.base_url.copy_with(userinfo=b""))
        self._gateway = f"the gateway at {self._http.base_url.netloc.decode()}"
        self._patience_seconds = patience_seconds
        self._has_answered = False

    def close(self) -> None:
        self._http.close()

    def send(self, request: Request, priority: Priority, hashes: Store | None = None) -> Accepted:
        """Upload a request's files and submit it. It is checked first, since uploads may take hours."""
        draft = request.draft(priority)
        uploads = {role: self.upload(path, hashes) for role, path in request.files.items()}
        return self.submit(draft.model_copy(update=uploads))

    def upload(self, path: Path, hashes: Store | None = None) -> Upload:
        """Store a file under the hash of its content, unless it is there already.

        `hashes` remembers that hash for as long as the file has the same size and modification time.
        """
        check_readable(path)
        size, _ = stamp = stamp_of(path)
        key = f"{INPUTS}sha256/{_sha256(path, stamp, hashes)}"
        url, length = f"{API_PREFIX}/{key}", {"Content-Length": str(size)}
        if not self._answer(lambda: self._http.get(url)).is_success:
            sent = self._answer(lambda: self._http.put(url, content=_chunks(path, stamp), headers=length))
            self._content(sent, about=str(path))
        return Upload(key=key, name=name_of(path))

    def submit(self, submission: Submission) -> Accepted:
        body = submission.model_dump(mode="json")
        return self._read(
            self._answer(lambda: self._http.post(f"{API_PREFIX}/submissions", json=body)), Accepted
        )

    def follow(self, accepted: Accepted) -> Iterator[RunStatus]:
        """The run's status, again and again. The last is that of its end."""
        deadline = time.monotonic() + self._patience_seconds
        while not (status := self.status_of(accepted)):
            if time.monotonic() > deadline:
                raise Outage(f"{self._gateway} still has submission {accepted.submission} in its queue")
            time.sleep(POLL_SECONDS)
        run = RunQuery(series=status.series, episode=status.episode, revision=status.revision)
        while status.state is State.RUNNING:
            yield status
            time.sleep(POLL_SECONDS)
            status = self.status(run)
        yield status

    def cancel(self, asked: Cancellation) -> CancellationReport:
        url, body = f"{API_PREFIX}/cancellations", asked.model_dump(mode="json")
        return self._read(self._answer(lambda: self._http.post(url, json=body)), CancellationReport)

    def status_of(self, accepted: Accepted) -> RunStatus | None:
        """None while the submission waits its turn."""
        if accepted.revision is None:
            accepted = self._read(self._get(accepted.url), Accepted)
        return None if accepted.revision is None else self._read(self._get(accepted.url), RunStatus)

    def status(self, run: RunQuery) -> RunStatus:
        return self._read(self._get(run.at("status")), RunStatus)

    def names(self, run: RunQuery) -> bytes:
        return self._content(self._get(run.at("names.json")))

    def report(self, run: RunQuery) -> bytes:
        return self._content(self._get(run.at("report.html")))

    def save(self, ended: RunStatus, out: Path) -> Result:
        """Write a run's `names.json` and `report.html` to a folder."""
        run = RunQuery(series=ended.series, episode=ended.episode, revision=ended.revision)
        names = self.names(run)
        write_whole(out / RESULT_FILE, names)
        write_whole(out / REPORT_FILE, self.report(run))
        return Result.model_validate_json(names)

    def _get(self, url: str) -> httpx2.Response:
        return self._answer(lambda: self._http.get(url))

    def _answer(self, ask: Callable[[], httpx2.Response]) -> httpx2.Response:
        deadline = None
        while True:
            try:
                response = ask()
            except httpx2.TransportError as error:
                trouble = f"does not answer ({error or type(error).__name__})"
            else:
                self._has_answered = True
                if response.status_code == HTTPStatus.UNAUTHORIZED:
                    raise TokenRefused("CASTLIST_TOKEN", f"{self._gateway} does not accept it")
                if response.status_code not in _PASSING:
                    return response
                trouble = f"is unavailable ({_detail(response)})"
            deadline = deadline or time.monotonic() + self._patience_seconds
            if not self._has_answered or time.monotonic() >= deadline:
                raise Outage(f"{self._gateway} {trouble}")
            time.sleep(POLL_SECONDS)

    def _content(self, response: httpx2.Response, about: str | None = None) -> bytes:
        if response.is_client_error:
            raise RefusedInput(about or self._gateway, _detail(response))
        if not response.is_success:
            raise CastlistError(f"{self._gateway}: {_detail(response)}")
        return response.content

    def _read(self, response: httpx2.Response, kind: type[R]) -> R:
        try:
            return kind.model_validate_json(self._content(response))
        except ValidationError:
            raise CastlistError(f"{self._gateway} does not answer as castlist does") from None


def _checked_url(text: str) -> httpx2.URL:
    try:
        url = httpx2.URL(text)
    except httpx2.InvalidURL as error:
        raise RefusedInput("--gateway", str(error)) from error
    if url.scheme not in ("http", "https") or not url.host:
        raise RefusedInput("--gateway", "it must start with http:// or https://, and name a host")
    return url


def _detail(response: httpx2.Response) -> str:
    """A proxy in front of the gateway has error pages of its own."""
    try:
        return Problem.model_validate_json(response.content).detail
    except ValidationError:
        return f"HTTP status {response.status_code}"


def _sha256(path: Path, stamp: tuple[int, int], hashes: Store | None) -> str:
    key = f"hashes/{digest(ascii((str(path.resolve()), stamp)).encode())}"
    if hashes and (known := hashes.find(key, _Hash)):
        return known.sha256
    with path.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    if hashes:
        hashes.write(key, _Hash(sha256=sha256))
    return sha256


def _chunks(path: Path, stamp: tuple[int, int]) -> Iterator[bytes]:
    """Breaks off if the file changes, since other content must never be stored under its hash."""
    with path.open("rb") as file:
        while True:
            chunk = file.read(_CHUNK_BYTES)
            if stamp_of(path) != stamp:
                raise RefusedInput(str(path), "the file is still being written")
            if not chunk:
                return
            yield chunk
