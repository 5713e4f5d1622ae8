"""What a perfect result would find in the demo's generated episode."""

from dataclasses import dataclass

from castlist.demo.episode import Sample
from castlist.demo.story import SHOTS, Placement, Shot


@dataclass(frozen=True)
class TrueAppearance:
    """One character's face in one shot. Times are in seconds."""

    name: str
    start: float
    end: float
    centre: tuple[float, float]
    """Of the face, as fractions of the picture's width and height. The face strays by under 0.03."""
    speaking: tuple[tuple[float, float], ...]


def _appearance(shot: Shot, placement: Placement) -> TrueAppearance:
    speaking = tuple((line.start, line.end) for line in shot.cue if line.speaker is placement.character)
    return TrueAppearance(
        placement.character.name, shot.start, shot.end, (placement.x, placement.y), speaking
    )


@dataclass(frozen=True)
class SampleWithTruth(Sample):
    cuts = tuple(shot.start for shot in SHOTS[1:])
    """The start, in seconds, of every shot but the first."""
    appearances = tuple(_appearance(shot, placement) for shot in SHOTS for placement in shot.placements)
