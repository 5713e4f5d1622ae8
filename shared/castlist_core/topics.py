"""The topics that are no single stage's, the twins that take backfill, and what a program needs of them."""

from dataclasses import dataclass

from castlist_core.settings import Priority

Topic = str
"""A name without the deployment's prefix. Each kind of event states its own."""

SUBMISSIONS = "submissions"
PROGRESS = "progress"
NAMES = "names"
DEAD_LETTERS = "dead-letters"


def at_priority(topic: Topic, priority: Priority) -> Topic:
    """Submissions have no twin, since their order decides which of an episode's revisions stands."""
    has_twin = topic not in (SUBMISSIONS, NAMES, DEAD_LETTERS)
    return f"{topic}-{priority}" if has_twin and priority is Priority.BACKFILL else topic


@dataclass(frozen=True)
class Needs:
    """The topics and consumer groups that a program uses."""

    reads: frozenset[Topic] = frozenset()
    writes: frozenset[Topic] = frozenset()
    groups: frozenset[str] = frozenset()

    def __or__(self, other: "Needs") -> "Needs":
        return Needs(self.reads | other.reads, self.writes | other.writes, self.groups | other.groups)

    @property
    def topics(self) -> list[Topic]:
        return sorted(self.reads | self.writes)

    def operations(self, topic: Topic) -> list[str]:
        """As an ACL names them. Kafka allows Describe to whoever may read or write."""
        return [name for name, topics in (("Read", self.reads), ("Write", self.writes)) if topic in topics]
