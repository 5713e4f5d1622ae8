"""Naming a series' episodes again with today's memory. The namer answers for each in a receipt."""

import uuid
from collections.abc import Sequence
from enum import StrEnum

from pydantic import Field

from castlist.episodes.log import episodes_of, newest_named
from castlist.episodes.memory import Shares
from castlist.episodes.revisions import Announce
from castlist_core.errors import NotFound
from castlist_core.events import EpisodeReconsidered
from castlist_core.keys import EpisodeKeys
from castlist_core.records.base import Asked, Documented, Stored, pack
from castlist_core.records.runs import Id
from castlist_core.store import Store


class Renaming(Asked):
    """Asks for a revision of each episode that today's memory and corrections name otherwise."""

    series: Id
    id: Id = Field(default_factory=lambda: uuid.uuid4().hex)
    """Your own id for this request, which makes it safe to repeat."""
    unless_memory: int | None = None
    """The `memory` of an earlier answer. If the series has learned nothing since, nothing is done."""


class Change(StrEnum):
    PENDING = "pending"
    UNCHANGED = "unchanged"
    REVISED = "revised"
    BEING_ANALYSED = "being-analysed"


class Renamed(Stored):
    episode: str
    state: Change
    revision: int


class RenamingReport(Documented):
    id: str
    memory: int
    """The number of the newest share in the series' memory."""
    episodes: Sequence[Renamed]

    @property
    def is_pending(self) -> bool:
        return any(own.state is Change.PENDING for own in self.episodes)


def rename(asked: Renaming, store: Store, announce: Announce) -> RenamingReport:
    if asked.unless_memory == Shares.read(store, asked.series).position:
        return RenamingReport(id=asked.id, memory=asked.unless_memory, episodes=())
    runs = [run for keys in episodes_of(store, asked.series) if (run := newest_named(store, keys))]
    if not runs:
        where = "has a result here; a batch keeps its library in OUT/library"
        raise NotFound("series", f"no episode of {asked.series!r} {where}")
    for run in runs:
        pending = Renamed(episode=run.episode, state=Change.PENDING, revision=run.revision)
        store.create(EpisodeKeys.of(run).renaming(asked.id), pack(pending))
        announce(EpisodeReconsidered(run=run, request=asked.id))
    return renaming_report(store, asked.series, asked.id)


def renaming_report(store: Store, series: str, request: str) -> RenamingReport:
    receipts = (store.find(keys.renaming(request), Renamed) for keys in episodes_of(store, series))
    episodes = list(filter(None, receipts))
    return RenamingReport(id=request, memory=Shares.read(store, series).position, episodes=episodes)
