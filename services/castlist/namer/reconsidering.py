"""Whether today's memory names an episode otherwise than its result does."""

from castlist.episodes.log import episodes_of, named_run, newest_named, newest_run
from castlist.episodes.memory import Shares
from castlist.episodes.renaming import Change, Renamed
from castlist.episodes.revisions import revise
from castlist.namer.episode import name_run
from castlist_core.errors import Conflict
from castlist_core.events import EpisodeReconsidered
from castlist_core.keys import EpisodeKeys, RunKeys, digest
from castlist_core.records.runs import Episode
from castlist_core.results.result import Result, result_of
from castlist_core.settings import Method
from castlist_core.store import Store


def reconsider(event: EpisodeReconsidered, store: Store) -> Renamed:
    """If so, enter a revision, for the caller to name."""
    run, request = named_run(store, event.run), f"rename-{digest(event.request.encode())}"
    newest = newest_run(store, EpisodeKeys.of(run)) or run

    def answer(state: Change, revision: int = run.revision) -> Renamed:
        return Renamed(episode=run.episode, state=state, revision=revision)

    if newest.submission == request or (newest.base and not store.has(RunKeys.of(newest).published)):
        return answer(Change.REVISED, newest.revision)  # an interrupted attempt left it
    _learn_from_all(store, run.series or "")
    if not (today := name_run(run, store)) or _essence(today) == _essence(result_of(store, run)):
        return answer(Change.UNCHANGED)
    try:
        return answer(Change.REVISED, revise(store, run, request).revision)
    except Conflict:
        return answer(Change.BEING_ANALYSED)


def _learn_from_all(store: Store, series: str) -> None:
    """An episode that 0.1.0 named has no share until it is named again."""
    shares = Shares.read(store, series).standing
    remembered = {EpisodeKeys.of(Episode(series=series, episode=episode)) for episode in shares}
    for keys in episodes_of(store, series):
        if (
            keys not in remembered
            and (run := newest_named(store, keys))
            and run.inputs.method is Method.JOINT
        ):
            name_run(run, store)


def _essence(result: Result) -> object:
    """Who is who. Confidences drift with every episode that is learned, and that alone is no news."""
    return result.character_ids, [(track.id, track.name) for track in result.tracks]
