"""Keeping every handler from working on what has been erased or cancelled, or is not its own."""

from collections.abc import Callable, Iterator, Sequence

from castlist.episodes.erasure.markers import erase_episode, erased_characters, is_erased
from castlist.episodes.log import decision_on, newest_named
from castlist_core.errors import Erased, Outage
from castlist_core.events import DeadLetter, EpisodeRevised, EpisodeSubmitted, Event, RunEvent, StageFailed
from castlist_core.keys import EpisodeKeys
from castlist_core.records.base import pack
from castlist_core.records.runs import Decision, Failure, Inputs, Step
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
            raise Erased(event.episode)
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


def of_this_version(handler: Handler, own_step: Callable[[Inputs], Step]) -> Handler:
    """Keep a picture stage from storing its work under a key that another version's settings made."""

    def handle(event: RunEvent, store: Store) -> Iterator[Event | Sequence[Event]]:
        run, own = event.run, own_step(event.run.inputs)
        asked = next((step for step in run.inputs.steps if step.service == own.service), None)
        if asked and asked.key == own.key:
            yield from handler(event, store)
        elif (named := newest_named(store, EpisodeKeys.of(run))) and named.revision >= run.revision:
            return  # a topic is being read again
        elif asked and asked.version > own.version:
            raise Outage(f"{run.id} is for a newer {own.service}, which has yet to replace this one")
        else:
            reason = "the run was started by another version: submit it again, or replay the dead letters"
            original = pack(event)
            yield [
                DeadLetter(service=own.service, reason=reason, source=event.destination, original=original),
                StageFailed(run=run, failure=Failure(service=own.service, reason=reason)),
            ]

    return handle
