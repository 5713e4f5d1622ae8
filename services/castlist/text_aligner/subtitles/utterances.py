"""Split cues where they mark a new voice: at a dash, `>>`, `ANN:`, `[Ann]` or a format's own field."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from castlist.text_aligner.labels import COLON_LABEL, Label, could_be_label, label_key, read_label
from castlist.text_aligner.settings import LayoutSettings
from castlist.text_aligner.subtitles.cue import Cue, CueLine
from castlist.text_aligner.words import fold, has_words, proper_nouns, split_asides

_NEW_VOICE = re.compile(r"(?:[-‐–—](?!-)|>>+)\s*")
_DASH_AFTER_SENTENCE = re.compile(r"""(?<=[.!?…"”)\]])\s+(?=[-‐–—](?!-)|>>)""")
_BRACKET_LABEL = re.compile(r"[\[(](?P<label>[^()\[\]]+)[\])]:?\s*(?P<speech>.*)")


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
    labels = _LabelReader(cues, settings)
    return [utterance for cue in cues for utterance in _split(cue, labels)]


def share_time(start: float, end: float, texts: Sequence[str]) -> Iterator[tuple[float, float]]:
    """Share a stretch of time among texts said one after another, in proportion to their length."""
    total, said = sum(map(len, texts)), 0
    for text in texts:
        opens = start + (end - start) * said / total
        said += len(text)
        yield opens, start + (end - start) * said / total


class _LabelReader:
    """Tells `Ann: Hi` from `Look: a bird`, and `[Ann]` from `[Sighs]`, by the habits of the whole file."""

    def __init__(self, cues: Sequence[Cue], settings: LayoutSettings) -> None:
        self._settings = settings
        lines = [_without_dash(line.text) for cue in cues for line in _dashed_lines(cue)]
        labels = [found["label"] for line in lines if (found := COLON_LABEL.match(line))]
        self._uses = Counter(map(label_key, labels))
        self._labels_are_usual = len(labels) > settings.labelled_share * len(cues)
        self._capitals_stand_out = not "".join(lines).isupper()
        self._names = {fold(noun) for line in lines for noun in proper_nouns(split_asides(line)[0])}

    def split(self, line: str) -> tuple[Label | None, str]:
        """The line's label, if it has one, and the rest of it."""
        if (found := COLON_LABEL.match(line)) and self._is_name_before_colon(found["label"]):
            return read_label(found["label"], found["speech"]), found["speech"]
        if (found := _BRACKET_LABEL.match(line)) and self._is_name_in_brackets(found["label"]):
            return read_label(found["label"], found["speech"]), found["speech"]
        return None, line

    def _is_name_before_colon(self, label: str) -> bool:
        if not could_be_label(label, self._settings):
            return False
        name, _ = split_asides(label)
        if name.isupper() and self._capitals_stand_out:
            return True
        is_frequent = self._uses[fold(name)] >= self._settings.label_uses
        if self._labels_are_usual:
            return is_frequent or name.istitle() or " " not in name
        return is_frequent and fold(name) in self._names

    def _is_name_in_brackets(self, label: str) -> bool:
        return label[0].isupper() and fold(label) in self._names


@dataclass
class _Voice:
    label: Label | None
    marked: bool
    lines: list[str]


def _split(cue: Cue, labels: _LabelReader) -> Iterator[Utterance]:
    voices: list[_Voice] = []
    for line in _dashed_lines(cue):
        label, text = labels.split(_without_dash(line.text))
        if line.voice:
            label = read_label(line.voice)
        marked = label is not None or bool(_NEW_VOICE.match(line.text))
        if marked or not voices:
            voices.append(_Voice(label, marked, []))
        voices[-1].lines.append(text)

    spoken = [(voice, text) for voice in voices if has_words(text := split_asides(" ".join(voice.lines))[0])]
    times = share_time(cue.start, cue.end, [text for _, text in spoken])
    for (voice, text), (start, end) in zip(spoken, times, strict=True):
        yield Utterance(start, end, text, voice.label, voice.marked)


def _dashed_lines(cue: Cue) -> Iterator[CueLine]:
    """The cue's lines, with `- Yes. - No.` as two."""
    for line in cue.lines:
        first, *rest = _DASH_AFTER_SENTENCE.split(line.text.strip())
        yield CueLine(first, line.voice)
        yield from map(CueLine, rest)


def _without_dash(line: str) -> str:
    return line[dash.end() :] if (dash := _NEW_VOICE.match(line)) else line
