"""The cues of the subtitle track that a run should use."""

from collections.abc import Iterable
from dataclasses import replace

from castlist.text_aligner.embedded.choice import choose_track
from castlist.text_aligner.subtitles.cue import Cue
from castlist_core.errors import RefusedInput
from castlist_core.records.captions import Captions, CaptionTrack


def embedded_cues(captions: Captions, language: str | None, video_name: str) -> list[Cue] | None:
    """The cues shown during the picture, each once and in time order. None if there is no track."""
    if not captions.tracks:
        return None
    track = choose_track(captions.tracks, language, video_name)
    cues = dict.fromkeys(  # typesetters repeat a cue on several layers
        replace(cue, start=max(cue.start, 0.0), end=min(cue.end, captions.end))
        for cue in _read(track, video_name)
        if any(line.text for line in cue.lines)
    )
    return sorted((cue for cue in cues if cue.end > cue.start), key=lambda cue: cue.start)


def _read(track: CaptionTrack, video_name: str) -> Iterable[Cue]:
    if track.too_large:
        raise RefusedInput(
            video_name,
            "its subtitle tracks are too large to keep: remove the others, or give a subtitle file",
        )
    if track.codec is None:
        raise RefusedInput(
            video_name, "its subtitles are in a format that cannot be read, such as teletext: give a file"
        )
    # Imported here, as a run with a subtitle file needs neither FFmpeg nor OpenCV.
    if track.bitmap:
        from castlist.text_aligner.embedded.ocr import bitmap_cues

        return bitmap_cues(track, video_name)
    from castlist.text_aligner.embedded.text import text_cues

    return text_cues(track)
