"""Cuts, fades and dissolves, from a thumbnail of each frame."""

import math
from collections import deque
from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np
from av import VideoFrame

from castlist_core.media.picture import one_field, planar, plane_array, quarter_turns
from castlist_core.records.arrays import Image
from castlist_core.settings import CutSettings

_WIDTH, _HEIGHT = 48, 28
_INSIDE = np.s_[5 : _HEIGHT - 5, 6 : _WIDTH - 6]  # what letterboxing and pillarboxing leave
_NEIGHBOURS = 4  # frames on each side that show how much the picture moves


def thumbnail(frame: VideoFrame) -> Image:
    """(height * 3/2, width), upright: luma above, and the two chroma planes side by side below."""
    turns = quarter_turns(frame)

    def upright(plane: Image, width: int, height: int, interpolation: int) -> Image:
        small = cv2.resize(
            plane, (height, width) if turns % 2 else (width, height), interpolation=interpolation
        )
        return np.rot90(small, turns) if turns else small

    luma, *colours = (plane_array(plane)[one_field(frame)] for plane in planar(frame).planes)
    # Averaging every pixel would cost a third as much as decoding. Sixteen samples a cell do as well.
    samples = upright(luma, 4 * _WIDTH, 4 * _HEIGHT, cv2.INTER_NEAREST)
    chroma = cv2.hconcat([upright(plane, _WIDTH // 2, _HEIGHT // 2, cv2.INTER_LINEAR) for plane in colours])
    return cv2.vconcat([cv2.resize(samples, (_WIDTH, _HEIGHT), interpolation=cv2.INTER_AREA), chroma])


@dataclass(frozen=True)
class _Seen:
    time: float
    thumbnail: Image
    change: float
    """The distance from the frame before."""
    interval: float
    """The seconds since then."""
    blank: bool


class CutFinder:
    """Takes frames in display order, and judges each once it has seen half a second past it."""

    def __init__(self, settings: CutSettings) -> None:
        self._settings = settings
        self._reach = settings.dissolve_frames
        self._frames: deque[_Seen] = deque()
        self._next = 0  # index in `_frames` of the frame to judge
        self._blend: tuple[float, float] | None = None  # the residual and time of a dissolve's best frame yet
        self._blend_seen = -math.inf
        self.cuts: list[float] = []
        self.settled = 0.0

    def sample(self, frame: VideoFrame) -> Image:
        return thumbnail(frame)

    def differ(self, a: Image, b: Image) -> bool:
        """Whether a cut may lie between two samples."""
        return distance(a, b) > 2 * self._settings.min_distance

    def add(self, time: float, sample: Image) -> None:
        change = distance(self._frames[-1].thumbnail, sample) if self._frames else 0.0
        interval = max(time - self._frames[-1].time, 1e-3) if self._frames else 1.0
        deviation = cv2.meanStdDev(sample[_INSIDE])[1].item()
        self._frames.append(_Seen(time, sample, change, interval, deviation < self._settings.blank_deviation))
        if len(self._frames) - self._next > self._reach:
            self._judge_next()

    def finish(self) -> None:
        while self._next < len(self._frames):
            self._judge_next()
        self._close_dissolve()

    def _judge_next(self) -> None:
        at, frame = self._next, self._frames[self._next]
        if at and self._is_cut(at):
            self._close_dissolve()
            self.cuts.append(frame.time)
        elif at and self._ends_fade(at):
            self._close_dissolve()
            self._add_gradual(frame.time)
        elif (residual := self._blend_residual(at)) is not None:
            self._blend = min(self._blend or (math.inf, 0.0), (residual, frame.time))
            self._blend_seen = frame.time
        elif frame.time - self._blend_seen > self._settings.gradual_seconds:
            self._close_dissolve()
        self.settled = self._blend[1] if self._blend else frame.time
        if at < self._reach:
            self._next += 1
        else:
            self._frames.popleft()

    def _is_cut(self, at: int) -> bool:
        settings, frames = self._settings, self._frames
        change = frames[at].change
        if change < settings.min_distance:
            return False
        left = [self._motion(i, at) for i in range(max(at - _NEIGHBOURS, 0), at)]
        right = [self._motion(i, at) for i in range(at + 1, min(at + _NEIGHBOURS + 1, len(frames)))]
        # The third largest: the two largest may be the ends of a very short shot.
        motion = sorted([0.0, 0.0, *left, *right])[-3]
        last, this = frames[at - 1], frames[at]
        fading = last.blank or this.blank
        if not fading and _correlation(last.thumbnail, this.thumbnail) < settings.unrelated_correlation:
            motion = min(motion, max(left), max(right, default=0.0))
        if change < settings.contrast * motion:
            return False
        before = [last, *self._just_before(at)]
        after = [seen for seen in islice(frames, at, None) if seen.time <= this.time + settings.flash_seconds]
        # The less the picture changes, the more of its structure must.
        alike = np.interp(change, *np.array(settings.max_correlation).T)
        pairs = ((a.thumbnail, b.thumbnail) for a in before for b in after)
        return all(distance(a, b) > change / 2 and _correlation(a, b) < alike for a, b in pairs)

    def _motion(self, of: int, at: int) -> float:
        """A frame's change, scaled up to another's interval if skipped frames make that longer."""
        return self._frames[of].change * max(
            1.0, min(self._frames[at].interval / self._frames[of].interval, 3.0)
        )

    def _ends_fade(self, at: int) -> bool:
        """The first picture after a blank one, unless that was a flash."""
        frames, this = self._frames, self._frames[at]
        if this.blank or not frames[at - 1].blank:
            return False
        pictures = (seen.thumbnail for seen in self._just_before(at) if not seen.blank)
        return all(distance(picture, this.thumbnail) >= this.change / 2 for picture in pictures)

    def _just_before(self, at: int) -> list[_Seen]:
        since = self._frames[at].time - self._settings.flash_seconds
        return [seen for seen in islice(self._frames, at) if seen.time >= since]

    def _blend_residual(self, at: int) -> float | None:
        """How far the frame is from an even blend of two unrelated pictures; None if it is not one."""
        settings, frames = self._settings, self._frames
        for reach in (self._reach // 3, self._reach):
            if not reach <= at < len(frames) - reach:
                break
            first, last = frames[at - reach], frames[at + reach]
            apart = distance(first.thumbnail, last.thumbnail)
            if apart < 2 * settings.min_distance or first.blank or last.blank:
                continue
            blend = cv2.addWeighted(first.thumbnail, 0.5, last.thumbnail, 0.5, 0)
            residual = distance(frames[at].thumbnail, blend) / apart
            if (
                residual < settings.dissolve_residual
                and _correlation(first.thumbnail, last.thumbnail) < settings.dissolve_correlation
                and not any(frames[i].blank for i in range(at - reach, at + reach))
            ):
                return residual
        return None

    def _close_dissolve(self) -> None:
        if self._blend:
            self._add_gradual(self._blend[1])
            self._blend = None

    def _add_gradual(self, time: float) -> None:
        if time - (self.cuts[-1] if self.cuts else 0.0) >= self._settings.gradual_seconds:
            self.cuts.append(time)


def distance(a: Image, b: Image) -> float:
    return cv2.norm(a, b, cv2.NORM_L1) / a.size


def _correlation(a: Image, b: Image) -> float:
    """Of the luma, inside any black bars. A blank picture is like no other."""
    first, second = (picture[_INSIDE].ravel() - picture[_INSIDE].mean() for picture in (a, b))
    return float(first @ second / (math.sqrt((first @ first) * (second @ second)) + 1))
