"""Requests to the gateway, repeated through an outage."""

from collections.abc import Callable, Iterator
from http import HTTPStatus

import httpx2
from pydantic import ValidationError
from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_fixed

from castlist.protocol.bodies import Problem
from castlist.protocol.queries import API_PREFIX
from castlist_core.errors import CastlistError, Conflict, Erased, NotFound, Outage, RefusedInput, TokenRefused
from castlist_core.records.base import R, Record

POLL_SECONDS = 1.0

_TIMEOUT = httpx2.Timeout(120, connect=10)
_PASSING = (
    HTTPStatus.REQUEST_TIMEOUT,
    HTTPStatus.BAD_GATEWAY,
    HTTPStatus.SERVICE_UNAVAILABLE,
    HTTPStatus.GATEWAY_TIMEOUT,
)


class GatewayClient:
    """Every request is safe to repeat, and is repeated through an outage of up to `outage_seconds`.

    A gateway that has never answered is not waited for: its address is more likely wrong.
    Methods raise RefusedInput, Outage, or CastlistError for an answer that makes no sense.
    """

    def __init__(self, url: str, token: str, outage_seconds: float) -> None:
        if not token or not token.isprintable():
            raise TokenRefused("CASTLIST_TOKEN", "set it to the gateway's token")
        self._http = httpx2.Client(
            base_url=_checked_url(url),
            headers={b"Authorization": b"Bearer " + token.strip().encode()},
            timeout=_TIMEOUT,
        )
        self.url = str(self._http.base_url.copy_with(userinfo=b""))
        self.name = f"the gateway at {self._http.base_url.netloc.decode()}"
        self.outage_seconds = outage_seconds
        self._has_answered = False

    def close(self) -> None:
        self._http.close()

    def get(self, url: str, kind: type[R]) -> R:
        return self._read(self.content(url), kind)

    def post(self, route: str, body: Record, kind: type[R]) -> R:
        url, fields = f"{API_PREFIX}/{route}", body.model_dump(mode="json")
        return self._read(self._answer(lambda: self._http.post(url, json=fields)), kind)

    def put(self, url: str, content: Callable[[], Iterator[bytes]], size: int) -> None:
        self._answer(lambda: self._http.put(url, content=content(), headers={"Content-Length": str(size)}))

    def content(self, url: str) -> bytes:
        return self._answer(lambda: self._http.get(url))

    def _answer(self, ask: Callable[[], httpx2.Response]) -> bytes:
        try:
            return self._ask_once(ask)  # apart, so that the time of a long upload is no part of an outage
        except Outage:
            if not self._has_answered:
                raise
        return Retrying(
            retry=retry_if_exception_type(Outage),
            wait=wait_fixed(POLL_SECONDS),
            stop=stop_after_delay(self.outage_seconds),
            reraise=True,
        )(self._ask_once, ask)

    def _ask_once(self, ask: Callable[[], httpx2.Response]) -> bytes:
        try:
            response = ask()
        except httpx2.TransportError as error:
            raise Outage(f"{self.name} does not answer ({error or type(error).__name__})") from error
        self._has_answered = True
        if response.is_success:
            return response.content
        problem = _problem_in(response)
        if response.status_code == HTTPStatus.UNAUTHORIZED:
            raise TokenRefused("CASTLIST_TOKEN", f"{self.name} does not accept it")
        if response.status_code in _PASSING:
            raise Outage(f"{self.name} is unavailable ({problem.detail})")
        if response.status_code == HTTPStatus.CONFLICT:
            raise Conflict(problem.detail)
        if response.is_client_error:
            kind = NotFound if response.status_code == HTTPStatus.NOT_FOUND else RefusedInput
            raise (Erased if problem.code == Erased.code else kind)(self.name, problem.detail)
        raise CastlistError(f"{self.name}: {problem.detail}")

    def _read(self, content: bytes, kind: type[R]) -> R:
        try:
            return kind.model_validate_json(content)
        except ValidationError:
            raise CastlistError(f"{self.name} does not answer as castlist does") from None


def _checked_url(text: str) -> httpx2.URL:
    try:
        url = httpx2.URL(text)
    except httpx2.InvalidURL as error:
        raise RefusedInput("--gateway", str(error)) from error
    if url.scheme not in ("http", "https") or not url.host:
        raise RefusedInput("--gateway", "it must start with http:// or https://, and name a host")
    return url


def _problem_in(response: httpx2.Response) -> Problem:
    """A proxy in front of the gateway has error pages of its own, and a gateway of 0.2.0 sends no code."""
    try:
        return Problem.model_validate({"code": "", **response.json()})
    except (ValueError, TypeError):
        return Problem(detail=f"HTTP status {response.status_code}", code="")
