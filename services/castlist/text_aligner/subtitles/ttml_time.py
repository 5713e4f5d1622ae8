"""TTML's time expressions, and the parameters that give them their meaning."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from castlist.text_aligner.subtitles.cue import MalformedSubtitles
from castlist.text_aligner.subtitles.timecode import frame_number

_OFFSET = re.compile(r"(\d{1,18}(?:\.\d+)?)(h|ms|m|s|f|t|)")
_CLOCK = re.compile(r"(?:(\d{1,6}):)?(\d\d?):(\d\d?(?:[.,]\d+)?)")
_TIMECODE = re.compile(r"(\d{1,6}):(\d\d):(\d\d)[:;](\d{1,3})(?:\.\d+)?")
_POSITIVE = r"([1-9]\d{0,11}(?:\.\d+)?)"
_RATE = re.compile(rf"{_POSITIVE}(?:[ :]+{_POSITIVE})?")
_DEFAULT_FRAME_RATE = 30.0
"""Frames a second, as TTML lays down for when neither the file nor the video gives a rate."""


@dataclass(frozen=True)
class TimeBase:
    frame_rate: float
    tick_rate: float
    is_smpte: bool
    drops_frames: bool

    @classmethod
    def of(cls, parameters: Mapping[str, str], video_rate: float | None) -> Self:
        """From the root's attributes, named without their namespaces."""
        frame_rate, tick_rate = video_rate or _DEFAULT_FRAME_RATE, 1.0
        if "frameRate" in parameters:
            frame_rate = _rate(parameters, "frameRate") * _rate(parameters, "frameRateMultiplier")
            tick_rate = frame_rate * _rate(parameters, "subFrameRate")
        return cls(
            frame_rate,
            _rate(parameters, "tickRate") if "tickRate" in parameters else tick_rate,
            is_smpte=parameters.get("timeBase") == "smpte",
            drops_frames=parameters.get("dropMode") == "dropNTSC",
        )

    def seconds(self, time: str) -> float:
        if found := _OFFSET.fullmatch(time):
            units = {"h": 3600, "m": 60, "ms": 0.001, "f": 1 / self.frame_rate, "t": 1 / self.tick_rate}
            return float(found[1]) * units.get(found[2], 1)
        if found := _CLOCK.fullmatch(time):
            return 3600 * int(found[1] or 0) + 60 * int(found[2]) + float(found[3].replace(",", "."))
        if found := _TIMECODE.fullmatch(time):
            hours, minutes, seconds, frames = map(int, found.groups())
            if not self.is_smpte:
                return 3600 * hours + 60 * minutes + seconds + frames / self.frame_rate
            frame = frame_number(
                hours, minutes, seconds, frames, round(self.frame_rate), drops=self.drops_frames
            )
            return frame / self.frame_rate
        raise MalformedSubtitles(f'the time "{time[:60]}" cannot be read')


def _rate(parameters: Mapping[str, str], name: str) -> float:
    if found := _RATE.fullmatch(parameters.get(name, "1")):
        return float(found[1]) / float(found[2] or 1)
    raise MalformedSubtitles(f'its {name}, "{parameters[name][:60]}", is not a positive number')
