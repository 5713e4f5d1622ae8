"""Tell from its subtitles that a video which states no length was cut short."""

from collections.abc import Sequence

from castlist_core.records.base import Span
from castlist_core.records.footage import Timeline
from castlist_core.records.text import ClockCorrection, Turn

_STRAY_TURNS = 5
"""So many may lie beyond either end of a whole video: a subtitler's credit, or a line of a trailer."""


def lost_ending(turns: Sequence[Turn], correction: ClockCorrection, video: Timeline) -> tuple[Span, ...]:
    """From the video's end to the subtitles', if they begin together and the subtitles go on.

    A video that states its length is judged by that, and one that begins after its subtitles is a clip.
    """
    starts = [correction.apply(turn.start) for turn in turns]
    before, after = sum(start < 0 for start in starts), sum(start > video.seconds for start in starts)
    if video.states_length or before > _STRAY_TURNS or after <= _STRAY_TURNS:
        return ()
    end = max(start + correction.rate * turn.seconds for start, turn in zip(starts, turns, strict=True))
    return (Span(start=video.seconds, end=end),)
