"""The sample's subtitles, which name nobody, and its script, which has no times."""

from collections.abc import Sequence

import pysubs2

from castlist.demo.story import Shot


def subtitles_of(shots: Sequence[Shot]) -> str:
    """SRT, with a dash before each speaker's line where a cue has two."""
    cues = pysubs2.SSAFile()
    for shot in shots:
        dash = "- " if len(shot.cue) > 1 else ""
        text = r"\N".join(f"{dash}{line.text}" for line in shot.cue)
        cues.append(pysubs2.SSAEvent(round(shot.cue[0].start * 1000), round(shot.cue[-1].end * 1000), text))
    return cues.to_string("srt")


def script_of(shots: Sequence[Shot]) -> str:
    """A plain-text transcript with scene headings."""
    paragraphs = []
    for shot in shots:
        if shot.heading:
            paragraphs.append(shot.heading)
        paragraphs.extend(f"{line.speaker.name}: {line.text}" for line in shot.cue)
    return "\n\n".join(paragraphs) + "\n"
