"""Split cues where they mark a new voice: at a dash, `>>`, `ANN:`, `[Ann]` or a format's own field."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from castlist.text_aligner.labels import Label, read_label
from castlist.text_aligner.settings import LayoutSettings
from castlist.text_aligner.subtitles.cue import Cue, CueLine
from castlist.text_aligner.subtitles.speaker_labels import LabelReader
from castlist.text_aligner.words import has_words, split_asides

_NEW_VOICE = re.compile(r"(?:[-‐–—](?!-)|>>+)\s*")
_MARK_AFTER_SENTENCE = re.compile(
    r"""(?<=[.!?…"”)\]])\s+(?=[-‐–—](?!-)|>>)|(?<=[.!?…])\s+(?=\[|[A-Z]{2,20}: )"""
)


@dataclass(frozen=True)
class Utterance:
    """What the subtitles show as one voice's part of one cue. The script may split it further."""

    start: float
    end: float
    text: str
    label: Label | None
    """The speaker whom the subtitles themselves name."""
    marked: bool
    """The subtitles say that another voice starts here."""


def utterances_of(cues: Sequence[Cue], settings: LayoutSettings) -> list[Utterance]:
    """The spoken parts of the cues. Descriptions of sounds are left out."""
    labels = LabelReader(
        [[_without_dash(line.text) for line in _marked_lines(cue)] for cue in cues], settings
    )
    return [utterance for cue in cues for utterance in _split(cue, labels)]


def share_time(start: float, end: float, texts: Sequence[str]) -> Iterator[tuple[float, float]]:
    """Share a stretch of time among texts said one after another, in proportion to their length."""
    total, said = sum(map(len, texts)), 0
    for text in texts:
        opens = start + (end - start) * said / total
        said += len(text)
        yield opens, start + (end - start) * said / total


@dataclass
class _Voice:
    label: Label | None
    marked: bool
    lines: list[str]


def _split(cue: Cue, labels: LabelReader) -> Iterator[Utterance]:
    voices: list[_Voice] = []
    for line in _marked_lines(cue):
        label, text = labels.split(_without_dash(line.text))
        if line.voice:
            label = read_label(line.voice)
        marked = label is not None or line.new_voice or bool(_NEW_VOICE.match(line.text))
        if marked or not voices:
            voices.append(_Voice(label, marked, []))
        voices[-1].lines.append(text)

    spoken = [(voice, text) for voice in voices if has_words(text := split_asides(" ".join(voice.lines))[0])]
    times = share_time(cue.start, cue.end, [text for _, text in spoken])
    for (voice, text), (start, end) in zip(spoken, times, strict=True):
        yield Utterance(start, end, text, voice.label, voice.marked)


def _marked_lines(cue: Cue) -> Iterator[CueLine]:
    """The cue's lines, with `- Yes. - No.` and `ANN: Yes. BO: No.` as two."""
    for line in cue.lines:
        first, *rest = _MARK_AFTER_SENTENCE.split(line.text.strip())
        yield replace(line, text=first)
        yield from map(CueLine, rest)


def _without_dash(line: str) -> str:
    return line[dash.end() :] if (dash := _NEW_VOICE.match(line)) else line
