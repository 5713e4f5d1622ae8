"""Deleting the bulky objects of runs that have ended."""

from castlist.episodes.log import decision_on, failures_of, newest_run
from castlist_core.keys import EXPIRING, EpisodeKeys, PictureKeys, RunKeys
from castlist_core.records.runs import Decision, Run
from castlist_core.store import Store


def expire_scratch(store: Store, ended_before: float) -> int:
    """Delete the clips, sounds and crops of episodes whose newest run ended before a time; count the runs."""
    expired = 0
    for marker in store.keys(EXPIRING):
        run = store.find(marker, Run)
        ended = _ended(store, newest_run(store, EpisodeKeys.of(run)) or run) if run else None
        if run and ended is not None and ended < ended_before:
            delete_scratch(store, run)
            expired += 1
    return expired


def delete_scratch(store: Store, run: Run) -> None:
    store.delete(key for scratch in PictureKeys(run).scratch for key in store.keys(scratch))
    store.delete([RunKeys.of(run).expiring])


def _ended(store: Store, run: Run) -> float | None:
    keys = RunKeys.of(run)
    endings = [keys.result, *(keys.failure(f.service, None) for f in failures_of(store, run))]
    if decision_on(store, run) is Decision.CANCELLED:
        endings = [keys.decision]
    return next((info.modified for key in endings if (info := store.info(key))), None)
