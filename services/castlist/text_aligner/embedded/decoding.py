"""Run a stored track through FFmpeg's decoder."""

from collections.abc import Iterator
from typing import cast

import av
from av.subtitles.codeccontext import SubtitleCodecContext
from av.subtitles.subtitle import SubtitleSet

from castlist_core.records.captions import Caption, CaptionTrack


def decoded(track: CaptionTrack) -> Iterator[tuple[Caption, SubtitleSet]]:
    """Each caption that changes the screen, with what it shows. A damaged one is skipped."""
    assert track.codec
    decoder = cast(SubtitleCodecContext, av.CodecContext.create(track.codec, "r"))
    decoder.extradata = track.extradata
    for caption in track.captions:
        packet = av.Packet(len(caption.content))  # allocated by FFmpeg, with the padding that decoders read
        packet.update(caption.content)
        try:
            shown = decoder.decode2(packet)
        except av.FFmpegError:
            continue
        if shown is not None:
            yield caption, shown
