"""Tell a subtitle file's format from its content, and read it."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from castlist.text_aligner.safe_xml import parse_xml
from castlist.text_aligner.subtitles import ebu_stl, microdvd, scc, srt_and_webvtt, substation, ttml
from castlist.text_aligner.subtitles.cue import OPEN_CUE_SECONDS, Cue, MalformedSubtitles, UnknownFrameRate
from castlist.text_aligner.text_file import TextFile
from castlist_core.errors import FrameRateNeeded, RefusedInput


def read_subtitles(file: TextFile, frame_rate: float | None = None) -> list[Cue]:
    """The cues that are shown for some time, each once, in time order and on the file's own clock.

    `frame_rate` serves a file that counts frames and states no rate. Raises `FrameRateNeeded` if it
    is missed, and `RefusedInput` for any other file that cannot be read.
    """
    try:
        cues = dict.fromkeys(_read_cues(file, frame_rate))  # typesetters repeat a cue on several layers
    except UnknownFrameRate as error:
        cause = "it counts frames and states no frame rate. Give the video, or the rate with --fps"
        raise FrameRateNeeded(file.name, cause) from error
    except MalformedSubtitles as error:
        raise RefusedInput(file.name, str(error)) from error
    shown = sorted((cue for cue in cues if cue.end > cue.start), key=lambda cue: cue.start)
    return list(_with_ends(shown))


def _read_cues(file: TextFile, frame_rate: float | None) -> Iterable[Cue]:
    file.check_size()
    if ebu_stl.recognises(file.content):
        return ebu_stl.read_cues(file.content)
    text = file.text(page_break=" ")
    if ttml.recognises(text):
        return ttml.read_cues(parse_xml(file), frame_rate)
    if scc.recognises(text):
        return scc.read_cues(text)
    if substation.recognises(text):
        return substation.read_cues(text)
    if srt_and_webvtt.recognises(text):
        return srt_and_webvtt.read_cues(text)
    if microdvd.recognises(text):
        return microdvd.read_cues(text, frame_rate)
    raise MalformedSubtitles("no SRT, WebVTT, ASS/SSA, MicroDVD, TTML, EBU-STL or SCC cues were found in it")


def _with_ends(cues: Sequence[Cue]) -> Iterator[Cue]:
    """End each cue that the file leaves open, at the latest when the next one starts."""
    starts = [*(cue.start for cue in cues), math.inf]
    for cue in cues:
        if cue.end == math.inf:
            cue = replace(cue, end=min(starts[bisect_right(starts, cue.start)], cue.start + OPEN_CUE_SECONDS))
        yield cue
