"""What happens in the sample episode: who is seen and who says what. Times are in seconds."""

from dataclasses import dataclass

from castlist.demo.portraits import ASTRONAUT, OFFICER, Portrait

Colour = tuple[int, int, int]
"""Red, green and blue, 0-255."""


@dataclass(frozen=True)
class Performer:
    name: str
    portrait: Portrait
    pitch_hz: float


@dataclass(frozen=True)
class SpokenLine:
    speaker: Performer
    start: float
    end: float
    text: str


@dataclass(frozen=True)
class Placement:
    """Where a character's face is as a shot starts."""

    character: Performer
    x: float
    y: float
    width: float
    """Like `x` and `y`, a fraction of the picture."""


@dataclass(frozen=True)
class Backdrop:
    """A wash of colour from top to bottom, with lights out of focus."""

    top: Colour
    bottom: Colour
    lights: Colour


@dataclass(frozen=True)
class Shot:
    start: float
    end: float
    backdrop: Backdrop
    placements: tuple[Placement, ...]
    cue: tuple[SpokenLine, ...]
    """The lines heard during the shot, which share one subtitle."""
    heading: str | None = None
    """Set on the first shot of a scene."""


VEGA = Performer("Vega", ASTRONAUT, pitch_hz=205)
MARLOW = Performer("Marlow", OFFICER, pitch_hz=150)

_SCREENS = Backdrop(top=(8, 40, 62), bottom=(24, 110, 128), lights=(70, 170, 190))
_LAMPS = Backdrop(top=(110, 62, 30), bottom=(214, 160, 96), lights=(190, 150, 80))
_CONTROL_ROOM = Backdrop(top=(44, 36, 96), bottom=(124, 108, 180), lights=(130, 110, 170))
_SUNRISE = Backdrop(top=(226, 150, 150), bottom=(252, 222, 170), lights=(60, 60, 50))
_MORNING_SKY = Backdrop(top=(62, 122, 200), bottom=(176, 212, 238), lights=(70, 70, 70))
_MARSH = Backdrop(top=(190, 216, 190), bottom=(58, 112, 76), lights=(90, 100, 50))

_ON_VEGA = (Placement(VEGA, 0.40, 0.46, 0.20),)
_ON_MARLOW = (Placement(MARLOW, 0.60, 0.52, 0.21),)
_ON_BOTH = (Placement(VEGA, 0.28, 0.45, 0.15), Placement(MARLOW, 0.73, 0.47, 0.155))

SHOTS = (
    Shot(
        0.0, 3.6, _SCREENS, _ON_VEGA,
        (SpokenLine(VEGA, 0.5, 3.1, "Admiral, the rocket is ready to go."),),
        heading="INT. MISSION CONTROL - NIGHT",
    ),
    Shot(
        3.6, 7.2, _LAMPS, _ON_MARLOW,
        (SpokenLine(MARLOW, 4.1, 6.7, "Then why is my coffee still on board?"),),
    ),
    Shot(
        7.2, 12.4, _CONTROL_ROOM, _ON_BOTH,
        (
            SpokenLine(VEGA, 7.7, 9.5, "We needed the ballast."),
            SpokenLine(MARLOW, 10.1, 11.9, "It was a small cup."),
        ),
    ),
    # The reaction shot, where giving the line to the only face on screen would be wrong.
    Shot(
        12.4, 15.6, _SCREENS, _ON_VEGA,
        (SpokenLine(MARLOW, 12.9, 15.1, "Nobody leaves until I have it back."),),
    ),
    Shot(
        15.6, 19.2, _MORNING_SKY, _ON_MARLOW,
        (SpokenLine(MARLOW, 16.1, 18.7, "A lovely morning for a long climb."),),
        heading="EXT. LAUNCH PAD - DAWN",
    ),
    Shot(
        19.2, 22.8, _SUNRISE, _ON_VEGA,
        (SpokenLine(VEGA, 19.7, 22.3, "All the way up, and it has gone cold."),),
    ),
    Shot(
        22.8, 28.0, _MARSH, _ON_BOTH,
        (
            SpokenLine(MARLOW, 23.3, 25.1, "Warm it over the engine."),
            SpokenLine(VEGA, 25.7, 27.5, "Hold on to your hat."),
        ),
    ),
)  # fmt: skip

LINES = tuple(line for shot in SHOTS for line in shot.cue)
DURATION = SHOTS[-1].end
