"""The sound as it is read: 16 kHz mono, on the picture's clock."""

from __future__ import annotations

import math

import av
import numpy as np

from castlist.shot_detector.clock import StreamClock
from castlist.shot_detector.speech import STEP, SpeechDetector
from castlist_core.records.arrays import Floats, Integers
from castlist_core.records.footage import SAMPLE_RATE, SPEECH_STEP, Sound, SpeechActivity

_DRIFT_SECONDS = 0.05  # timestamps are believed over the count of samples once they differ by this


class Soundtrack:
    def __init__(self, stream: av.AudioStream, detector: SpeechDetector) -> None:
        self.stream = stream
        self._detector = detector
        self._clock = StreamClock(stream, SPEECH_STEP)
        self._resampler: av.AudioResampler | None = None
        self._form: tuple[str, str, int] | None = None
        self._pieces: list[tuple[float, Integers]] = []  # each with its start on the container's clock
        self._speech: list[Floats] = []
        self._steps = 0
        self.heard_until = -math.inf
        """On the container's clock."""

    def decode(self, packet: av.Packet[av.AudioStream]) -> None:
        time = self._clock.place(packet)
        try:
            frames = packet.decode()
        except av.FFmpegError:
            return  # it leaves a moment of silence
        if abs(time - self.heard_until) > _DRIFT_SECONDS:
            self.heard_until = time
        for frame in frames:
            for mono in self._resampled(frame):
                self._pieces.append((self.heard_until, mono.to_ndarray()[0].astype(np.int16)))
                self.heard_until += mono.samples / SAMPLE_RATE

    def cut(self, origin: float, end: float) -> Sound:
        """From where the last cut ended, to `end`. Where the file has no sound there is silence."""
        first, self._steps = self._steps, max(math.ceil(end / SPEECH_STEP), self._steps + 1)
        samples = np.zeros((self._steps - first) * STEP, np.int16)
        later = []
        for time, piece in self._pieces:
            at = round((time - origin) * SAMPLE_RATE) - first * STEP
            low, high = max(at, 0), min(at + len(piece), len(samples))
            if low < high:
                samples[low:high] = piece[low - at : high - at]
            if at + len(piece) > len(samples):
                later.append((time, piece))
        self._pieces = later
        self._speech.append(self._detector.probabilities(samples).astype(np.float16))
        return Sound(
            samples=samples, speech=SpeechActivity(start=first * SPEECH_STEP, probability=self._speech[-1])
        )

    def speech(self) -> SpeechActivity:
        """Of everything that has been cut."""
        return SpeechActivity(start=0.0, probability=np.concatenate(self._speech))

    def _resampled(self, frame: av.AudioFrame) -> list[av.AudioFrame]:
        # A broadcast changes between stereo and 5.1 at an advert break, and a resampler takes one form.
        form = (frame.format.name, frame.layout.name, frame.sample_rate)
        if self._resampler is None or form != self._form:
            self._resampler, self._form = av.AudioResampler("s16", "mono", SAMPLE_RATE), form
        frame.pts = None
        return self._resampler.resample(frame)
