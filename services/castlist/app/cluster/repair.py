"""An operator's tools: dead letters, and rebuilding the `names` topic."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

from castlist.app.cluster.names_upkeep import UPKEEP_NEEDS
from castlist.episodes.admission import retry
from castlist.episodes.erasure.markers import is_erased
from castlist.episodes.log import decision_on
from castlist.episodes.publication import publish_names
from castlist.pipeline import PIPELINE
from castlist_core.bus import Bus, Message, Rejected
from castlist_core.bus.kafka import KafkaBus
from castlist_core.errors import Outage, UnreadableRecord
from castlist_core.events import DeadLetter, EpisodeSubmitted, Event, RunEvent, RunStarted, read_event
from castlist_core.keys import EPISODES, EpisodeKeys, digest
from castlist_core.records.base import unpack
from castlist_core.records.runs import Decision, Episode, Receipt
from castlist_core.store import Store
from castlist_core.topics import DEAD_LETTERS, Needs

REPLAY_GROUP = "dead-letter-replay"
_REPLAYED = "replayed/"  # a marker for each letter that has been dealt with, since a group's offsets expire
_JOIN_SECONDS = 60.0


@dataclass(frozen=True)
class Letter:
    dead: DeadLetter
    event: Event | None
    """None if it cannot be read."""

    @classmethod
    def of(cls, message: Message) -> "Letter":
        dead = unpack(message.value or b"", DeadLetter)
        try:
            return cls(dead, read_event(dead.original))
        except UnreadableRecord:
            return cls(dead, None)


def dead_letters(bus: KafkaBus, store: Store) -> Iterator[Letter]:
    """Those that have not been replayed."""
    backlog = bus.backlog(REPLAY_GROUP, DEAD_LETTERS)
    return (Letter.of(message) for message in backlog if not store.has(_marker(message)))


def replay_dead_letters(
    bus: KafkaBus, store: Store, *, discard_unreadable: bool
) -> Iterator[tuple[Letter, str]]:
    """Deal with each letter that is waiting now, and say what was done with it."""
    waiting = sum(bus.lag(REPLAY_GROUP, [DEAD_LETTERS]).values())
    with closing(bus.subscribe(REPLAY_GROUP, [DEAD_LETTERS])) as subscription:
        for _ in range(waiting):
            if not (message := subscription.take(_JOIN_SECONDS)):
                raise Outage("Kafka gave no dead letter. Is another replay running?")
            if store.has(_marker(message)):
                subscription.acknowledge()
                continue
            letter = Letter.of(message)
            action = "discarded" if discard_unreadable and not letter.event else _replay(letter, bus, store)
            store.put(_marker(message), b"")
            subscription.acknowledge()
            yield letter, action


def _marker(message: Message) -> str:
    return f"{_REPLAYED}{digest(message.value or b'')}"


def _replay(letter: Letter, bus: Bus, store: Store) -> str:
    event = letter.event
    episode = event.run if isinstance(event, RunEvent) else event
    if isinstance(episode, Episode) and is_erased(store, episode):
        return "skipped: the episode was erased"
    if isinstance(event, RunEvent):
        if decision_on(store, event.run) is Decision.CANCELLED:
            return "skipped: the run was cancelled"
        # A revision's result is final, so completing a partial one takes a new revision.
        if not (run := retry(event.run, store, PIPELINE.plan)):
            return "skipped: the episode has a newer revision"
        bus.publish([Message.of(RunStarted(run=run))])
        return f"started revision {run.revision}"
    if isinstance(event, EpisodeSubmitted):
        receipt = store.find(EpisodeKeys.of(event).receipt(event.submission), Receipt)
        if receipt and receipt.refusal:
            return "skipped: it was refused, and must be submitted again with a new id"
    original = Message.of(event) if event and event.topic == letter.dead.source else None
    bus.publish([original or Message(letter.dead.source, b"", letter.dead.original)])
    return "published again"


def republish(bus: Bus, store: Store) -> int:
    """Publish every episode's standing result again, and count them.

    If the bus rejects some, it raises Rejected once the others are published.
    """
    count, rejections = 0, []
    for series in store.folders(EPISODES):
        for episode in store.folders(series):
            published = False
            try:
                for events in publish_names(store, EpisodeKeys(episode)):
                    bus.publish([Message.of(event) for event in events])
                    published = True
            except Rejected as rejection:
                rejections.append(f"{episode}: {rejection}")
            count += published
    if rejections:
        raise Rejected("\n".join([f"Episodes published: {count}. These were not:", *rejections]))
    return count


def needs_of(service: str | None) -> Needs:
    """With None, those of all the services, and of the commands that replay and republish."""
    replaying = Needs(reads=frozenset({DEAD_LETTERS}), groups=frozenset({REPLAY_GROUP}))
    besides = {None: UPKEEP_NEEDS | replaying, "gateway": UPKEEP_NEEDS}
    return PIPELINE.needs(service) | besides.get(service, Needs())
