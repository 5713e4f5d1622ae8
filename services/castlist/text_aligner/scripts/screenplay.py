"""Read a screenplay, indented or not, in which a speaker's name stands in capitals above the speech."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from castlist.text_aligner.labels import could_be_label
from castlist.text_aligner.scripts.headings import stated_heading
from castlist.text_aligner.scripts.lines import Line
from castlist.text_aligner.scripts.script import Script, ScriptBuilder
from castlist.text_aligner.settings import LayoutSettings
from castlist.text_aligner.words import ends_sentence, split_asides

_NAME = re.compile(r"[^\W_][^!?:;\"“”]*(?:[^\W_]|['’]|\b\w\.|\b[JS]R\.)")
_GUTTER = re.compile(r"\s{3,}")


def read_screenplay(lines: Sequence[Line], settings: LayoutSettings) -> Script:
    lines = list(_unfold_columns(lines, settings))
    script = ScriptBuilder()
    speaking: Line | None = None  # the last line of the speech that is open, or its label
    is_first_line = False
    for line, following in zip_longest(lines, lines[1:]):
        if heading := stated_heading(line.text):
            script.open_scene(heading)
            speaking = None
        elif speaking and is_first_line:
            script.continue_speech(line.text)
            speaking, is_first_line = line, line.text.startswith("(") and line.text.endswith(")")
        elif following and _is_name(line.text, settings) and _stands_above(line, following, settings):
            script.open_speech(line.text)
            speaking, is_first_line = line, True
        elif speaking and not line.opens_paragraph:
            if line.indent or not ends_sentence(speaking.text):
                script.continue_speech(line.text)
            else:
                script.add_speech_or_direction(line.text)
            speaking = line
        else:
            script.add_direction(line.text)
            speaking = None
    return script.build()


def _is_name(text: str, settings: LayoutSettings) -> bool:
    name, _ = split_asides(text)
    in_capitals = re.sub(r"\b(?:Ma?c|and\b)", "", name).isupper()
    return in_capitals and bool(_NAME.fullmatch(name)) and could_be_label(text, settings)


def _stands_above(name: Line, speech: Line, settings: LayoutSettings) -> bool:
    """Tell a speaker from a shot such as `THE DOOR`, which has a blank line below it and is not centred."""
    is_centred = name.indent - speech.indent >= settings.indent_columns
    if speech.opens_paragraph:
        return is_centred and speech.indent > 0 and not speech.text.isupper()
    return is_centred or name.opens_paragraph or not name.indent


def _unfold_columns(lines: Sequence[Line], settings: LayoutSettings) -> Iterator[Line]:
    """Put two speeches that are set side by side one after the other."""
    right: list[Line] = []
    middle = 0  # the column halfway between the two names
    for line in lines:
        if line.opens_paragraph:
            yield from right
            right = []
        cells = _GUTTER.split(line.text, maxsplit=1)
        last_indent = line.indent + len(line.text) - len(cells[-1])
        if not right and len(cells) == 2 and all(_is_name(cell, settings) for cell in cells):
            middle = (line.indent + last_indent) // 2
            yield Line(cells[0], line.indent, opens_paragraph=True)
            right = [Line(cells[1], last_indent, opens_paragraph=True)]
        elif right and last_indent > middle:
            if len(cells) == 2:
                yield Line(cells[0], line.indent, opens_paragraph=False)
            right.append(Line(cells[-1], last_indent, opens_paragraph=False))
        else:
            yield line
    yield from right
