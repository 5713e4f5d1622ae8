"""The sound as it is read: 16 kHz mono on the picture's clock, and its speech activity by Silero."""

import math
from collections.abc import Sequence
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition

from castlist_core.languages import same_language
from castlist_core.media.clock import StreamClock
from castlist_core.models.catalogue import SILERO
from castlist_core.models.folder import ModelFolder
from castlist_core.models.network import load_network
from castlist_core.records.arrays import Floats, Integers
from castlist_core.records.footage import SAMPLE_RATE, SPEECH_STEP, Sound, SpeechActivity

STEP = 512  # samples
_CONTEXT = 64  # samples of the step before, which the model wants in front of each

_DRIFT_SECONDS = 0.05  # timestamps are believed over the count of samples once they differ by this
_FRONT_CHANNELS = 3  # left, right and centre, in which the dialogue lies
_EXTRA = Disposition.comment | Disposition.visual_impaired


class SpeechDetector:
    """Takes consecutive stretches of one sound track, and carries the model's state between them."""

    def __init__(self, models: ModelFolder) -> None:
        self._network = load_network(models, SILERO)
        self._state: list[Floats] = [np.zeros((1, 1, 128), np.float32)] * 2
        self._context: Floats = np.zeros(_CONTEXT, np.float32)

    def probabilities(self, samples: Integers) -> Floats:
        """(steps,) for 16-bit samples at 16 kHz, a whole number of steps."""
        sound = np.concatenate([self._context, samples / np.float32(32768)], dtype=np.float32)
        self._context = sound[-_CONTEXT:]
        windows = np.lib.stride_tricks.sliding_window_view(sound, _CONTEXT + STEP)[::STEP]
        probability, *self._state = (output.copy() for output in self._network(windows.copy(), *self._state))
        return probability


def sound_streams(container: InputContainer, language: str | None) -> list[av.AudioStream]:
    """The programme's sound: in the language if there is such a track, and no commentary by choice."""
    streams = [stream for stream in container.streams.audio if stream.codec_context]
    streams = [s for s in streams if language and same_language(s.language, language)] or streams
    streams = [s for s in streams if not s.disposition & _EXTRA] or streams
    if container.format.name == "mxf" and all(s.codec_context.channels == 1 for s in streams):
        return streams[:_FRONT_CHANNELS]  # MXF has a track for each channel
    return ([s for s in streams if s.disposition & Disposition.default] or streams)[:1]


class Soundtrack:
    """The mix of one or more streams."""

    def __init__(self, streams: Sequence[av.AudioStream], detector: SpeechDetector) -> None:
        self._streams = {stream.index: _Stream(stream) for stream in streams}
        self._detector = detector
        self._speech: list[Floats] = []
        self._steps = 0

    @property
    def heard_until(self) -> float:
        """On the container's clock."""
        return min(stream.heard_until for stream in self._streams.values())

    @property
    def seconds(self) -> float:
        """Of sound that has been decoded, without its gaps."""
        return max(stream.samples for stream in self._streams.values()) / SAMPLE_RATE

    def runs_through(self, time: float) -> bool:
        """Whether the file has sound at a time on the container's clock."""
        return any(
            start <= time <= end for stream in self._streams.values() for start, end in stream.stretches
        )

    def holds(self, packet: av.Packet[Any]) -> bool:
        return packet.stream_index in self._streams

    def decode(self, packet: av.Packet[av.AudioStream]) -> None:
        self._streams[packet.stream_index].decode(packet)

    def cut(self, origin: float, end: float) -> Sound:
        """From where the last cut ended, to `end`. Where the file has no sound there is silence."""
        first, self._steps = self._steps, max(math.ceil(end / SPEECH_STEP), self._steps + 1)
        start, length = first * SPEECH_STEP, (self._steps - first) * STEP
        parts = [stream.take(origin + start, length) for stream in self._streams.values()]
        samples = (np.sum(parts, axis=0) / len(parts)).astype(np.int16)
        self._speech.append(self._detector.probabilities(samples).astype(np.float16))
        return Sound(samples=samples, speech=SpeechActivity(start=start, probability=self._speech[-1]))

    def speech(self) -> SpeechActivity:
        """Of everything that has been cut."""
        return SpeechActivity(start=0.0, probability=np.concatenate(self._speech))


class _Stream:
    def __init__(self, stream: av.AudioStream) -> None:
        self._clock = StreamClock(stream, SPEECH_STEP)
        self._resampler: av.AudioResampler | None = None
        self._form: tuple[str, str, int] | None = None
        self._pieces: list[tuple[float, Integers]] = []  # each with its start on the container's clock
        self.heard_until = -math.inf
        self.samples = 0
        self.stretches: list[list[float]] = []
        """The start and end of each unbroken one."""

    def decode(self, packet: av.Packet[av.AudioStream]) -> None:
        time = self._clock.place(packet)
        try:
            frames = packet.decode()
        except av.FFmpegError:
            return  # it leaves a moment of silence
        if abs(time - self.heard_until) > _DRIFT_SECONDS:
            self.heard_until = time
            self.stretches.append([time, time])
        for frame in frames:
            for mono in self._resampled(frame):
                self._pieces.append((self.heard_until, mono.to_ndarray()[0].astype(np.int16)))
                self.heard_until += mono.samples / SAMPLE_RATE
                self.samples += mono.samples
        self.stretches[-1][1] = self.heard_until

    def take(self, start: float, length: int) -> Integers:
        """(length,) samples from a time. Everything before their end is then forgotten."""
        samples = np.zeros(length, np.int16)
        later = []
        for time, piece in self._pieces:
            at = round((time - start) * SAMPLE_RATE)
            low, high = max(at, 0), min(at + len(piece), length)
            if low < high:
                samples[low:high] = piece[low - at : high - at]
            if at + len(piece) > length:
                later.append((time, piece))
        self._pieces = later
        return samples

    def _resampled(self, frame: av.AudioFrame) -> list[av.AudioFrame]:
        # A broadcast changes between stereo and 5.1 at an advert break, and a resampler takes one form.
        form = (frame.format.name, frame.layout.name, frame.sample_rate)
        if self._resampler is None or form != self._form:
            self._resampler, self._form = av.AudioResampler("s16", "mono", SAMPLE_RATE), form
        frame.pts = None
        return self._resampler.resample(frame)
