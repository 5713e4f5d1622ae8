"""Read a text track."""

from collections.abc import Iterator

import pysubs2
from av.subtitles.subtitle import AssSubtitle

from castlist.text_aligner.embedded.decoding import decoded
from castlist.text_aligner.subtitles import srt_and_webvtt
from castlist.text_aligner.subtitles.cue import Cue, CueLine
from castlist_core.records.captions import Caption, CaptionTrack

# FFmpeg's decoders for these drop `<v Ann>`, and a whole cue for one byte that is not UTF-8.
_MARKED_UP = ("srt", "subrip", "webvtt")
_ANY_TIMING = "00:00:00.000 --> 00:00:01.000\n"
_ASS_FIELDS = 9  # ReadOrder, Layer, Style, Name, MarginL, MarginR, MarginV, Effect, Text
_UNTIMED_SECONDS = 7.0  # the longest that subtitlers leave a cue up


def text_cues(track: CaptionTrack) -> Iterator[Cue]:
    shown = list(_marked_up(track) if track.codec in _MARKED_UP else _as_ass(track))
    for at, (caption, lines) in enumerate(shown, start=1):
        until_next = shown[at][0].start - caption.start if at < len(shown) else _UNTIMED_SECONDS
        seconds = caption.seconds or min(until_next, _UNTIMED_SECONDS)
        yield Cue(caption.start, caption.start + seconds, lines)


def _marked_up(track: CaptionTrack) -> Iterator[tuple[Caption, tuple[CueLine, ...]]]:
    for caption in track.captions:
        # The arrow is escaped so that nothing in the text is taken for another cue's times.
        body = caption.content.decode(errors="replace").replace("\0", "").replace("->", "-&gt;")
        cues = srt_and_webvtt.read_cues(_ANY_TIMING + "\n".join(body.splitlines()))
        yield caption, tuple(line for cue in cues for line in cue.lines)


def _as_ass(track: CaptionTrack) -> Iterator[tuple[Caption, tuple[CueLine, ...]]]:
    """FFmpeg decodes every text format into ASS events."""
    for caption, shown in decoded(track):
        events = (part.ass.decode(errors="replace") for part in shown if isinstance(part, AssSubtitle))
        yield caption, tuple(line for event in events for line in _event_lines(event))


def _event_lines(line: str) -> list[CueLine]:
    fields = line.split(",", _ASS_FIELDS - 1)
    event = pysubs2.SSAEvent(text=fields[-1])
    if len(fields) < _ASS_FIELDS or event.is_drawing:
        return []
    first, *rest = event.plaintext.strip().split("\n")
    return [CueLine(first, fields[3].strip()), *map(CueLine, rest)]
