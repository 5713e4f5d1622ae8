"""Read SRT and WebVTT, which both put a cue's text under a line `START --> END`.

pysubs2 is not used for these: it joins a cue to the one before when a time is short of digits,
reads WebVTT's identifiers and notes as dialogue, and drops its voices.
"""

import html
import re
from collections.abc import Iterator

from castlist.text_aligner.subtitles.cue import Cue, CueLine, MalformedSubtitles

_TIME = r"(?:\d{1,3}:)?\d{1,2}:\d{1,2}(?:[,.:]\d{1,6})?"
_TIMING = re.compile(
    rf"^[^\S\n]*(?:\d+ +)?({_TIME})[^\S\n]*[-–—]+ ?>[^\S\n]*({_TIME})(?![\d:]).*$", re.MULTILINE
)
_BROKEN_TIMING = re.compile(r"^.{0,20}\d:\d.{0,20}-->.*$", re.MULTILINE)
_BROKEN_CUE = re.compile(rf"((?>{_BROKEN_TIMING.pattern}))\n\s*+(?!.*-->)\S", re.MULTILINE)
_WEBVTT = re.compile(r"^[^\S\n]*WEBVTT", re.MULTILINE | re.IGNORECASE)
_IDENTIFIER_AT_END = re.compile(r"\n[^\S\n]*\n.+\n\Z|\n(?=.*-->).*\n\Z")
_COMMENT = re.compile(r"\n[^\S\n]*\n(?:NOTE|STYLE|REGION)\b.*(?:\n(?!.*-->)[^\S\n]*\S.*)*")
_NUMBER_AT_END = re.compile(r"(?:^|\n)[^\S\n]*\d+[^\S\n]*\Z")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>", re.IGNORECASE)
_MARKUP = re.compile(r"<[a-z/][^<>]*>|<[\d:.]+>|\{\\[^{}]*\}", re.IGNORECASE)
_RUBY_GLOSS = re.compile(r"<rt\b[^<>]*>[^<>]*(?=</(?:rt|ruby)>)", re.IGNORECASE)
_UNCLOSED_TAG = re.compile(r"<[^\s>]{0,20}\s*\Z")
_LINE_BREAK = re.compile(r"\\N|<br ?/?>", re.IGNORECASE)


def recognises(text: str) -> bool:
    return bool(_TIMING.search(text))


def read_cues(text: str) -> Iterator[Cue]:
    is_webvtt = bool(_WEBVTT.search(text))
    if is_webvtt:  # blanked, not cut, so that messages count lines as the file does
        text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    header, *fields = _TIMING.split(text)
    starts, ends, bodies = fields[0::3], fields[1::3], fields[2::3]
    if broken := _BROKEN_CUE.search("\n".join([header, *bodies])):
        line = text.count("\n", 0, text.index(broken[1])) + 1
        raise MalformedSubtitles(f"line {line} has times that cannot be read: {broken[1].strip()[:60]}")
    # SRT is met without numbers and without blank lines, so only the file's habit tells a cue's
    # number from a number that is spoken.
    numbers = sum(bool(_NUMBER_AT_END.search(before.rstrip())) for before in [header, *bodies[:-1]])
    is_numbered = 2 * numbers >= len(bodies)
    for at, (start, end, body) in enumerate(zip(starts, ends, bodies, strict=True), start=1):
        if at < len(bodies) and is_webvtt and _IDENTIFIER_AT_END.search(body):
            body = _IDENTIFIER_AT_END.sub("", body)
        elif at < len(bodies) and is_numbered:
            body = _NUMBER_AT_END.sub("", body.rstrip())
        if is_webvtt:
            body = _UNCLOSED_TAG.sub("", body)
        yield Cue(_seconds(start), _seconds(end), tuple(_lines(body)))


def _seconds(time: str) -> float:
    clock, _, fraction = time.replace(",", ".").partition(".")
    fields = clock.split(":")
    if len(fields) == 4:  # some editors put a colon before the milliseconds
        fraction = fields.pop()
    whole = sum(int(field) * 60.0**place for place, field in enumerate(reversed(fields)))
    return whole + float(f"0.{fraction}")


def _lines(body: str) -> Iterator[CueLine]:
    body = _LINE_BREAK.sub("\n", _RUBY_GLOSS.sub("", _BROKEN_TIMING.sub("", body)))
    unvoiced, *voiced = _VOICE.split(body)
    for voice, marked_up in [("", unvoiced), *zip(voiced[0::2], voiced[1::2], strict=True)]:
        lines = filter(None, (html.unescape(line).strip() for line in _MARKUP.sub("", marked_up).split("\n")))
        for at, line in enumerate(lines):
            yield CueLine(line, "" if at else html.unescape(voice).strip())
