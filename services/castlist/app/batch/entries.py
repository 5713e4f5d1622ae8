"""The episodes of a batch as they were found, before they have ids."""

from dataclasses import dataclass, field

from castlist.app.batch.file_names import Number
from castlist.app.request import Request


@dataclass(frozen=True)
class Entry:
    request: Request
    number: Number
    cause: str | None = None
    """Why it cannot be named. It names the file."""
    notes: tuple[str, ...] = ()
    row: str | None = None
    """Where a manifest states it."""


@dataclass
class Listing:
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Of what belongs to no episode."""
