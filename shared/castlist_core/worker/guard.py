"""Keeping every handler from working on what has been erased."""

from collections.abc import Iterator, Sequence

from castlist_core.events import EpisodeSubmitted, Event, RunEvent
from castlist_core.keys import EpisodeKeys
from castlist_core.stage import Handler
from castlist_core.store import Store
from castlist_core.store.erasure import erase_episode, is_erased, refusal_of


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
