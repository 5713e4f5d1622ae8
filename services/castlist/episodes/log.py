"""An episode's log: numbered runs, each created only if its number is free. The newest one stands."""

from collections.abc import Iterator

from castlist_core.errors import NotFound, RefusedInput
from castlist_core.keys import EpisodeKeys, RunKeys, series_prefix
from castlist_core.records.base import pack
from castlist_core.records.corrections import Corrections
from castlist_core.records.runs import Decision, Episode, Failure, Run, StoredDecision
from castlist_core.settings import Priority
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


def named_run(store: Store, episode: Episode, revision: int | None = None) -> Run:
    """By default, the one whose result stands. Raises NotFound unless it has a result."""
    keys = EpisodeKeys.of(episode)
    if revision is None and (run := newest_named(store, keys)):
        return run
    if revision is not None and store.has(keys.run(revision).result):
        return store.read(keys.entry(revision), Run)
    raise absent(episode, revision, "has no result")


def absent(episode: Episode, revision: int | None, fact: str) -> NotFound:
    of = f"revision {revision} of " if revision else ""
    series = f"series {episode.series!r}" if episode.series else "no series"
    return NotFound("episode", f"{of}{episode.episode!r}, in {series}, {fact}")


def unnamed_before(store: Store, run: Run) -> Iterator[Run]:
    """The runs between the last to have a result and this one."""
    episode = EpisodeKeys.of(run)
    for revision in range(run.revision - 1, 0, -1):
        if store.has(episode.run(revision).result):
            return
        yield store.read(episode.entry(revision), Run)


def decision_on(store: Store, run: Run) -> Decision | None:
    stored = store.find(RunKeys.of(run).decision, StoredDecision)
    return stored.fate if stored else None


def decide(store: Store, run: Run, decision: Decision) -> bool:
    """False if the run has another."""
    created = store.create(RunKeys.of(run).decision, pack(StoredDecision(fate=decision)))
    return created or decision_on(store, run) is decision


def failures_of(store: Store, run: Run) -> list[Failure]:
    """Its own, and the segments that its base lost."""
    own = _failures(store, RunKeys.of(run))
    return own + [f for f in _failures(store, RunKeys.of_base(run)) if f.segment] if run.base else own


def corrections_of(store: Store, run: Run) -> Corrections:
    return store.read(run.corrections, Corrections) if run.corrections else Corrections()


def append_run(store: Store, run: Run) -> bool:
    """False if its number is taken."""
    return store.create(EpisodeKeys.of(run).entry(run.revision), pack(run))


def is_being_analysed(store: Store, newest: Run, standing: Run | None) -> bool:
    """Whether the newest run is still to give a result, from picture work of its own."""
    unfinished = newest.base is None and newest.revision > (standing.revision if standing else 0)
    return (
        unfinished
        and all(failure.segment for failure in failures_of(store, newest))
        and decision_on(store, newest) is not Decision.CANCELLED
    )


def naming_anew(standing: Run, after: Run, request: str, corrections: str | None) -> Run:
    """The entry that follows another, and needs only the namer and the standing run's work."""
    own = {"revision": after.revision + 1, "submission": request, "corrections": corrections}
    base = standing.base or standing.revision
    return standing.model_copy(update={**own, "base": base, "priority": Priority.NORMAL})


def episodes_of(store: Store, series: str | None) -> list[EpisodeKeys]:
    return [EpisodeKeys(folder) for folder in store.folders(series_prefix(series))]


def episodes_called(store: Store, series: str | None, episode: str | None) -> list[EpisodeKeys]:
    """One episode, or without its id all of a series. Raises RefusedInput if there is none."""
    episodes = episodes_of(store, series)
    if episode is None:
        if not episodes:
            raise RefusedInput("series", f"there is no series {series!r}")
        return episodes
    keys = EpisodeKeys.of(Episode(series=series, episode=episode))
    if keys not in episodes:
        where = f"series {series!r}" if series else "no series"
        raise RefusedInput("episode", f"there is no episode {episode!r} in {where}")
    return [keys]


def _failures(store: Store, keys: RunKeys) -> list[Failure]:
    return [store.read(key, Failure) for key in store.keys(keys.failures)]
