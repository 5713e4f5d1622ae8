"""Read a bitmap track."""

from collections.abc import Iterator
from dataclasses import replace

from castlist.text_aligner.embedded.bitmaps import Grey, bitmaps
from castlist.text_aligner.embedded.repair import repair
from castlist.text_aligner.embedded.tesseract import Tesseract
from castlist.text_aligner.subtitles.cue import Cue, CueLine
from castlist_core.errors import RefusedInput
from castlist_core.languages import same_language
from castlist_core.records.captions import CaptionTrack

MAX_PICTURES = 20_000  # ten times a film's; it bounds the time that one video can take
_REDRAW_SECONDS = 0.01  # under a frame: the same text after a gap this short never left the screen


def bitmap_cues(track: CaptionTrack, video_name: str) -> list[Cue]:
    times: list[tuple[float, float]] = []

    def pictures() -> Iterator[Grey]:
        for bitmap in bitmaps(track):
            if len(times) == MAX_PICTURES:
                raise RefusedInput(video_name, f"its subtitles have more than {MAX_PICTURES:,} pictures")
            times.append((bitmap.start, bitmap.end))
            yield bitmap.picture

    texts = list(Tesseract(track.language, video_name).read(pictures()))
    cues: list[Cue] = []
    for (start, end), text in zip(times, repair(texts, same_language(track.language, "en")), strict=True):
        lines = tuple(CueLine(line.strip()) for line in text.splitlines() if line.strip())
        if cues and cues[-1].lines == lines and start - cues[-1].end < _REDRAW_SECONDS:
            cues[-1] = replace(cues[-1], end=end)  # a step of a fade
        else:
            cues.append(Cue(start, end, lines))
    return cues
