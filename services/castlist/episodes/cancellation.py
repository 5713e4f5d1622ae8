"""Cancelling runs. It only leaves a marker, which the workers find."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Self

from pydantic import model_validator

from castlist.episodes.log import (
    decide,
    decision_on,
    episodes_called,
    is_being_analysed,
    newest_named,
    newest_run,
    unnamed_before,
)
from castlist_core.keys import EpisodeKeys
from castlist_core.records.base import Asked, Documented
from castlist_core.records.runs import Decision, Id
from castlist_core.store import Store

_AT_ONCE = 8  # episodes: as many as the S3 store has connections


class Cancellation(Asked):
    """Asks for an episode's unfinished run to be stopped, or all of a series'. It is safe to repeat."""

    series: Id | None = None
    episode: Id | None = None
    all: bool = False
    """Every episode of the series. Stated, so that an `episode` left out by mistake cancels nothing."""

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if self.all == bool(self.episode) or not (self.episode or self.series):
            raise ValueError("give an `episode`, or else a `series` and `all`")
        return self


class CancellationReport(Documented):
    cancelled: Sequence[str]
    """The episodes whose newest run is cancelled, now or from before. The others' came too late."""


def cancel(asked: Cancellation, store: Store) -> CancellationReport:
    """Raises RefusedInput if there is no such episode or series."""
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        cancelled = pool.map(partial(_cancel, store), episodes_called(store, asked.series, asked.episode))
        return CancellationReport(cancelled=sorted(filter(None, cancelled)))


def _cancel(store: Store, keys: EpisodeKeys) -> str | None:
    """The episode's id, if its newest run is cancelled."""
    if not (run := newest_run(store, keys)):
        return None
    if is_being_analysed(store, run, newest_named(store, keys)):
        decide(store, run, Decision.CANCELLED)
    if decision_on(store, run) is not Decision.CANCELLED:
        return None
    for earlier in unnamed_before(store, run):  # with the same video, these were left to work for it
        decide(store, earlier, Decision.SUPERSEDED)
    return run.episode
