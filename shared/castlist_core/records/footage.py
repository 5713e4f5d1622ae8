"""What the shot-detector stores."""

from castlist_core.records.arrays import Flags, Floats, Integers
from castlist_core.records.base import Record, Span, Stored
from castlist_core.records.runs import Segment

SAMPLE_RATE = 16_000
SPEECH_STEP = 512 / SAMPLE_RATE
"""Seconds between two values of speech activity."""


class Display(Record):
    """How decoded frames are shown."""

    width: int
    """In square pixels, after rotation."""
    height: int
    quarter_turns: int
    """Anticlockwise."""


class Codec(Record):
    """What a decoder needs to know that the packets do not say."""

    name: str
    tag: str | None = None
    extradata: bytes | None = None
    width: int
    height: int
    pixel_format: str | None
    bits_per_sample: int = 0
    colorspace: int
    color_range: int


class Clip(Stored):
    """A segment's picture: the source's own packets, with no container."""

    codec: Codec
    display: Display
    shots: tuple[Span, ...]
    """The first and the last may be pieces of a longer shot."""
    packets: tuple[bytes, ...]
    """In decoding order, from a keyframe."""
    keyframes: Flags
    """(packets,) as the container flags them. Some decoders go by that alone."""
    times: Floats
    """(packets,) seconds at which each is shown; NaN for those that are not to be looked at."""
    skippable: Flags
    """(packets,) holds a whole frame that is not looked at, and matters only as a reference."""
    palettes: tuple[bytes | None, ...] = ()
    """For each packet, if the container and not the packets holds the colours."""


class SpeechActivity(Record):
    start: float
    probability: Floats
    """(steps,) that someone speaks, every SPEECH_STEP seconds."""

    @property
    def any(self) -> bool:
        """False for a sound track that is silent, or has only music and effects."""
        return bool((self.probability > 0.5).mean() > 0.01)

    def at(self, times: Floats) -> Floats:
        steps = ((times - self.start) / SPEECH_STEP).astype(int).clip(0, len(self.probability) - 1)
        return self.probability[steps].astype(float)


class Sound(Stored):
    """A segment's sound. A video with none has no such record."""

    samples: Integers
    """(samples,) 16-bit mono at SAMPLE_RATE, from `speech.start`."""
    speech: SpeechActivity


class Timeline(Stored):
    """What text needs to know of a video to be put on its clock."""

    seconds: float
    frame_rate: float
    timecode: str | None
    damaged: tuple[Span, ...]
    """Times that the file should hold but that could not be decoded."""
    speech: SpeechActivity | None
    states_length: bool = True
    """If it does not, `damaged` cannot tell of a lost ending."""


class Scan(Timeline):
    """What the one read of the source found."""

    display: Display
    shots: tuple[Span, ...]
    segments: tuple[Segment, ...]
