"""Trying each thing that castlist asks of S3, on one object of its own that is gone afterwards."""

import io
import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress

from castlist_core.errors import CastlistError, Denied, MissingObject, Outage
from castlist_core.findings import Finding, Severity
from castlist_core.store.s3.connection import Connection, MissingBucket, Permission
from castlist_core.store.s3.settings import Location, S3Settings
from castlist_core.store.s3.store import S3Store

_FOLDER = "doctor/"
_SMALLEST_PART = 5 << 20  # bytes, by S3's rule


def check_store(settings: S3Settings) -> Iterator[Finding]:
    """Raises Outage if the server cannot be asked at all."""
    trial = _Trial(settings)
    try:
        yield from trial.own_area()
    except MissingBucket:
        detail = "does not exist. A service creates it only if s3:CreateBucket is allowed"
        yield Finding(Severity.FAULT, f"bucket {settings.bucket}", detail)
    for source in settings.sources:
        yield trial.source(source)


class _Trial:
    def __init__(self, settings: S3Settings) -> None:
        self._store, self._connection = S3Store(settings), Connection(settings)
        self._area = settings.area
        self._key = _FOLDER + secrets.token_hex(8)
        self._place = self._area / self._key

    def own_area(self) -> Iterator[Finding]:
        """Nothing is written until it is known that it can be taken back."""
        yield self._tried("list", Permission.LIST, lambda: self._store.keys(_FOLDER))
        yield (deleting := self._tried("delete", Permission.DELETE, lambda: self._store.delete([self._key])))
        yield (aborting := self._tried("abort an upload", Permission.ABORT, self._abort))
        if deleting.severity is not Severity.OK:
            yield Finding(
                Severity.WARNING, str(self._area), "writing not tried, since it could not be undone"
            )
            return
        try:
            yield (writing := self._tried("write", Permission.PUT, lambda: self._store.put(self._key, b"")))
            yield self._tried("read", Permission.GET, self._read)
            if writing.severity is Severity.OK:
                yield self._tried("conditional PUT", Permission.PUT, self._create_twice)
                if aborting.severity is Severity.OK:
                    yield self._tried("multipart upload", Permission.PUT, self._upload_in_parts)
                yield from self._versioning()
        finally:
            self._store.delete([self._key])

    def source(self, source: Location) -> Finding:
        """Reads one byte of a master if it may list them, and else asks for one that is not there."""
        subject, master = f"source {source}", None
        try:
            with suppress(Denied), self._connection.to(Permission.LIST, source) as client:
                listed = client.list_objects(source.bucket, source.key, recursive=True)
                master = next((found.object_name for found in listed if found.size), None)
            with suppress(MissingObject):
                place = Location(source.bucket, master) if master else source / self._key
                with self._connection.to(Permission.GET, place) as client:
                    client.stat_object(place.bucket, place.key)
            if not master:  # a HEAD's answer does not tell a missing bucket from a missing key
                with suppress(MissingObject), self._connection.to(Permission.GET, place) as client:
                    client.get_object(place.bucket, place.key).close()
        except MissingBucket as missing:
            return Finding(Severity.FAULT, subject, str(missing))
        except Denied:
            return Finding(Severity.FAULT, subject, f"read: the store denies {Permission.GET}")
        except CastlistError as error:
            return Finding(Severity.FAULT, subject, str(error))
        return Finding(Severity.OK, subject, "read")

    def _tried(self, what: str, action: Permission, attempt: Callable[[], object]) -> Finding:
        try:
            attempt()
        except MissingBucket:
            raise
        except Denied:
            return Finding(Severity.FAULT, str(self._area), f"{what}: the store denies {action}")
        except CastlistError as error:
            if isinstance(error, Outage) and action is Permission.LIST:  # the first request
                raise
            return Finding(Severity.FAULT, str(self._area), f"{what}: {error}")
        return Finding(Severity.OK, str(self._area), what)

    def _read(self) -> None:
        """What was written, if writing is allowed."""
        with suppress(MissingObject):
            self._store.get(self._key)

    def _abort(self) -> None:
        self._connection.request(Permission.ABORT, "DELETE", self._place, query={"uploadId": "none"})

    def _create_twice(self) -> None:
        self._store.delete([self._key])
        if [self._store.create(self._key, b""), self._store.create(self._key, b"")] != [True, False]:
            raise CastlistError("the server does not honour `If-None-Match: *`, so revisions could be lost")

    def _upload_in_parts(self) -> None:
        content = io.BytesIO(bytes(_SMALLEST_PART + 1))
        with self._connection.to(Permission.PUT, self._place) as client:
            client.put_object(self._place.bucket, self._place.key, content, -1, part_size=_SMALLEST_PART)

    def _versioning(self) -> Iterator[Finding]:
        with self._connection.to(Permission.PUT, self._place) as client:
            version = client.put_object(self._place.bucket, self._place.key, io.BytesIO(), 0).version_id
        if version not in (None, "null"):
            detail = "it keeps old versions, so what castlist deletes or erases stays until a rule expires it"
            yield Finding(Severity.WARNING, f"bucket {self._place.bucket}", detail)
