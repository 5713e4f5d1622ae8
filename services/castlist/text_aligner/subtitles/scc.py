"""Read Scenarist SCC: the CEA-608 codes that drive a caption decoder, two bytes a frame."""

import re
from collections.abc import Iterator

from castlist.text_aligner.subtitles.cue import Cue, MalformedSubtitles
from castlist.text_aligner.subtitles.timecode import frame_number

_SIGNATURE = re.compile(r"^[^\S\n]*Scenarist_SCC", re.MULTILINE | re.IGNORECASE)
_LINE = re.compile(r"(\d\d?):(\d\d)[:;](\d\d)([:;.,])(\d\d)((?:\s+[0-9a-f]{4})*)", re.IGNORECASE)
_OPENS_WITH_TIME = re.compile(r"\w\w?:\w\w[:;]")
_NOMINAL_RATE = 30
_FRAME_SECONDS = 1001 / 30000


def recognises(text: str) -> bool:
    return bool(_SIGNATURE.search(text))


def read_cues(text: str) -> list[Cue]:
    from castlist.text_aligner.subtitles.cea608 import decode_captions  # here, as it loads ttconv

    return decode_captions(_timed_words(text))


def _timed_words(text: str) -> Iterator[tuple[float, int]]:
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        if found := _LINE.fullmatch(line):
            hours, minutes, seconds, frames = map(int, found.group(1, 2, 3, 5))
            first = frame_number(hours, minutes, seconds, frames, _NOMINAL_RATE, drops=found[4] != ":")
            for frame, word in enumerate(found[6].split(), start=first):
                yield frame * _FRAME_SECONDS, int(word, 16)
        elif _OPENS_WITH_TIME.match(line):
            raise MalformedSubtitles(f"line {number} is not a timecode and caption codes: {line[:60]}")
