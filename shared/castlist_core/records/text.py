"""What the text-aligner learns from subtitles and a script."""

from pydantic import Field

from castlist_core.records.base import Record, Span, Stored


class Turn(Span):
    """One speaker's share of one cue."""

    speakers: tuple[str, ...]
    """Empty where no script line matches; several for a line that is spoken together."""
    text: str
    off_screen: bool = False
    """The script says that the speaker is not seen, so the line names no face."""


class Scene(Span):
    heading: str
    characters: tuple[str, ...]
    """Those whom the script puts in the scene, speaking or not."""


class CastMember(Record):
    """Someone who speaks."""

    name: str
    aliases: tuple[str, ...] = ()
    """The other labels that were taken to mean this character."""
    actor: str | None = None
    ids: dict[str, str] = Field(default_factory=dict)
    """External ids, by the cast file's headings."""
    listed: bool = False
    """The cast file has this name, which therefore means one character throughout a series."""


class Shift(Record):
    start: float
    """The time in the subtitles from which it holds."""
    seconds: float


class ClockCorrection(Record):
    """A time in the subtitles, times the rate, plus the shift that holds there, is a time in the video."""

    rate: float
    shifts: tuple[Shift, ...]

    def apply(self, time: float) -> float:
        holding = (shift for shift in reversed(self.shifts) if shift.start <= time)
        return time * self.rate + next(holding, self.shifts[0]).seconds


class Alignment(Record):
    """How well the subtitles agree with the script, and with the video."""

    matched: float
    """The share of the subtitles' words that were given a speaker."""
    unmatched: tuple[Span, ...] = ()
    """Stretches of dialogue that have no speaker."""
    aliases: dict[str, str] = Field(default_factory=dict)
    """Each label that was merged into another name, with that name."""
    clock: ClockCorrection | None = None
    """None where the subtitles' times were left alone."""
    fit: float | None = None
    """The natural log of how much likelier the speech is if these turns are its own than if they are another
    programme's, within 20 of zero. None with no sound, no speech or no subtitles."""


class AlignedText(Stored):
    turns: tuple[Turn, ...]
    """In time order."""
    scenes: tuple[Scene, ...]
    alignment: Alignment
    cast: tuple[CastMember, ...] = ()
    notes: tuple[str, ...] = ()
    """Sentences for the result's `notes`."""
    missing: tuple[Span, ...] = ()
    """Times that the subtitles show the video to have lost."""
