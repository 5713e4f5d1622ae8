"""Read EBU-STL (EBU Tech 3264): a header, then blocks that each hold a subtitle or a part of one.

Only ttconv's character table is used. Its reader moves or drops a subtitle that overlaps the one
before, and shows translators' comments as dialogue.
"""

import re
import struct
from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from castlist.text_aligner.subtitles.cue import Cue, MalformedSubtitles
from castlist.text_aligner.subtitles.rows import RowReader, StyledText

_HEADER_BYTES = 1024
_SIGNATURE = re.compile(rb"...STL([1-9]\d)\.01", re.DOTALL)
_CHARACTER_TABLE = slice(12, 14)
_PROGRAMME_START = slice(256, 264)
_CODECS = {b"01": "iso8859_5", b"02": "iso8859_6", b"03": "iso8859_7", b"04": "iso8859_8"}

_BLOCK = struct.Struct("<3xBB4s4s2x?112s")
_LAST_BLOCK = 0xFF
_USER_DATA = range(0xF0, 0xFF)
_ADDS_TO_PREVIOUS = (2, 3)

_NEW_ROW, _PADDING = b"\x8a", b"\x8f"
_CODE_OR_TEXT = re.compile(rb"([\x00-\x1f])|([\x20-\x7e\xa0-\xff]+)")
_WHITE = 7
"""The last of teletext's colour codes, and the colour in which each row starts."""


class _Subtitle(NamedTuple):
    start: float
    end: float
    adds_to_previous: bool
    text: bytes


def recognises(content: bytes) -> bool:
    return bool(_SIGNATURE.match(content))


def read_cues(content: bytes) -> Iterator[Cue]:
    if len(content) < _HEADER_BYTES or (len(content) - _HEADER_BYTES) % _BLOCK.size:
        raise MalformedSubtitles("this EBU-STL file is cut short: it ends inside a block")
    frame_rate = int(content[6:8])
    subtitles = list(_subtitles(content[_HEADER_BYTES:], frame_rate))
    if len(subtitles) > 1 and subtitles[0].end <= _programme_start(content, frame_rate) <= subtitles[1].start:
        del subtitles[0]  # "subtitle zero" identifies the programme, and is never shown

    decode, reader = _decoder(content[_CHARACTER_TABLE]), RowReader()
    for subtitle, following in zip_longest(subtitles, subtitles[1:]):
        # A cumulative subtitle stays on screen, but has been said by the time that the next is added.
        is_added_to = following and following.adds_to_previous and following.start > subtitle.start
        end = min(subtitle.end, following.start) if is_added_to else subtitle.end
        rows = (_spans(row, decode) for row in subtitle.text.split(_NEW_ROW))
        yield Cue(subtitle.start, end, reader.lines(rows))


def _subtitles(blocks: bytes, frame_rate: int) -> Iterator[_Subtitle]:
    parts: list[bytes] = []
    for extension, cumulative, time_in, time_out, is_comment, text in _BLOCK.iter_unpack(blocks):
        if is_comment or extension in _USER_DATA:
            continue
        parts.append(text.replace(_PADDING, b""))
        if extension == _LAST_BLOCK:
            start, end = _seconds(time_in, frame_rate), _seconds(time_out, frame_rate)
            yield _Subtitle(start, end, cumulative in _ADDS_TO_PREVIOUS, b"".join(parts))
            parts.clear()
    if parts:
        raise MalformedSubtitles("this EBU-STL file is cut short: it ends inside a subtitle")


def _programme_start(content: bytes, frame_rate: int) -> float:
    digits = content[_PROGRAMME_START]
    if not digits.isdigit():
        return 0.0
    return _seconds(bytes(int(digits[at : at + 2]) for at in range(0, len(digits), 2)), frame_rate)


def _seconds(timecode: bytes, frame_rate: int) -> float:
    hours, minutes, seconds, frames = timecode
    return 3600 * hours + 60 * minutes + seconds + frames / frame_rate


def _decoder(table: bytes) -> Callable[[bytes], str]:
    from ttconv.stl import iso6937  # here, as few files need it

    if codec := _CODECS.get(table):
        return lambda text: text.decode(codec, "replace")
    return lambda text: iso6937.decode(text, "replace")[0]


def _spans(row: bytes, decode: Callable[[bytes], str]) -> Iterator[StyledText]:
    colour = _WHITE
    for code, text in _CODE_OR_TEXT.findall(row):
        if code and ord(code) <= _WHITE:
            colour = ord(code)
        yield StyledText(decode(text) if text else " ", str(colour))  # a teletext code is shown as a space
