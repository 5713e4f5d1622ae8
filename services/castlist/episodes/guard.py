"""Keeping every handler from working on what has been erased, cancelled or superseded."""

from collections.abc import Iterator, Sequence

from castlist.episodes.erasure.markers import erase_episode, erased_characters, is_erased, refusal_of
from castlist.episodes.log import decision_on
from castlist_core.events import EpisodeRevised, EpisodeSubmitted, Event, RunEvent
from castlist_core.keys import EpisodeKeys
from castlist_core.records.runs import Decision
from castlist_core.stage import Handler
from castlist_core.store import Store


def guarded(handler: Handler, instead: Handler | None = None) -> Handler:
    """Look for an erasure before the handler starts, before anything that it yields, and when it has ended.

    An erasure stores its marker and then deletes; a handler writes and then looks. So whatever the order,
    one of them deletes what was written. The event is then dropped, or given to `instead`.
    """

    def handle(event: EpisodeSubmitted | RunEvent, store: Store) -> Iterator[Event | Sequence[Event]]:
        episode = event.run if isinstance(event, RunEvent) else event
        try:
            if not is_erased(store, episode):
                for output in handler(event, store):
                    if is_erased(store, episode):
                        break
                    yield output
                if not is_erased(store, episode):
                    return
        except Exception:
            if not is_erased(store, episode):  # or else the erasure took away what it needed
                raise
        erase_episode(store, EpisodeKeys.of(episode))
        if isinstance(event, EpisodeSubmitted):
            raise refusal_of(event)
        if instead:
            yield from instead(event, store)

    return handle


def stoppable(handler: Handler) -> Handler:
    """Drop the event of a cancelled or superseded run, at the start or at the handler's next yield."""

    def handle(event: RunEvent, store: Store) -> Iterator[Event | Sequence[Event]]:
        def is_stopped() -> bool:
            return decision_on(store, event.run) in (Decision.CANCELLED, Decision.SUPERSEDED)

        try:
            if not is_stopped():
                for output in handler(event, store):
                    if is_stopped():
                        break
                    yield output
                else:
                    return
        except Exception:
            if not is_stopped():  # or else its video or its scratch may be gone
                raise
        if erased_characters(store, event.run.series, EpisodeKeys.of(event.run)):
            # The namer scrubs what late work has stored of them, and would not hear of this work's end.
            yield EpisodeRevised(run=event.run)

    return handle
