"""A batch's episodes, each with its id and its output folder, or the cause of its refusal."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from castlist.app.batch import manifest
from castlist.app.batch.entries import Entry
from castlist.app.batch.pairing import list_folder
from castlist.app.request import Request, stamp_of
from castlist_core.errors import RefusedInput
from castlist_core.keys import digest, slug

MAX_EPISODES = 5000
"""The status file is written whole at every change."""
LIBRARY_FOLDER = "library"

_PLAIN_NAME = re.compile(r"\w(?:[\w .,'()\[\]&+!-]*[\w)\]!])?")
_TAKEN_NAME = re.compile(rf"{LIBRARY_FOLDER}|store|.*\.(?:csv|json|html)", re.IGNORECASE)
_MAX_NAME_BYTES = 255


@dataclass(frozen=True)
class Item:
    request: Request
    """It has an `episode`, unless there is a `cause`."""
    cause: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def folder(self) -> PurePath:
        """Of its results, within the batch's."""
        return PurePath(*map(_folder_name, filter(None, (self.request.series, self.request.episode))))

    def signature(self, *circumstances: object) -> str:
        """Changes with the request and with any of its files, which are not read."""
        stamps = [(path.resolve(), stamp_of(path)) for path in self.request.files.values()]
        draft = self.request.draft().model_dump(mode="json", exclude={"submission"}, exclude_defaults=True)
        return digest(ascii((draft, list(self.request.files), stamps, circumstances)).encode())


@dataclass(frozen=True)
class Plan:
    items: list[Item]
    notes: list[str]
    """Of what belongs to no episode."""


def is_batch(request: Request) -> bool:
    source = request.video
    return isinstance(source, Path) and (source.is_dir() or source.suffix.lower() in manifest.SUFFIXES)


def plan_batch(given: Request, left_out: Collection[Path] = ()) -> Plan:
    """`given.video` is the folder or the manifest, and the rest stands for whatever an episode lacks."""
    source = Path(str(given.video))
    for option in ("subtitles", "script", "episode"):
        if getattr(given, option):
            raise RefusedInput(
                f"--{option}", f"it is for one video, and {source} is a batch, not a file of one"
            )
    listing = (
        list_folder(source, given, left_out) if source.is_dir() else manifest.list_manifest(source, given)
    )
    if len(listing.entries) > MAX_EPISODES:
        raise RefusedInput(str(source), f"it has more than the {MAX_EPISODES:,} episodes allowed in a batch")
    return Plan(_distinct([_identified(entry) for entry in listing.entries]), listing.notes)


def _identified(entry: Entry) -> Item:
    """An id depends on no other file of the batch. Without a series, `S01E02` would meet another show's."""
    request, cause = entry.request, entry.cause
    if request.series and not request.episode:
        request = replace(request, episode=entry.number.code)
    try:
        if not cause:
            draft = request.draft(f"{entry.row}: " if entry.row else "--")
            request = replace(request, episode=draft.episode)
    except RefusedInput as refusal:
        cause = str(refusal)
    except OSError as error:
        cause = f"{error.filename or request.video}: it cannot be read ({error.strerror})"
    return Item(request, cause, entry.notes)


def _distinct(items: list[Item]) -> list[Item]:
    """Refuse all that share a folder, also on a disk that ignores case."""
    sharing: dict[str, list[int]] = defaultdict(list)
    for at, item in enumerate(items):
        if item.request.episode:
            sharing[unicodedata.normalize("NFC", str(item.folder)).casefold()].append(at)
    for places in (places for places in sharing.values() if len(places) > 1):
        for at in places:
            own, other = items[at].request, items[places[at == places[0]]].request
            cause = (
                f"{own.video}: it and {other.video} would both be episode {own.episode!r}; "
                "keep one, or give each its own id in a manifest"
            )
            items[at] = replace(items[at], cause=items[at].cause or cause)
    return items


def _folder_name(name: str) -> str:
    is_plain = _PLAIN_NAME.fullmatch(name) and not _TAKEN_NAME.fullmatch(name)
    return os.fsdecode(name.encode()) if is_plain and len(name.encode()) <= _MAX_NAME_BYTES else slug(name)
