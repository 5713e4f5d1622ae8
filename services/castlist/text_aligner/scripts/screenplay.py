"""Read a screenplay, indented or not, in which a speaker's name stands alone above the speech."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from castlist.text_aligner.labels import could_be_label, label_key
from castlist.text_aligner.scripts.headings import foreign_slug, stated_heading
from castlist.text_aligner.scripts.lines import ScriptLine, without_pagination
from castlist.text_aligner.scripts.script import Script, ScriptBuilder
from castlist.text_aligner.settings import LayoutSettings
from castlist.text_aligner.words import ends_sentence, split_asides

_NAME = re.compile(r"[^\W_][^!?:;\"“”]*(?:[^\W_]|['’]|\b\w\.|\b[JS]R\.)")
_LOWER_CASE_IN_NAMES = re.compile(r"\b(?:Ma?c|and\b)")
_GUTTER = re.compile(r"\s{3,}")


def read_screenplay(lines: Sequence[ScriptLine], settings: LayoutSettings) -> Script:
    lines = list(_unfold_columns(list(without_pagination(lines)), settings))
    names = _Names(lines, settings)
    script = ScriptBuilder()
    speaking: ScriptLine | None = None  # the last line of the speech that is open, or its label
    is_first_line = False
    label_indent = 0
    column: int | None = None  # where the open speech is set, if that tells it from action
    action_columns = {line.indent for line in lines if stated_heading(line.text)} | {0}
    for line, following in zip_longest(lines, lines[1:]):
        if heading := stated_heading(line.text) or foreign_slug(line.text):
            script.open_scene(heading)
            speaking = None
        elif speaking and is_first_line:
            script.continue_speech(line.text)
            speaking, is_first_line = line, _is_parenthetical(line)
            if line.indent < label_indent and line.indent not in action_columns:
                column = line.indent
        elif following and names.stands_above(line, following):
            script.open_speech(line.text)
            speaking, is_first_line = line, True
            label_indent, column = line.indent, None
        elif speaking and line.opens_paragraph and _is_set_as_speech(line, column, label_indent):
            script.continue_speech(line.text)
            speaking = line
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


def _is_parenthetical(line: ScriptLine) -> bool:
    return line.text.startswith("(") and line.text.endswith(")")


def _is_set_as_speech(line: ScriptLine, column: int | None, label_indent: int) -> bool:
    """Whether a speech goes on after a blank line or a page break."""
    if column is None:
        return False
    return line.indent == column or (line.text.startswith("(") and column < line.indent <= label_indent)


class _Names:
    """Tells a speaker's name from a shot such as `THE DOOR`, or a short line of dialogue."""

    def __init__(self, lines: Sequence[ScriptLine], settings: LayoutSettings) -> None:
        self._settings = settings
        self._shaped = {line.text for line in lines if _has_shape_of_name(line.text, settings)}
        shaped = [line.text for line in lines if line.text in self._shaped]
        uses = Counter(map(label_key, shaped))
        recurring = [text for text in shaped if uses[label_key(text)] >= settings.label_uses]
        self._recurring = set(recurring)
        self._capitals_are_usual = 2 * sum(map(_in_capitals, recurring)) >= len(recurring)
        self._is_double_spaced = all(line.opens_paragraph for line in lines)

    def stands_above(self, name: ScriptLine, speech: ScriptLine) -> bool:
        if name.text not in self._shaped:
            return False
        if not _in_capitals(name.text) and (self._capitals_are_usual or name.text not in self._recurring):
            return False
        is_centred = name.indent - speech.indent >= self._settings.indent_columns
        if speech.opens_paragraph:
            return self._is_double_spaced or (is_centred and speech.indent > 0 and not speech.text.isupper())
        if name.indent and speech.text.isupper() and not is_centred and name.text not in self._recurring:
            return False  # a title of two lines, each centred
        return is_centred or name.opens_paragraph or not name.indent


def _has_shape_of_name(text: str, settings: LayoutSettings) -> bool:
    return could_be_label(text, settings) and bool(_NAME.fullmatch(split_asides(text)[0]))


def _in_capitals(text: str) -> bool:
    return _LOWER_CASE_IN_NAMES.sub("", split_asides(text)[0]).isupper()


def _unfold_columns(lines: Sequence[ScriptLine], settings: LayoutSettings) -> Iterator[ScriptLine]:
    """Put two speeches that are set side by side one after the other."""
    right: list[ScriptLine] = []
    middle = 0  # the column halfway between the two names
    for line in lines:
        if line.opens_paragraph:
            yield from right
            right = []
        cells = _GUTTER.split(line.text, maxsplit=1)
        last_indent = line.indent + len(line.text) - len(cells[-1])
        are_names = (_in_capitals(cell) and _has_shape_of_name(cell, settings) for cell in cells)
        if not right and len(cells) == 2 and all(are_names) and not stated_heading(line.text):
            middle = (line.indent + last_indent) // 2
            yield ScriptLine(cells[0], line.indent, opens_paragraph=True)
            right = [ScriptLine(cells[1], last_indent, opens_paragraph=True)]
        elif right and last_indent > middle:
            if len(cells) == 2:
                yield ScriptLine(cells[0], line.indent, opens_paragraph=False)
            right.append(ScriptLine(cells[-1], last_indent, opens_paragraph=False))
        else:
            yield line
    yield from right
