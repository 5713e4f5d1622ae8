"""Naming stored episodes anew, with no decoding: after a correction, or with today's memory."""

import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from castlist.app.local.workspace import Workspace
from castlist.episodes.corrections.entry import correct
from castlist.episodes.corrections.request import Edit
from castlist.episodes.guard import guarded
from castlist.episodes.log import episodes_of, newest_named, newest_run
from castlist.episodes.memory import Shares
from castlist.episodes.revisions import revise
from castlist.namer.episode import name_run
from castlist.namer.stage import name_episode
from castlist_core.bus import Message
from castlist_core.errors import Conflict, RefusedInput
from castlist_core.events import EpisodeRevised
from castlist_core.keys import EpisodeKeys, RunKeys
from castlist_core.records.runs import Run
from castlist_core.results.result import Result, result_of
from castlist_core.store import Store
from castlist_core.store.folder import FolderStore

Announce = Callable[[EpisodeRevised], None]


def name_here(store: Store, event: EpisodeRevised) -> None:
    """Stand in for the bus and the namer's worker. Nobody subscribes to a folder's names."""
    for _ in guarded(name_episode)(event, store):
        pass
    for workspace in Workspace.all_in(store, event.run):
        workspace.refresh()


def correct_locally(workspace: Workspace, edit: Edit) -> Result:
    name_here(workspace.store, EpisodeRevised(run=correct(edit, workspace.store)))
    return workspace.refresh()


@contextmanager
def library_or_deployment(library: Path | None) -> Iterator[tuple[Store, Announce]]:
    """A store, and the way to have one of its revisions named."""
    if library:
        if not library.is_dir():
            raise RefusedInput(str(library), "there is no such folder")
        yield FolderStore(library), partial(name_here, FolderStore(library))
        return
    if "CASTLIST_S3_ENDPOINT" not in os.environ:
        raise RefusedInput("--library", "give it, or set the CASTLIST_S3_* and CASTLIST_KAFKA_* variables")
    from castlist.app.cluster.deployment import deployment

    with deployment() as (bus, store):
        yield store, lambda event: bus.publish([Message.of(event)])


def rename_series(store: Store, series: str, announce: Announce) -> Iterator[tuple[Run, str]]:
    """Revise each episode that today's memory names otherwise, and say what became of every one."""
    episodes = episodes_of(store, series)
    runs = [run for keys in episodes if (run := newest_named(store, keys))]
    if not runs:
        raise RefusedInput(
            "--series",
            f"no episode of {series!r} has a result here; a batch keeps its library in OUT/library",
        )
    remembered = Shares.read(store, series).standing
    for run in runs:
        if run.episode not in remembered:
            name_run(run, store)  # so that the episodes before it learn from it too
    for run in runs:
        yield run, _rename(run, store, announce)


def _rename(run: Run, store: Store, announce: Announce) -> str:
    newest = newest_run(store, EpisodeKeys.of(run))
    if newest and newest.base and not store.has(RunKeys.of(newest).published):
        announce(EpisodeRevised(run=newest))  # an interrupted command left it
        return f"revision {newest.revision}"
    today = name_run(run, store)
    if not today or _essence(today) == _essence(result_of(store, run)):
        return "unchanged"
    try:
        revised = revise(store, run, uuid.uuid4().hex)
    except Conflict:
        return "being analysed"
    announce(EpisodeRevised(run=revised))
    return f"revision {revised.revision}"


def _essence(result: Result) -> object:
    """Who is who. Confidences drift with every episode that is learned, and that alone is no news."""
    return result.character_ids, [(track.id, track.name) for track in result.tracks]
