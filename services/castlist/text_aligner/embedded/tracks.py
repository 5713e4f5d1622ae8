"""The subtitle track that holds the dialogue, and its cues."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from castlist.text_aligner.subtitles.cue import Cue
from castlist_core.errors import RefusedInput
from castlist_core.languages import same_language
from castlist_core.records.captions import Captions, CaptionTrack

# Tracks that are not the dialogue often say so only in their title.
_PARTIAL_TITLE = re.compile(r"(?<!non-)(?<!not )\b(?:forced|signs|commentary)\b", re.IGNORECASE)
_FULL_SHARE = 0.2  # of the fullest track's packets; below it, a track only translates signs and asides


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


def choose_track(tracks: Sequence[CaptionTrack], language: str | None, video_name: str) -> CaptionTrack:
    """A full track in the language: the default one, else text before bitmaps, else the first."""
    offered = [track for track in tracks if not language or same_language(track.language, language)]
    offered = offered or [track for track in tracks if not track.language]
    if not offered:
        languages = ", ".join(dict.fromkeys(str(track.language) for track in tracks))
        raise RefusedInput(video_name, f"it has no subtitles in '{language}', only: {languages}")

    def lack(track: CaptionTrack) -> tuple[bool, bool]:
        """Whether it is empty, and whether it is partial."""
        # Formats differ in their packets per cue, so only like is compared with like.
        fullest = max(len(other.captions) for other in offered if other.codec == track.codec)
        is_sparse = not track.too_large and len(track.captions) < _FULL_SHARE * fullest
        is_partial = track.forced or is_sparse or bool(_PARTIAL_TITLE.search(track.title or ""))
        return not (track.captions or track.too_large), is_partial

    # The language is settled first, so that a handier track in another one is never taken instead.
    first = min(offered, key=lambda track: (lack(track), not track.default))
    alike = [track for track in offered if track is first or same_language(track.language, first.language)]
    return min(alike, key=lambda track: (lack(track), track.too_large, not track.default, track.bitmap))
