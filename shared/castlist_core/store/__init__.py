"""The object store, which is castlist's only state."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import BinaryIO

from castlist_core.errors import MissingObject, RefusedInput
from castlist_core.keys import SOURCE
from castlist_core.records.base import R, Record, pack, unpack


@dataclass(frozen=True)
class ObjectInfo:
    size: int
    stamp: str
    """Changes whenever the object is replaced by other content."""
    modified: float
    """Seconds since the epoch."""


class Store(ABC):
    """Objects under slash-separated keys. A write is whole or absent, and seen by every later read.

    Any method may block, and may raise Outage. Those that need an object raise MissingObject.
    A store is picklable, so that a worker can hand it to its child.
    """

    @abstractmethod
    def put(self, key: str, content: bytes) -> None: ...

    @abstractmethod
    def put_stream(self, key: str, content: BinaryIO) -> None:
        """Store what `content.read` gives, in bounded memory. If that raises, nothing is stored."""

    @abstractmethod
    def create(self, key: str, content: bytes) -> bool:
        """Write only if the key is free. Of several racers, exactly one is told True."""

    @abstractmethod
    def get(self, key: str) -> bytes: ...

    @abstractmethod
    def open(self, key: str) -> BinaryIO:
        """A seekable reader, for objects too large to hold."""

    @abstractmethod
    def info(self, key: str) -> ObjectInfo | None: ...

    @abstractmethod
    def stamps(self, prefix: str) -> dict[str, str]:
        """Every key under a prefix that ends with a slash, sorted, with its ObjectInfo's stamp."""

    @abstractmethod
    def folders(self, prefix: str) -> list[str]:
        """The prefixes one level below a prefix, each with its closing slash, sorted."""

    @abstractmethod
    def delete(self, keys: Iterable[str]) -> None:
        """Keys that hold nothing are passed over."""

    def check_input(self, key: str) -> None:
        """Raises RefusedInput, with the cause, for a producer's file that this store may not read."""
        if key.startswith(SOURCE):
            raise RefusedInput(key, "only a deployment on S3 reads from source buckets")

    def keys(self, prefix: str) -> list[str]:
        return list(self.stamps(prefix))

    def has(self, key: str) -> bool:
        return self.info(key) is not None

    def write(self, key: str, record: Record) -> None:
        self.put(key, pack(record))

    def read(self, key: str, kind: type[R]) -> R:
        return unpack(self.get(key), kind)

    def find(self, key: str, kind: type[R]) -> R | None:
        try:
            return self.read(key, kind)
        except MissingObject:
            return None
