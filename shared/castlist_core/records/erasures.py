"""What stays of an erasure, so that nothing can undo it. None of it holds a picture or a descriptor."""

from castlist_core.records.base import Documented, Stored
from castlist_core.records.corrections import Anchors
from castlist_core.records.runs import Run


class Removal(Documented):
    """What an erasure takes from one episode's result."""

    episode: str
    tracks: int
    unnamed: int
    """How many of the tracks have no name."""
    seconds: float
    """The tracks' length in all."""


class ErasedEpisode(Stored):
    """Closes an episode's id for good."""

    closing: Run | None
    """The revision that withdraws its names. None if no submission was ever admitted."""
    videos: tuple[str, ...]
    """The keys of the producers' videos that it was made from."""
    texts: tuple[str, ...] = ()
    """The identities of its other files."""


class ErasedCharacter(Stored):
    """Holds for all episodes of a series, those to come too, or for one episode that is in none."""

    ids: tuple[str, ...]
    """Several, where editors merged characters. Sorted."""
    labels: tuple[str, ...]
    """All that they were called."""
    spared: tuple[str, ...]
    """The ids of the other characters at the time, who stay even if they have one of the labels."""
    removed: tuple[Removal, ...] | None = None
    """So that a repeated request has the same answer. None if 0.2.0 stored it."""


class Traces(Anchors, Stored):
    """Where one of an episode's results showed erased characters. It is stored before any is scrubbed."""

    labels: tuple[str, ...]
    """Theirs, as the episode's text has them."""
    corrections: tuple[str, ...]
    """The ids of those that speak of them."""
