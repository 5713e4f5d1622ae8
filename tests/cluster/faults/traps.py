"""Stopping a service at an exact point, so that a test can do its harm there and not by luck of timing.

A trap is a file. The first process to reach its point renames it, and stands still until it is deleted.
"""

import json
import os
import re
import time
import uuid
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


class Point(StrEnum):
    """Each has a subject, in which a trap's pattern is looked for: a key in the store, or an event's key."""

    READING = "reading"
    """Before an object or a part of one is fetched. The subject is `KEY@OFFSET`."""
    STORING = "storing"
    STORED = "stored"
    PUBLISHING = "publishing"
    PUBLISHED = "published"
    """Kafka has the first half of a batch, or all of a batch of one."""
    COMMITTING = "committing"
    """Before the commit of an event that led to others. The subject is the last of those."""


@dataclass(frozen=True)
class Trap:
    path: Path

    @property
    def caught(self) -> int | None:
        """The id of the process that stands in it."""
        sprung = next(self.path.parent.glob(f"{self.path.stem}.[0-9]*"), None)
        return int(sprung.suffix[1:]) if sprung else None

    def release(self) -> None:
        self.path.unlink(missing_ok=True)
        for sprung in self.path.parent.glob(f"{self.path.stem}.*"):
            sprung.unlink()


@dataclass(frozen=True)
class Traps:
    folder: Path

    def set(self, service: str, point: Point, pattern: str) -> Trap:
        draft = self.folder / f"{uuid.uuid4().hex}.draft"
        draft.write_text(json.dumps(pattern))
        return Trap(draft.rename(self.folder / f"{draft.stem}.{service}-{point}"))

    def release_all(self) -> None:
        while files := list(self.folder.iterdir()):
            for file in files:
                file.unlink(missing_ok=True)

    def reach(self, service: str, point: Point, subject: str) -> None:
        """Called by a service. It returns at once unless a trap waits here."""
        for trap in self.folder.glob(f"*.{service}-{point}"):
            try:
                if not re.search(json.loads(trap.read_text()), subject):
                    continue
                sprung = trap.rename(trap.with_suffix(f".{os.getpid()}"))
            except FileNotFoundError:  # another replica was first
                continue
            while sprung.exists():
                time.sleep(0.02)
            return
