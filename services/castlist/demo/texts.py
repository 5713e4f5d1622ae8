"""The sample's subtitles, which name nobody, and its script, which has no times."""

from collections.abc import Sequence

from castlist.demo.story import Shot


def subtitles_of(shots: Sequence[Shot]) -> str:
    """SRT, with a dash before each speaker's line where a cue has two."""
    cues = []
    for number, shot in enumerate(shots, start=1):
        dash = "- " if len(shot.cue) > 1 else ""
        text = "".join(f"{dash}{line.text}\n" for line in shot.cue)
        cues.append(f"{number}\n{_timestamp(shot.cue[0].start)} --> {_timestamp(shot.cue[-1].end)}\n{text}")
    return "\n".join(cues)


def script_of(shots: Sequence[Shot]) -> str:
    """A plain-text transcript with scene headings."""
    paragraphs = []
    for shot in shots:
        if shot.heading:
            paragraphs.append(shot.heading)
        paragraphs.extend(f"{line.speaker.name}: {line.text}" for line in shot.cue)
    return "\n\n".join(paragraphs) + "\n"


def _timestamp(time: float) -> str:
    seconds, milliseconds = divmod(round(time * 1000), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},{milliseconds:03}"
