"""Revisions that only name an episode anew, from the work of the one whose result stands."""

from collections.abc import Callable

from castlist.episodes.log import (
    append_run,
    corrections_of,
    is_being_analysed,
    naming_anew,
    newest_named,
    newest_run,
)
from castlist_core.errors import Conflict, RefusedInput
from castlist_core.events import UrgentEvent
from castlist_core.keys import EpisodeKeys, digest
from castlist_core.records.base import pack
from castlist_core.records.corrections import Corrections
from castlist_core.records.runs import Episode, Run
from castlist_core.store import Store

Announce = Callable[[UrgentEvent], None]
"""Has the namer look at an episode, at once or in its own time."""

Amendment = Callable[[Corrections, int], Corrections | None]
"""From the corrections so far and the next revision's number to the new ones; None if it was made before."""


def revise(store: Store, episode: Episode, request: str, amend: Amendment = lambda same, _: same) -> Run:
    """Enter a revision in the log. The caller announces it with `episode.revised`, and may ask again."""
    keys = EpisodeKeys.of(episode)
    while True:
        newest, standing = newest_run(store, keys), newest_named(store, keys)
        if not newest or not standing:
            raise RefusedInput(episode.episode, "it has no result")
        if newest.base and newest.submission == request:
            return newest
        if (amended := amend(corrections_of(store, newest), newest.revision + 1)) is None:
            return newest
        if is_being_analysed(store, newest, standing):
            raise Conflict(f"revision {newest.revision} is being analysed: try again when it has ended")
        key = keys.corrections(digest(pack(amended))) if amended.corrections else None
        if key:
            store.write(key, amended)
        run = naming_anew(standing, newest, request, key)
        if append_run(store, run):
            return run
