"""The episodes of a batch."""

import os
import re
from dataclasses import dataclass, field
from pathlib import PurePath

from castlist.app.batch.file_names import Number
from castlist.app.request import Request, stamp_of
from castlist_core.keys import digest, slug

LIBRARY_FOLDER = "library"

_PLAIN_NAME = re.compile(r"\w(?:[\w .,'()\[\]&+!-]*[\w)\]!])?")
_TAKEN_NAME = re.compile(rf"{LIBRARY_FOLDER}|store|.*\.(?:csv|json|html)", re.IGNORECASE)
_MAX_NAME_BYTES = 255
_UNNUMBERED = Number(None, ())


@dataclass(frozen=True)
class Item:
    request: Request
    """Once the batch is planned it has an `episode`, unless there is a `cause`."""
    number: Number = _UNNUMBERED
    cause: str | None = None
    """Why it cannot be named. It names the file."""
    notes: tuple[str, ...] = ()
    row: str | None = None
    """Where a manifest states it."""

    @property
    def folder(self) -> PurePath:
        """Of its results, within the batch's."""
        return PurePath(*map(_folder_name, filter(None, (self.request.series, self.request.episode))))

    def signature(self, *circumstances: object) -> str:
        """Changes with the request and with any of its files, which are not read."""
        stamps = [(path.resolve(), stamp_of(path)) for path in self.request.files.values()]
        draft = self.request.draft().model_dump(mode="json", exclude={"submission"}, exclude_defaults=True)
        return digest(ascii((draft, list(self.request.files), stamps, circumstances)).encode())


@dataclass
class Plan:
    items: list[Item] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Of what belongs to no episode."""


def _folder_name(name: str) -> str:
    is_plain = _PLAIN_NAME.fullmatch(name) and not _TAKEN_NAME.fullmatch(name)
    return os.fsdecode(name.encode()) if is_plain and len(name.encode()) <= _MAX_NAME_BYTES else slug(name)
