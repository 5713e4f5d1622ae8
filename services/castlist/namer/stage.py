"""The namer's handler."""

from collections.abc import Iterator

from castlist.namer.episode import name_run
from castlist.namer.publishing import publish_names
from castlist_core.events import Event, RunEvent, StageFailed
from castlist_core.keys import EpisodeKeys, RunKeys
from castlist_core.store import Store
from castlist_core.store.log import newest_named, newest_run


def name_episode(event: RunEvent, store: Store) -> Iterator[list[Event]]:
    """Name the episode's newest run if all of it is stored. Any event is only a reason to look."""
    if isinstance(event, StageFailed):
        failure = event.failure
        segment = failure.segment.index if failure.segment else None
        store.write(RunKeys.of(event.run).failure(failure.service, segment), failure)
    episode = EpisodeKeys.of(event.run)
    run = newest_run(store, episode)
    if run and not store.has(RunKeys.of(run).result) and (result := name_run(run, store)):
        store.create(RunKeys.of(run).result, result.model_dump_json().encode())
    named = newest_named(store, episode)
    # An older revision's event may be a retry by a namer that has just published that revision over this one.
    if named and (event.run.revision < named.revision or not store.has(RunKeys.of(named).published)):
        yield from publish_names(store, episode)
