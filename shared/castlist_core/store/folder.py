"""A store in a folder, for runs with no server."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock

from castlist_core.errors import MissingObject
from castlist_core.files import draft_in
from castlist_core.store import ObjectInfo, Store

DRAFTS = "drafts/"
"""Where a process that is killed leaves what it was writing."""


@dataclass(frozen=True)
class FolderStore(Store):
    root: Path
    outside: Mapping[str, Path] = field(default_factory=dict)
    """Keys that stand for the user's own files, which are read in place and never changed."""

    def put(self, key: str, content: bytes) -> None:
        self.put_stream(key, BytesIO(content))

    def put_stream(self, key: str, content: BinaryIO) -> None:
        with self._draft(key, content) as draft:
            draft.replace(self.root / key)

    def create(self, key: str, content: bytes) -> bool:
        with self._draft(key, BytesIO(content)) as draft:
            try:
                os.link(draft, self.root / key)
            except FileExistsError:
                return False
            except OSError:  # exFAT and some network shares have no hard links
                with FileLock(self.root / "create.lock"):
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
        return ObjectInfo(status.st_size, _stamp(status), status.st_mtime)

    def stamps(self, prefix: str) -> dict[str, str]:
        stamps: dict[str, str] = {}
        # Another process may delete what is being listed.
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(self.root / prefix) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    key = prefix + entry.name
                    stamps |= self.stamps(f"{key}/") if entry.is_dir() else {key: _stamp(entry.stat())}
        return dict(sorted(stamps.items()))

    def folders(self, prefix: str) -> list[str]:
        below = (key.removeprefix(prefix) for key in self.keys(prefix))
        return sorted({f"{prefix}{rest.partition('/')[0]}/" for rest in below if "/" in rest})

    def delete(self, keys: Iterable[str]) -> None:
        for key in keys:
            (self.root / key).unlink(missing_ok=True)

    def _readable(self, key: str) -> Path:
        return self.outside.get(key, self.root / key)

    @contextmanager
    def _draft(self, key: str, content: BinaryIO) -> Iterator[Path]:
        """The content in a file that no listing sees, ready to be moved to its key."""
        (self.root / key).parent.mkdir(parents=True, exist_ok=True)
        with draft_in(self.root / DRAFTS) as draft:
            with draft.open("wb") as file:
                shutil.copyfileobj(content, file)
            yield draft


def _stamp(status: os.stat_result) -> str:
    return f"{status.st_size}-{status.st_mtime_ns}"
