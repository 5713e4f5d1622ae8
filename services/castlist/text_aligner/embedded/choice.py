"""Choose the subtitle track that holds the dialogue."""

import re
from collections.abc import Sequence

from castlist_core.errors import RefusedInput
from castlist_core.languages import same_language
from castlist_core.records.captions import CaptionTrack

# Tracks that are not the dialogue often say so only in their title.
_PARTIAL_TITLE = re.compile(r"(?<!non-)(?<!not )\b(?:forced|signs|commentary)\b", re.IGNORECASE)
_FULL_SHARE = 0.2  # of the fullest track's packets; below it, a track only translates signs and asides


def choose_track(tracks: Sequence[CaptionTrack], language: str | None, video_name: str) -> CaptionTrack:
    """A full track in the language: the default one, else text before bitmaps, else the first."""
    offered = [track for track in tracks if not language or same_language(track.language, language)]
    offered = offered or [track for track in tracks if not track.language]
    if not offered:
        languages = ", ".join(dict.fromkeys(str(track.language) for track in tracks))
        raise RefusedInput(video_name, f"it has no subtitles in '{language}', only: {languages}")

    def is_partial(track: CaptionTrack) -> bool:
        # Formats differ in their packets per cue, so only like is compared with like.
        fullest = max(len(other.captions) for other in offered if other.codec == track.codec)
        is_sparse = not track.too_large and len(track.captions) < _FULL_SHARE * fullest
        return track.forced or is_sparse or bool(_PARTIAL_TITLE.search(track.title or ""))

    # The language is settled first, so that a handier track in another one is never taken instead.
    first = min(offered, key=lambda track: (_is_empty(track), is_partial(track), not track.default))
    alike = [track for track in offered if track is first or same_language(track.language, first.language)]
    return min(
        alike,
        key=lambda track: (
            _is_empty(track),
            is_partial(track),
            track.too_large,
            not track.default,
            track.bitmap,
        ),
    )


def _is_empty(track: CaptionTrack) -> bool:
    return not (track.captions or track.too_large)
