"""Bringing the `names` topic into line with an episode's stored result."""

from collections.abc import Iterator

from castlist.episodes.log import newest_named
from castlist_core.events import Event, RunEvent
from castlist_core.keys import EpisodeKeys, RunKeys
from castlist_core.records.base import Stored
from castlist_core.records.erasures import ErasedEpisode
from castlist_core.records.runs import Run
from castlist_core.results.names import EpisodeNamed, Tombstone, appearances, heading
from castlist_core.results.result import result_of
from castlist_core.store import Store


class Announced(Stored):
    keys: tuple[str, ...]


def publish_names(store: Store, episode: EpisodeKeys, *, repairing: bool = False) -> Iterator[list[Event]]:
    """Publish the result that stands, and again if a newer one stands by the time the bus has it.

    That is what mends the topic after a namer that was frozen wakes and publishes an old revision.
    With `repairing`, any earlier revision's keys may be on the topic, even those that were withdrawn.
    """
    published = None
    while not store.has(episode.erased) and (run := newest_named(store, episode)) != published and run:
        yield _revision(store, run, repairing=repairing or store.has(RunKeys.of(run).published))
        store.put(RunKeys.of(run).published, b"")
        published, repairing = run, True
    erased = store.find(episode.erased, ErasedEpisode)
    if erased and erased.closing and not erased.closing.inputs.portrait_of:
        yield _withdrawal(store, erased.closing)


def _withdrawal(store: Store, closing: Run) -> list[Event]:
    shared = closing.model_dump(include={"series", "episode", "revision"}) | {"meta": closing.inputs.meta}
    gone = sorted(set(_earlier_keys(store, closing, repairing=True)))
    return [
        *(Tombstone(gone=key, **shared) for key in gone),
        EpisodeNamed(status="complete", missing=(), live=(), result="", erased=True, **shared),
    ]


def _revision(store: Store, run: Run, *, repairing: bool) -> list[Event]:
    if run.inputs.portrait_of:
        return []
    keys = RunKeys.of(run)
    result = result_of(store, run)
    events = appearances(result)
    live = tuple(event.key for event in events)
    store.write(keys.announced, Announced(keys=live))
    gone = set(_earlier_keys(store, run, repairing=repairing)) - set(live)
    shared = heading(result)
    return [
        *events,
        *(Tombstone(gone=key, **shared) for key in sorted(gone)),
        EpisodeNamed(status=result.status, missing=result.missing, live=live, result=keys.result, **shared),
    ]


def _earlier_keys(store: Store, run: Run, *, repairing: bool) -> Iterator[str]:
    """Those that may be on the topic. A revision that was published whole withdrew all before it."""
    for number in range(run.revision - 1, 0, -1):
        keys = EpisodeKeys.of(run).run(number)
        if announced := store.find(keys.announced, Announced):
            yield from announced.keys
            if not repairing and store.has(keys.published):
                return


def withdraw_episode(event: RunEvent, store: Store) -> Iterator[list[Event]]:
    """The handler for an episode that has been erased."""
    return publish_names(store, EpisodeKeys.of(event.run))
