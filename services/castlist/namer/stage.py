"""The namer's handler."""

from collections.abc import Iterator

from castlist.episodes.erasure.markers import erased_characters
from castlist.episodes.erasure.redaction import Redaction
from castlist.episodes.erasure.scrubbing import scrub
from castlist.episodes.log import append_run, is_being_analysed, naming_anew, newest_named, newest_run
from castlist.episodes.publication import publish_names
from castlist.episodes.renaming import Change, Renamed
from castlist.namer.episode import name_run
from castlist.namer.reconsidering import reconsider
from castlist_core.events import EpisodeReconsidered, Event, RunEvent, SegmentDone, StageFailed
from castlist_core.keys import EpisodeKeys, RunKeys
from castlist_core.records.runs import Run
from castlist_core.store import Store


def name_episode(event: RunEvent, store: Store) -> Iterator[list[Event]]:
    """Name the episode's newest run if all of it is stored. Any event is only a reason to look."""
    if isinstance(event, StageFailed):
        failure = event.failure
        segment = failure.segment.index if failure.segment else None
        store.write(RunKeys.of(event.run).failure(failure.service, segment), failure)
    if not isinstance(event, EpisodeReconsidered):
        yield from _look(event, store)
        return
    key = EpisodeKeys.of(event.run).renaming(event.request)
    if (receipt := store.find(key, Renamed)) and receipt.state is Change.PENDING:
        receipt = reconsider(event, store)
        yield from _look(event, store)
        store.write(key, receipt)


def _look(event: RunEvent, store: Store) -> Iterator[list[Event]]:
    episode = EpisodeKeys.of(event.run)
    _name(newest_run(store, episode), store)
    cleared = _clear_of_erased(event, store)
    named = newest_named(store, episode)
    # An older revision's event may mean that a namer has published that revision over this one.
    older = named is not None and event.run.revision < named.revision
    if named and (older or not store.has(RunKeys.of(named).published)):
        yield from publish_names(store, episode, repairing=older)
    for key in cleared:
        store.put(key, b"")


def _name(run: Run | None, store: Store) -> None:
    if run and not store.has(RunKeys.of(run).result) and (result := name_run(run, store)):
        store.create(RunKeys.of(run).result, result.model_dump_json().encode())


def _clear_of_erased(event: RunEvent, store: Store) -> list[str]:
    """Name the episode without its erased characters, and scrub it. Gives the markers that this earns.

    All late work ends in an event for the namer, so whatever it has brought back is scrubbed here too.
    A run that is being analysed is left to end, since that brings another event.
    """
    episode = EpisodeKeys.of(event.run)
    markers = [episode.cleared(key) for key in erased_characters(store, event.run.series, episode)]
    while markers and (newest := newest_run(store, episode)):
        standing = newest_named(store, episode)
        if is_being_analysed(store, newest, standing):
            break
        redaction = Redaction.noted(store, newest)
        if standing and redaction.tainted and standing.submission != redaction.id:
            append_run(store, naming_anew(standing, newest, redaction.id, newest.corrections))
            _name(newest_run(store, episode), store)
            if newest_named(store, episode) != standing:
                continue
            break
        new = [marker for marker in markers if not store.has(marker)]
        if not standing or not redaction.traces:
            return new
        # A revision is scrubbed before it is published, and late work touches only its own segment.
        late = not new and store.has(RunKeys.of(standing).published)
        only = event.segment if late and isinstance(event, SegmentDone) else None
        if scrub(store, standing, redaction, only):
            return new
    return []
