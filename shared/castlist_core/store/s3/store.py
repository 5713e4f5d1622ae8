"""The store's keys, under a prefix of one bucket. Those of the form `s3://…` are masters, and only read."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http import HTTPStatus
from typing import Any, BinaryIO, cast

from minio import Minio
from minio.deleteobjects import DeleteObject
from minio.error import S3Error

from castlist_core.errors import CastlistError, Denied, MissingObject, Outage, RefusedInput
from castlist_core.keys import ATTEMPTS, SOURCE, is_plain
from castlist_core.store import ObjectInfo, Store
from castlist_core.store.s3.connection import Connection, MissingBucket, Permission
from castlist_core.store.s3.reader import RangedReader
from castlist_core.store.s3.settings import Location, S3Settings

_PART_BYTES = 50 << 20  # S3 allows 10,000 parts, so this bounds an upload at 524 GB
_MAX_KEY_BYTES = 1024  # S3's limit


class S3Store(Store):
    """A permission or a bucket that is missing raises Denied, which a worker waits out."""

    def __init__(self, settings: S3Settings) -> None:
        self._settings = settings
        self._connection = Connection(settings)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_connection"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A child process makes connections, and gets credentials, of its own."""
        vars(self).update(state, _connection=Connection(state["_settings"]))

    def prepare(self) -> None:
        """Create the bucket if it does not exist yet. One that does takes no rights beyond the prefix."""
        try:
            self.folders(ATTEMPTS)
        except MissingBucket as missing:
            try:
                self._create_bucket()
            except Denied as denied:
                raise Denied(f"{missing}, and {denied}") from None

    def check_input(self, key: str) -> None:
        if key.startswith(SOURCE) and (cause := self._why_no_source(key)):
            raise RefusedInput(key, cause)
        try:
            with suppress(MissingObject), self.open(key) as file:
                file.read(1)
        except Denied as denied:  # to wait for one file would hold up everybody else's
            raise RefusedInput(key, str(denied)) from None
        except (Outage, RefusedInput):
            raise
        except CastlistError as error:  # such as a key that the server does not take
            raise RefusedInput(key, str(error)) from None

    def put(self, key: str, content: bytes) -> None:
        self._put(key, io.BytesIO(content), len(content))

    def put_stream(self, key: str, content: BinaryIO) -> None:
        self._put(key, content, -1)

    def create(self, key: str, content: bytes) -> bool:
        # `put_object` has no conditional form, and would send the header as metadata.
        status = self._connection.request(
            Permission.PUT, "PUT", self._own(key), body=content, headers={"If-None-Match": "*"}
        )
        if status not in (HTTPStatus.OK, HTTPStatus.PRECONDITION_FAILED):
            # That includes S3's 409 for a race that is not decided yet, which is to be tried again.
            raise Outage(f"the store answered {status} to the creation of {key}")
        return status == HTTPStatus.OK

    def get(self, key: str) -> bytes:
        return self.get_range(key)

    def get_range(self, key: str, offset: int = 0, length: int = 0, stamp: str | None = None) -> bytes:
        """With a stamp, it fails if the object has been replaced."""
        headers: dict[str, Any] = {"If-Match": f'"{stamp}"'} if stamp else {}
        with self._reading(key) as (client, place):
            response = client.get_object(place.bucket, place.key, offset, length, headers)
            try:
                return response.read()
            finally:
                response.close()
                response.release_conn()

    def open(self, key: str) -> BinaryIO:
        if not (info := self.info(key)):
            raise MissingObject(key)
        return cast(BinaryIO, RangedReader(info.size, partial(self.get_range, key, stamp=info.stamp)))

    def info(self, key: str) -> ObjectInfo | None:
        try:
            with self._reading(key) as (client, place):
                found = client.stat_object(place.bucket, place.key)
        except MissingObject:
            return None
        assert found.last_modified
        return ObjectInfo(found.size or 0, found.etag or "", found.last_modified.timestamp())

    def stamps(self, prefix: str) -> dict[str, str]:
        return self._list(prefix, recursive=True)

    def folders(self, prefix: str) -> list[str]:
        return [name for name in self._list(prefix, recursive=False) if name.endswith("/")]

    def delete(self, keys: Iterable[str]) -> None:
        area, doomed = self._settings.area, [DeleteObject(self._own(key).key) for key in keys]
        with self._connection.to(Permission.DELETE, area) as client:
            errors = list(client.remove_objects(area.bucket, doomed))  # nothing goes until they are iterated
        for error in errors:
            place = Location(area.bucket, error.name or "")
            if error.code == "AccessDenied":
                raise Permission.DELETE.denied(place)
            raise Outage(f"the store did not delete {place}: {error.code}")

    def _create_bucket(self) -> None:
        bucket = Location(self._settings.bucket)
        with self._connection.to(Permission.CREATE_BUCKET, bucket) as client:
            try:
                client.make_bucket(bucket.bucket)
            except S3Error as error:
                if error.code not in ("BucketAlreadyOwnedByYou", "OperationAborted"):  # by another service
                    raise

    @contextmanager
    def _reading(self, key: str) -> Iterator[tuple[Minio, Location]]:
        """Where listing is allowed only under a prefix, older Ceph answers 403 for a key that is missing."""
        place = self._readable(key)
        try:
            with self._connection.to(Permission.GET, place) as client:
                yield client, place
        except Denied:
            with suppress(Denied):
                if place in self._settings.area and key not in self._list(key, recursive=False):
                    raise MissingObject(key) from None
            raise

    def _put(self, key: str, content: BinaryIO, length: int) -> None:
        place = self._own(key)
        with self._connection.to(Permission.PUT, place) as client:
            client.put_object(
                place.bucket, place.key, content, length, part_size=_PART_BYTES, num_parallel_uploads=1
            )

    def _list(self, prefix: str, *, recursive: bool) -> dict[str, str]:
        place = self._own(prefix)
        with self._connection.to(Permission.LIST, place) as client:
            listed = client.list_objects(place.bucket, place.key, recursive)
            stamps = sorted((found.object_name or "", found.etag or "") for found in listed)
        return {name.removeprefix(self._settings.prefix): stamp for name, stamp in stamps}

    def _own(self, key: str) -> Location:
        """Every write and deletion passes here, so none can touch a master, whatever the policy allows."""
        if key.startswith(SOURCE):
            raise CastlistError(f"{key}: a source is only ever read")
        place = self._settings.area / key
        if len(place.key.encode()) > _MAX_KEY_BYTES:
            raise RefusedInput(key, f"a key has up to {_MAX_KEY_BYTES} bytes, with the store's prefix")
        return place

    def _readable(self, key: str) -> Location:
        """A master that has been taken off the list is as good as gone."""
        if not key.startswith(SOURCE):
            return self._own(key)
        if self._why_no_source(key):
            raise MissingObject(key)
        return Location.parse(key)

    def _why_no_source(self, key: str) -> str | None:
        place = Location.parse(key)
        if not is_plain(place.key) or not place.key.isprintable():
            return "a source is `s3://BUCKET/KEY`, with no empty, `.` or `..` part, and no backslash"
        if place in self._settings.area:
            return "it lies in castlist's own area, where a submission can name only keys under `inputs/`"
        if not any(place in source for source in self._settings.sources):
            return "it is in none of the sources that CASTLIST_S3_SOURCES allows"
        return None
