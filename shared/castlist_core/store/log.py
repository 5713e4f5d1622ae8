"""An episode's log: numbered runs, each created only if its number is free. The newest one stands."""

from castlist_core.keys import EpisodeKeys, RunKeys
from castlist_core.records.runs import Failure, Run
from castlist_core.store import Store


def newest_run(store: Store, episode: EpisodeKeys) -> Run | None:
    entries = store.keys(episode.log)
    return store.read(entries[-1], Run) if entries else None


def newest_named(store: Store, episode: EpisodeKeys) -> Run | None:
    """The run whose result stands: a newer one may still be running, or may have failed."""
    for revision in range(len(store.keys(episode.log)), 0, -1):
        if store.has(episode.run(revision).result):
            return store.read(episode.entry(revision), Run)
    return None


def failures_of(store: Store, run: Run) -> list[Failure]:
    return [store.read(key, Failure) for key in store.keys(RunKeys.of(run).failures)]
