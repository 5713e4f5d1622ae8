"""The topics and groups that a program uses."""

from dataclasses import dataclass

from castlist_core.events import Topic


@dataclass(frozen=True)
class Needs:
    reads: frozenset[Topic] = frozenset()
    writes: frozenset[Topic] = frozenset()
    groups: frozenset[str] = frozenset()

    def __or__(self, other: "Needs") -> "Needs":
        return Needs(self.reads | other.reads, self.writes | other.writes, self.groups | other.groups)

    @property
    def topics(self) -> list[Topic]:
        return [topic for topic in Topic if topic in self.reads | self.writes]

    def operations(self, topic: Topic) -> list[str]:
        """As an ACL names them. Kafka allows Describe to whoever may read or write."""
        return [name for name, topics in (("Read", self.reads), ("Write", self.writes)) if topic in topics]
