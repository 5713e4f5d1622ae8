"""What the `names` topic needs besides the namer's events, so that old names really leave it."""

import logging
import time
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress

from castlist.app.cluster.repeating import repeating
from castlist.episodes.log import newest_named
from castlist_core.bus import Message
from castlist_core.bus.kafka import KafkaBus
from castlist_core.errors import Outage, UnreadableRecord
from castlist_core.events import EpisodeRevised, read_event
from castlist_core.keys import EpisodeKeys
from castlist_core.records.erasures import ErasedEpisode
from castlist_core.records.runs import Run
from castlist_core.results.names import NamesEvent
from castlist_core.store import Store
from castlist_core.topics import NAMES, PROGRESS, Needs

log = logging.getLogger(__name__)

_GROUP = "names-upkeep"
UPKEEP_NEEDS = Needs(frozenset({NAMES}), frozenset({NAMES, PROGRESS}), frozenset({_GROUP}))

_PARTITIONS = "topics/names-partitions"
_TICK = b"//tick"  # shaped like a track's key, but no episode has an empty id
_LOOK_SECONDS = 10.0


def pin_partitions(bus: KafkaBus, store: Store) -> None:
    """Keep to the partitions that the topic had at first: a tombstone reaches only its own partition."""
    store.create(_PARTITIONS, str(bus.partitions(NAMES)).encode())
    bus.pin(NAMES, int(store.get(_PARTITIONS)))


def keeping_up(bus: KafkaBus, store: Store) -> AbstractContextManager[None]:
    """Any number of replicas may do this at once."""
    due = time.monotonic()

    def keep_up() -> None:
        nonlocal due
        try:
            if time.monotonic() >= due:
                # Kafka never compacts a partition's newest segment, and only a write closes that.
                bus.publish([Message(NAMES, _TICK, None, lane) for lane in range(bus.partitions(NAMES))])
                due = time.monotonic() + bus.tick_seconds
            mend(bus, store)
        except Outage as outage:
            log.warning("waiting: %s", outage)

    failure = "the upkeep of the names topic failed, and will be tried again"
    return repeating(keep_up, min(_LOOK_SECONDS, bus.tick_seconds), failure)


def mend(bus: KafkaBus, store: Store) -> None:
    """Have the namer publish again each episode of which the topic has gained an outdated event.

    A namer that was frozen can publish at any later time and then die, so only the topic can tell.
    """
    for messages in bus.batches(_GROUP, NAMES):
        runs = (_outdated(store, event) for event in _one_of_each_revision(messages))
        bus.publish([Message.of(EpisodeRevised(run=run)) for run in runs if run])


def _one_of_each_revision(messages: Iterable[Message]) -> Iterable[NamesEvent]:
    """Of those that compaction would keep."""
    events = {}
    for value in {message.key: message.value for message in messages}.values():
        with suppress(UnreadableRecord):
            if value and isinstance(event := read_event(value), NamesEvent):
                events[event.path, event.revision] = event
    return events.values()


def _outdated(store: Store, event: NamesEvent) -> Run | None:
    """If the event no longer stands, a run whose news makes the namer publish what does."""
    keys = EpisodeKeys.of(event)
    if erased := store.find(keys.erased, ErasedEpisode):
        return erased.closing if erased.closing and event.revision < erased.closing.revision else None
    named = newest_named(store, keys)
    return store.find(keys.entry(event.revision), Run) if named and event.revision < named.revision else None
