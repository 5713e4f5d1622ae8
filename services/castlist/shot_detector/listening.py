"""All that is in a source but its picture: the sound and the subtitle tracks."""

from typing import Any

import av
from av.container import InputContainer

from castlist.shot_detector.captions import CaptionReader
from castlist.shot_detector.extent import Extent
from castlist.shot_detector.soundtrack import Soundtrack, SpeechDetector, sound_streams
from castlist_core.media.clock import StreamClock
from castlist_core.media.source import frame_rate_of, packets_of, picture_stream, states_length, timecode_of
from castlist_core.models.folder import ModelFolder
from castlist_core.records.captions import Captions
from castlist_core.records.footage import Timeline

_STRETCH_SECONDS = 30.0  # sound is held for about this long, which bounds memory


class Listener:
    def __init__(self, container: InputContainer, models: ModelFolder, language: str | None) -> None:
        streams = sound_streams(container, language)
        self.sound = Soundtrack(streams, SpeechDetector(models)) if streams else None
        self.captions = CaptionReader(container)

    def read(self, packet: av.Packet[Any], picture_clock: StreamClock) -> None:
        if self.sound and self.sound.holds(packet):
            self.sound.decode(packet)
        else:
            self.captions.read(packet, picture_clock.shift)


def listen(
    container: InputContainer, name: str, models: ModelFolder, language: str | None
) -> tuple[Timeline, Captions]:
    """What aligning text needs of a video, for the price of decoding its sound."""
    picture = picture_stream(container, name)
    clock, listener = StreamClock(picture, 1 / frame_rate_of(picture)), Listener(container, models, language)
    origin = float((picture.start_time or 0) * (picture.time_base or 0))
    extent = Extent(container, name, listener.sound)
    seconds = heard = 0.0
    for packet in packets_of(container):
        if packet.stream_index == picture.index:
            time = clock.place(packet) - origin
            extent.add_frame(time)
            seconds = max(seconds, time + clock.length(packet))
        else:
            listener.read(packet, clock)
        if listener.sound and listener.sound.heard_until - origin > heard + _STRETCH_SECONDS + 1:
            extent.check(heard := heard + _STRETCH_SECONDS)
            listener.sound.cut(origin, heard)
    extent.check(seconds)
    if listener.sound:
        listener.sound.cut(origin, seconds)
    timeline = Timeline(
        seconds=seconds,
        frame_rate=frame_rate_of(picture),
        timecode=timecode_of(container),
        damaged=(),
        speech=listener.sound.speech() if listener.sound else None,
        states_length=states_length(container),
    )
    return timeline, listener.captions.captions(origin, seconds)
