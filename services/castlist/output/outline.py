"""What the review page draws besides a result. It takes the report's portraits and timelines."""

from collections.abc import Sequence

from castlist.output.gallery import SURE, choose_galleries
from castlist.output.timeline import COLUMNS, TimeAxis
from castlist_core.records.base import Record, Span
from castlist_core.results.result import Result

Bars = tuple[tuple[int, int], ...]
"""The first column and the width of each."""


class Lane(Record):
    name: str | None
    """None for the faces that have no name."""
    portrait: str | None
    """A thumbnail's key."""
    seen: Bars
    heard: Bars


class Still(Span):
    """The frame at `start`, which stands for the picture until `end`."""

    key: str


class Outline(Record):
    sure: float = SURE
    """A track with less confidence is worth a check."""
    columns: int = COLUMNS
    ticks: tuple[int, ...]
    """Round times to label, in seconds."""
    lanes: tuple[Lane, ...]
    missing: Bars
    stills: tuple[Still, ...]
    video: int | None
    """The revision to ask the video of, which corrections leave the same. None if the store has no video."""


def outline_of(result: Result, stills: Sequence[tuple[Span, str]], video: int | None) -> Outline:
    timeline, galleries = TimeAxis(result.video.seconds), choose_galleries(result.tracks)

    def lane(name: str | None) -> Lane:
        gallery = galleries.get(name)
        portrait = gallery.portrait if gallery and name else None
        return Lane(
            name=name,
            portrait=portrait.thumbnail if portrait else None,
            seen=tuple(timeline.bars(gallery.tracks if gallery else ())),
            heard=tuple(timeline.bars(turn for turn in result.turns if name in turn.speakers)),
        )

    names = [character.name for character in result.characters]
    return Outline(
        ticks=tuple(timeline.ticks()),
        lanes=tuple(map(lane, [*names, None] if None in galleries else names)),
        missing=tuple(timeline.bars(result.missing)),
        stills=tuple(Still(start=span.start, end=span.end, key=key) for span, key in stills),
        video=video,
    )
