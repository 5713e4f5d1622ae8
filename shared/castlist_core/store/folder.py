"""A store in a folder, for runs with no server."""

import os
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from castlist_core.errors import MissingObject
from castlist_core.store import ObjectInfo, Store


@dataclass(frozen=True)
class FolderStore(Store):
    root: Path
    outside: Mapping[str, Path] = field(default_factory=dict)
    """Keys that stand for the user's own files, which are read in place and never changed."""

    def put(self, key: str, content: bytes) -> None:
        with self._draft(key, content) as draft:
            draft.replace(self.root / key)

    def create(self, key: str, content: bytes) -> bool:
        with self._draft(key, content) as draft:
            try:
                os.link(draft, self.root / key)
            except FileExistsError:
                return False
            except PermissionError:  # exFAT and some network shares have no hard links
                if self.has(key):
                    return False
                draft.replace(self.root / key)
            return True

    def get(self, key: str) -> bytes:
        with self.open(key) as file:
            return file.read()

    def open(self, key: str) -> BinaryIO:
        try:
            return self._readable(key).open("rb")
        except FileNotFoundError:
            raise MissingObject(key) from None

    def info(self, key: str) -> ObjectInfo | None:
        path = self._readable(key)
        if not path.is_file():
            return None
        status = path.stat()
        return ObjectInfo(status.st_size, f"{status.st_size}-{status.st_mtime_ns}", status.st_mtime)

    def keys(self, prefix: str) -> list[str]:
        paths = (self.root / prefix).rglob("*")
        return sorted(path.relative_to(self.root).as_posix() for path in paths if path.is_file())

    def delete(self, keys: Iterable[str]) -> None:
        for key in keys:
            (self.root / key).unlink(missing_ok=True)

    def _readable(self, key: str) -> Path:
        return self.outside.get(key, self.root / key)

    @contextmanager
    def _draft(self, key: str, content: bytes) -> Iterator[Path]:
        """The content in a file that no listing sees, ready to be moved to its key."""
        draft = self.root / "drafts" / uuid.uuid4().hex
        for folder in (draft.parent, (self.root / key).parent):
            folder.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            yield draft
        finally:
            draft.unlink(missing_ok=True)
