"""The one read of the source, which gives up segments as it goes."""

import bisect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import av
from av.container import InputContainer

from castlist.shot_detector.clips import ClipCutter
from castlist.shot_detector.cuts import CutFinder
from castlist.shot_detector.extent import Extent
from castlist.shot_detector.listening import Listener
from castlist.shot_detector.papers.histogram_cuts import HistogramCuts
from castlist.shot_detector.papers.homography_cuts import HomographyCuts
from castlist.shot_detector.reel import Reel, Sampled, ShotFinder
from castlist.shot_detector.segments import segment_end
from castlist_core.errors import RefusedInput
from castlist_core.media.source import codec_of, packets_of, picture_stream, states_length, timecode_of
from castlist_core.methods import HistogramCutSettings, HomographyCutSettings, Recipe
from castlist_core.records.base import Span
from castlist_core.records.captions import Captions
from castlist_core.records.footage import Clip, Scan, Sound
from castlist_core.records.runs import Segment
from castlist_core.records.spans import between, merged
from castlist_core.settings import CutSettings, SegmentSettings

_SOUND_LAG_SECONDS = 10.0  # FFmpeg interleaves within this; sound that is any later has ended
_SHORT_SECONDS = 1.0  # a file may end this much before its header says, and be whole
_TS_PACKET_BYTES = (188, 192, 204)  # plain, with a time code as on Blu-ray, and with error correction


@dataclass(frozen=True)
class Footage:
    segment: Segment
    clip: Clip
    sound: Sound | None


class Scanner:
    def __init__(
        self,
        container: InputContainer,
        name: str,
        listener: Listener,
        settings: SegmentSettings,
        recipe: Recipe,
    ) -> None:
        self._container = container
        self._name = name
        self._settings = settings
        self._picture = picture_stream(container, name)
        self._finder = _shot_finder(recipe)
        self._reel = Reel(self._picture, self._finder)
        self._cutter = ClipCutter(
            self._reel, codec_of(self._picture), settings, every_frame=recipe.looks_at_every_frame
        )
        self._listener, self._sound = listener, listener.sound
        self._extent = Extent(container, name, listener.sound)
        self._segments: list[Segment] = []
        self._last_stamp = 0.0  # where any stream's packets end, on the container's clock

    @property
    def expected_seconds(self) -> float | None:
        return self._container.duration / av.time_base if self._container.duration else None

    def read(self) -> Iterator[Footage]:
        for packet in packets_of(self._container):
            if packet.pts is not None:
                ends = (packet.pts + (packet.duration or 0)) * float(packet.time_base)
                self._last_stamp = max(self._last_stamp, ends)
            if packet.stream_index == self._picture.index:
                self._watch(self._reel.decode(packet))
                end = self._segment_end()
                if end is not None and self._has_sound_until(end):
                    yield self._cut(end)
            else:
                self._listener.read(packet, self._reel.clock)
        self._watch(self._reel.finish())
        self._finder.finish()
        if self._reel.origin is None:
            raise RefusedInput(self._name, "none of its frames can be decoded")
        self._extent.check(self._reel.end)
        while end := self._segment_end():
            yield self._cut(end)
        yield self._cut(self._reel.end)

    def scan(self) -> Scan:
        """What was found, once `read` has ended."""
        assert self._reel.display
        return Scan(
            seconds=self._reel.end,
            display=self._reel.display,
            frame_rate=self._reel.frame_rate,
            timecode=timecode_of(self._container),
            shots=between([0.0, *self._finder.cuts, self._reel.end]),
            segments=tuple(self._segments),
            damaged=merged([*self._reel.damaged, *self._lost_middles(), *self._lost_ending()]),
            speech=self._sound.speech() if self._sound else None,
            states_length=states_length(self._container),
        )

    def captions(self) -> Captions:
        return self._listener.captions.captions(self._reel.origin or 0, self._reel.end)

    @property
    def _start(self) -> float:
        return self._segments[-1].end if self._segments else 0.0

    def _watch(self, frames: Iterable[Sampled]) -> None:
        for frame in frames:
            self._extent.add_frame(frame.start)
            self._finder.add(*frame)

    def _segment_end(self) -> float | None:
        full = self._reel.held_bytes > self._settings.max_bytes
        return segment_end(self._start, self._finder.cuts, self._finder.settled, self._settings, full=full)

    def _has_sound_until(self, end: float) -> bool:
        if not self._sound or self._reel.end > end + _SOUND_LAG_SECONDS:
            return True
        return self._sound.heard_until - (self._reel.origin or 0) > end + 0.1

    def _cut(self, end: float) -> Footage:
        segment = Segment(index=len(self._segments), start=self._start, end=end)
        self._segments.append(segment)
        cuts = self._finder.cuts
        inside = cuts[bisect.bisect_right(cuts, segment.start) : bisect.bisect_left(cuts, end)]
        clip = self._cutter.cut(between([segment.start, *inside, end]))
        return Footage(segment, clip, self._sound.cut(self._reel.origin or 0, end) if self._sound else None)

    def _lost_middles(self) -> list[Span]:
        """Where the sound goes on, a hole in the picture is only a frame that is held."""
        sound, origin = self._sound, self._reel.origin or 0
        return [
            h for h in self._reel.holes if not (sound and sound.runs_through(origin + (h.start + h.end) / 2))
        ]

    def _lost_ending(self) -> list[Span]:
        """What the header promises and the file does not hold."""
        start = (self._container.start_time or 0) / av.time_base
        # Matroska counts its length from zero and other containers from their start, so take the shorter.
        lost = (self.expected_seconds or 0) + min(start, 0) - self._last_stamp
        if lost <= _SHORT_SECONDS:
            lost = _SHORT_SECONDS if self._is_torn() else 0
        return [Span(start=self._reel.end, end=self._reel.end + lost)] if lost else []

    def _is_torn(self) -> bool:
        """A transport stream states no length, but one that is whole ends with a whole packet."""
        size = self._container.size or 0
        return self._container.format.name == "mpegts" and all(size % packet for packet in _TS_PACKET_BYTES)


def _shot_finder(recipe: Recipe) -> ShotFinder:
    match recipe.cuts:
        case CutSettings():
            return CutFinder(recipe.cuts)
        case HistogramCutSettings():
            return HistogramCuts(recipe.cuts)
        case HomographyCutSettings():
            return HomographyCuts(recipe.cuts)
