"""A store in a bucket of MinIO, or of any server that has the plain S3 API."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cached_property
from http import HTTPStatus
from typing import Any, BinaryIO, cast

import urllib3
from minio import Minio
from minio.deleteobjects import DeleteObject
from minio.error import MinioException, S3Error
from pydantic import Field, FilePath, HttpUrl, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from castlist_core.errors import CastlistError, MissingObject, Outage
from castlist_core.store import ObjectInfo, Store

_PART_BYTES = 50 << 20  # S3 allows 10,000 parts, so this bounds an upload at 524 GB
_FIRST_READ, _LARGEST_READ = 1 << 18, 8 << 20

# They stop every request alike until an operator steps in, so no event is to blame.
_OUTAGE_CODES = {
    "ExpiredToken",
    "InvalidAccessKeyId",
    "NoSuchBucket",
    "RequestTimeTooSkewed",
    "RequestTimeout",
    "SignatureDoesNotMatch",
}


class S3Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CASTLIST_S3_", frozen=True, env_ignore_empty=True)

    endpoint: HttpUrl
    bucket: str = Field(default="castlist", pattern=r"^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$")
    region: str | None = None
    """By default, the server is asked."""
    access_key: SecretStr
    secret_key: SecretStr
    ca_file: FilePath | None = None
    """By default, the system's authorities."""


class S3Store(Store):
    def __init__(self, settings: S3Settings) -> None:
        self._settings = settings
        self._bucket = settings.bucket

    def __getstate__(self) -> dict[str, Any]:
        """A child process makes connections of its own."""
        return {name: value for name, value in vars(self).items() if name not in ("_http", "_client")}

    def prepare(self) -> None:
        """Create the bucket if it does not exist yet."""
        with _translated(self._bucket):
            try:
                if not self._client.bucket_exists(self._bucket):
                    self._client.make_bucket(self._bucket)
            except S3Error as error:
                if error.code not in (
                    "BucketAlreadyOwnedByYou",
                    "OperationAborted",
                ):  # the services start together
                    raise

    def put(self, key: str, content: bytes) -> None:
        self._put(key, io.BytesIO(content), len(content))

    def put_stream(self, key: str, content: BinaryIO) -> None:
        self._put(key, content, -1)

    def create(self, key: str, content: bytes) -> bool:
        with _translated(key):
            # `put_object` has no conditional form, and would send the header as metadata.
            url = self._client.get_presigned_url("PUT", self._bucket, key, timedelta(minutes=15))
            status = self._http.request(
                "PUT", url, body=content, headers={"If-None-Match": "*"}, retries=False
            ).status
        if status not in (HTTPStatus.OK, HTTPStatus.PRECONDITION_FAILED):
            # That includes S3's 409 for a race that is not decided yet, which is to be tried again.
            raise Outage(f"the store answered {status} to the creation of {key}")
        return status == HTTPStatus.OK

    def get(self, key: str) -> bytes:
        return self.get_range(key)

    def get_range(self, key: str, offset: int = 0, length: int = 0, stamp: str | None = None) -> bytes:
        """With a stamp, it fails if the object has been replaced."""
        headers: dict[str, Any] = {"If-Match": f'"{stamp}"'} if stamp else {}
        with _translated(key):
            response = self._client.get_object(self._bucket, key, offset, length, headers)
            try:
                return response.read()
            finally:
                response.close()
                response.release_conn()

    def open(self, key: str) -> BinaryIO:
        if not (info := self.info(key)):
            raise MissingObject(key)
        return cast(BinaryIO, _RangedReader(self, key, info))

    def info(self, key: str) -> ObjectInfo | None:
        try:
            with _translated(key):
                found = self._client.stat_object(self._bucket, key)
        except MissingObject:
            return None
        assert found.last_modified
        return ObjectInfo(found.size or 0, found.etag or "", found.last_modified.timestamp())

    def stamps(self, prefix: str) -> dict[str, str]:
        return self._list(prefix, recursive=True)

    def folders(self, prefix: str) -> list[str]:
        return [name for name in self._list(prefix, recursive=False) if name.endswith("/")]

    def delete(self, keys: Iterable[str]) -> None:
        with _translated("objects to delete"):
            # Nothing is deleted until the errors are iterated.
            if errors := list(self._client.remove_objects(self._bucket, map(DeleteObject, keys))):
                raise Outage(f"the store did not delete {errors[0].name}: {errors[0].code}")

    def _put(self, key: str, content: BinaryIO, length: int) -> None:
        with _translated(key):
            self._client.put_object(
                self._bucket, key, content, length, part_size=_PART_BYTES, num_parallel_uploads=1
            )

    def _list(self, prefix: str, *, recursive: bool) -> dict[str, str]:
        with _translated(prefix):
            listed = self._client.list_objects(self._bucket, prefix, recursive)
            return dict(sorted((found.object_name or "", found.etag or "") for found in listed))

    @cached_property
    def _http(self) -> urllib3.PoolManager:
        return urllib3.PoolManager(
            maxsize=8,
            timeout=urllib3.Timeout(connect=5, read=30),
            retries=urllib3.Retry(total=2, backoff_factor=0.2, status_forcelist=(500, 502, 503, 504)),
            ca_certs=self._settings.ca_file and str(self._settings.ca_file),
        )

    @cached_property
    def _client(self) -> Minio:
        settings = self._settings
        return Minio(
            urllib3.util.parse_url(str(settings.endpoint)).netloc or "",
            settings.access_key.get_secret_value(),
            settings.secret_key.get_secret_value(),
            secure=settings.endpoint.scheme == "https",
            region=settings.region,
            http_client=self._http,
        )


@contextmanager
def _translated(key: str) -> Iterator[None]:
    """The libraries' errors are not chained: they cannot be pickled, and may quote a signed address."""
    try:
        yield
    except S3Error as error:
        if error.code == "NoSuchKey":
            raise MissingObject(key) from None
        passing = error.code in _OUTAGE_CODES or error.response.status >= 500 or error.response.status == 429
        raise (Outage if passing else CastlistError)(f"the store answered {error.code} for {key}") from None
    except (MinioException, urllib3.exceptions.HTTPError) as error:
        cause = error.reason if isinstance(error, urllib3.exceptions.MaxRetryError) else error
        raise Outage(f"the store does not answer ({type(cause).__name__})") from None


class _RangedReader(io.RawIOBase):
    """Reads ahead, and further the longer that reading goes straight on."""

    def __init__(self, store: S3Store, key: str, info: ObjectInfo) -> None:
        self._store, self._key, self._info = store, key, info
        self._position = self._start = 0
        self._block = b""

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max((0, self._position, self._info.size)[whence] + offset, 0)
        return self._position

    def readinto(self, buffer: Any) -> int:
        wanted = max(min(len(buffer), self._info.size - self._position), 0)
        at = self._position - self._start
        if wanted and not 0 <= at <= len(self._block) - wanted:
            ahead = min(2 * len(self._block), _LARGEST_READ) if 0 <= at <= len(self._block) else 0
            length = max(wanted, ahead, _FIRST_READ)
            self._block = self._store.get_range(self._key, self._position, length, self._info.stamp)
            self._start, at = self._position, 0
        buffer[:wanted] = self._block[at : at + wanted]
        self._position += wanted
        return wanted
