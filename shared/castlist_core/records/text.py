"""What the text-aligner learns from subtitles and a script."""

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


class Alignment(Record):
    """How well the subtitles and the script agree."""

    matched: float
    """The share of the subtitles' words that were given a speaker."""


class AlignedText(Stored):
    turns: tuple[Turn, ...]
    """In time order."""
    scenes: tuple[Scene, ...]
    alignment: Alignment
