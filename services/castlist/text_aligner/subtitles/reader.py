"""Tell a subtitle file's format from its content, and read it."""

from castlist.text_aligner.subtitles import srt_and_webvtt, substation
from castlist.text_aligner.subtitles.cue import Cue, MalformedSubtitles
from castlist.text_aligner.text_file import TextFile
from castlist_core.errors import RefusedInput

_FORMATS = (
    (substation.recognises, substation.read_cues),
    (srt_and_webvtt.recognises, srt_and_webvtt.read_cues),
)


def read_subtitles(file: TextFile, frame_rate: float | None = None) -> list[Cue]:
    """The cues that are shown for some time, each once and in time order."""
    text = file.text()
    read_cues = next((read for recognises, read in _FORMATS if recognises(text)), None)
    if read_cues is None:
        raise RefusedInput(file.name, "no SRT, WebVTT or ASS/SSA cues were found in it")
    try:
        cues = dict.fromkeys(read_cues(text))  # typesetters repeat a cue on several layers
    except MalformedSubtitles as error:
        raise RefusedInput(file.name, str(error)) from error
    return sorted((cue for cue in cues if cue.end > cue.start), key=lambda cue: cue.start)
