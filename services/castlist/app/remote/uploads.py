"""Storing a user's file under the hash of its content."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from castlist.app.files import check_readable, name_of
from castlist.app.remote.client import GatewayClient
from castlist.app.request import stamp_of
from castlist.protocol.queries import API_PREFIX
from castlist_core.errors import NotFound, RefusedInput
from castlist_core.events import Upload
from castlist_core.keys import COPIES, digest
from castlist_core.records.base import Stored
from castlist_core.store import Store

_CHUNK_BYTES = 2**20


class _Hash(Stored):
    sha256: str


def upload(client: GatewayClient, path: Path, hashes: Store | None = None) -> Upload:
    """Unless it is there already. `hashes` remembers the hash while the file keeps its size and time."""
    check_readable(path)
    size, _ = stamp = stamp_of(path)
    key = COPIES + _sha256(path, stamp, hashes)
    try:
        client.content(f"{API_PREFIX}/{key}")
    except NotFound:
        try:
            client.put(f"{API_PREFIX}/{key}", lambda: _chunks(path, stamp), size)
        except RefusedInput as refusal:
            raise RefusedInput(str(path), refusal.cause) from None
    return Upload(key=key, name=name_of(path))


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
