"""A batch's episodes, each with its id and its output folder, or the cause of its refusal."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from castlist.app.batch import manifest
from castlist.app.batch.items import Item, Plan
from castlist.app.batch.pairing import list_folder
from castlist.app.request import Request
from castlist_core.errors import RefusedInput

MAX_EPISODES = 5000
"""The status file is written whole at every change."""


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
    found = list_folder(source, given, left_out) if source.is_dir() else manifest.list_manifest(source, given)
    if len(found.items) > MAX_EPISODES:
        raise RefusedInput(str(source), f"it has more than the {MAX_EPISODES:,} episodes allowed in a batch")
    return Plan(_distinct([_identified(item) for item in found.items]), found.notes)


def _identified(item: Item) -> Item:
    """An id depends on no other file of the batch. Without a series, `S01E02` would meet another show's."""
    request, cause = item.request, item.cause
    if request.series and not request.episode:
        request = replace(request, episode=item.number.code)
    try:
        if not cause:
            draft = request.draft(f"{item.row}: " if item.row else "--")
            request = replace(request, episode=draft.episode)
    except RefusedInput as refusal:
        cause = str(refusal)
    except OSError as error:
        cause = f"{error.filename or request.video}: it cannot be read ({error.strerror})"
    return replace(item, request=request, cause=cause)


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
