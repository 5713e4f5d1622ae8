"""Read a transcript, in which a speech starts on the line of its label: `Ann: Hello`, or `ANN Hello`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from castlist.text_aligner.labels import COLON_LABEL, could_be_label, label_key
from castlist.text_aligner.scripts.headings import (
    bracketed_place,
    counted_headings,
    foreign_slug,
    stated_heading,
)
from castlist.text_aligner.scripts.lines import ScriptLine
from castlist.text_aligner.scripts.script import Script, ScriptBuilder
from castlist.text_aligner.settings import LayoutSettings
from castlist.text_aligner.words import ends_sentence, has_words, split_asides

_CAPITALS = "A-ZÀ-ÖØ-ÞΑ-ΩЀ-Я"
_BARE_LABEL = re.compile(
    rf"""(?P<label>[^\t]{{1,40}}(?=\t) | [^\W_]+_\S+ | [^\t]{{1,40}}?(?=\ {{3}})
    | [{_CAPITALS}][{_CAPITALS}'.-]+(?:\ [{_CAPITALS}\#][{_CAPITALS}\d'.-]+){{0,3}})
    \s+(?P<speech>\S.*)""",
    re.VERBOSE,
)
_DASH_LABEL = re.compile(
    r"(?P<label>[^\W_][^:!?\"“”]{0,60}?)(?:\s[-–]{1,2}\s|\s?—|(?=「))\s*(?P<speech>\S.*)"
)
_BRACKET_LABEL = re.compile(
    r"[\[【<](?P<label>[^\W_a-z][^\[\]【】<>:]{0,60})[\]】>][:：]?\s*(?P<speech>[^\s:：].*)"
)
_TIME = r"\d{1,2}:\d\d(?:[:;.,]\d{1,3}){0,2}"
_LINE_PREFIX = re.compile(
    rf"^(?:[\[(]?{_TIME}[\])]?(?:\s*(?:-->|[-–|]))?\s*|\d{{1,4}}\.?\t\s*|(?:[*•]|>>) )+"
)
"""Times, a row's number or a bullet."""
_TIMED_LABEL = re.compile(rf"^(?P<name>[^\W\d_][^:,!?]{{0,40}}?)(?:\s{{2,}}{_TIME}|\s[\[(]{_TIME}[\])])$")
_BOLD_LABEL = re.compile(r"^(?P<mark>\*\*|'{3})(?P<name>[^*:]{1,40}?):?(?P=mark):?(?= )")
"""In Markdown or a wiki's markup."""
_NARRATED_LABEL = re.compile(r"(?P<name>\w+),? (?P<manner>(?!and\b)[a-z][^:.!?()\[\]]*): (?P<speech>.+)")
_GLUED_LABEL = re.compile(rf"(?<=[a-z][.!?])([{_CAPITALS}]\w{{1,20}}): ")
_NUMBER_OR_DATE = re.compile(
    r"(?:(?:[^\W\d_]{2,10}[ ,.]++){0,2}#?\d++(?:st|nd|rd|th|[a-z]\d++)?[ ,./:-]*+){1,6}(?<=\w)"
)
"""`41153.7`, `1x02` or `Monday 25th Jan, 1988`, and no sentence, which would have a stop."""
_CLOSERS = {"[": "]", "(": ")"}


def read_colon_transcript(lines: Sequence[ScriptLine], settings: LayoutSettings) -> Script:
    return _Transcript(lines, COLON_LABEL, settings).read()


def read_dash_transcript(lines: Sequence[ScriptLine], settings: LayoutSettings) -> Script:
    """Read `Ann - Hello`, or `Ann「Hello」`."""
    return _Transcript(lines, _DASH_LABEL, settings).read()


def read_bracket_transcript(lines: Sequence[ScriptLine], settings: LayoutSettings) -> Script:
    """Read `[Ann] Hello`."""
    return _Transcript(lines, _BRACKET_LABEL, settings).read()


def read_bare_transcript(lines: Sequence[ScriptLine], settings: LayoutSettings) -> Script:
    """Read a transcript whose labels are set off only by capitals, underscores or a tab."""
    return _Transcript(lines, _BARE_LABEL, settings).read()


def _undecorated(lines: Sequence[ScriptLine]) -> Iterator[ScriptLine]:
    """Drop what stands around the labels: times, numbers, bullets and markup."""
    for line in lines:
        text = _LINE_PREFIX.sub("", line.text)
        text = _TIMED_LABEL.sub(r"\g<name>:", _BOLD_LABEL.sub(r"\g<name>:", text))
        if text:
            yield line if text == line.text else replace(line, text=text)


class _Transcript:
    def __init__(
        self, lines: Sequence[ScriptLine], pattern: re.Pattern[str], settings: LayoutSettings
    ) -> None:
        self._pattern = pattern
        self._settings = settings
        lines = list(_undecorated(lines))
        self._uses = Counter(label_key(found["label"]) for line in lines if (found := self._match(line)))
        lines = list(self._without_header_fields(lines))
        self._lines = list(self._join_wrapped_directions(list(self._unglued(lines))))
        # Where scenes are announced, a phrase in brackets is only a direction.
        self._announces_scenes = sum(bool(stated_heading(line.text)) for line in self._lines) > 1
        self._counted = set() if self._announces_scenes else counted_headings(self._lines)
        self._is_wrapped = all(len(line.text) <= settings.wrap_columns for line in lines)

    def read(self) -> Script:
        script = ScriptBuilder()
        speaking: ScriptLine | None = None  # the last line of the speech that is open
        for line in self._lines:
            if heading := self._heading(line):
                script.open_scene(heading)
                speaking = None
            elif labelled := self._label_and_speech(line, speaking):
                script.open_speech(*labelled)
                speaking = line
            elif speaking and self._continues(line, speaking):
                script.continue_speech(line.text)
                speaking = replace(line, indent=speaking.indent)
            elif not has_words(split_asides(line.text)[0]):
                script.add_direction(line.text)
            elif speaking and not line.opens_paragraph:
                script.add_speech_or_direction(line.text)
            else:
                # Narration that nobody is credited with must still match, or its words would stray.
                script.open_speech("", line.text)
                script.add_direction(line.text)
                speaking = None
        return script.build()

    def _without_header_fields(self, lines: Sequence[ScriptLine]) -> Iterator[ScriptLine]:
        """Drop labels above the dialogue that are used once, and hold a number or a date or precede one."""
        for at, line in enumerate(lines):
            if found := self._match(line):
                if self._uses[label_key(found["label"])] > 1 or ends_sentence(found["speech"]):
                    yield from lines[at:]
                    return
                fields = (self._pattern.match(near.text) for near in lines[at : at + 2])
                if any(field and _NUMBER_OR_DATE.fullmatch(field["speech"]) for field in fields):
                    continue
            yield line

    def _unglued(self, lines: Sequence[ScriptLine]) -> Iterator[ScriptLine]:
        """Put back a line break that was lost before a known speaker's label."""
        for line in lines:
            breaks = [
                found.start()
                for found in _GLUED_LABEL.finditer(line.text)
                if self._uses[label_key(found[1])] > 1
            ]
            yield from (replace(line, text=line.text[a:b]) for a, b in pairwise([0, *breaks, None]))

    def _heading(self, line: ScriptLine) -> str | None:
        if (stated := stated_heading(line.text)) or self._announces_scenes:
            return stated
        if line.text in self._counted:
            return line.text.strip("[]()")
        return foreign_slug(line.text) or (None if self._counted else bracketed_place(line.text))

    def _label_and_speech(self, line: ScriptLine, speaking: ScriptLine | None) -> tuple[str, str] | None:
        # `Ann turns to Bo: Well?` is Ann's, though `Man in a hat: Well?` is somebody new.
        narrated = _NARRATED_LABEL.match(line.text) if line.opens_paragraph else None
        if narrated and self._recurs(narrated["name"]):
            return f"{narrated['name']} ({narrated['manner']})", narrated["speech"]
        if (found := self._match(line)) and self._is_label(found["label"], line, speaking):
            return found["label"], found["speech"]
        return None

    def _recurs(self, label: str) -> bool:
        return self._uses[label_key(label)] >= self._settings.label_uses

    def _match(self, line: ScriptLine) -> re.Match[str] | None:
        found = None if line.text.endswith(" TO:") else self._pattern.match(line.text)
        return found if found and could_be_label(found["label"], self._settings) else None

    def _is_label(self, label: str, line: ScriptLine, speaking: ScriptLine | None) -> bool:
        """Tell a label from a clause that happens to start a line and end in a colon."""
        name, _ = split_asides(label)
        if self._recurs(label) or name.isupper():
            return True
        if self._pattern is _DASH_LABEL:  # far more clauses end in a dash than in a colon
            return name == name.title()
        if speaking is None or line.opens_paragraph or not self._is_wrapped:
            return True
        return name.istitle() or (" " not in name and ends_sentence(speaking.text))

    def _continues(self, line: ScriptLine, speaking: ScriptLine) -> bool:
        if speaking.text.endswith(":"):
            return True
        if not line.opens_paragraph:
            return not ends_sentence(speaking.text) or self._hangs(line, speaking)
        return line.text[0].islower() or (self._hangs(line, speaking) and not line.text.isupper())

    def _hangs(self, line: ScriptLine, speaking: ScriptLine) -> bool:
        return line.indent - speaking.indent >= self._settings.indent_columns

    def _join_wrapped_directions(self, lines: Sequence[ScriptLine]) -> Iterator[ScriptLine]:
        """Make one line of a heading or a direction whose bracket closes on a later line."""
        held: list[ScriptLine] = []
        for line in lines:
            if held and (line.opens_paragraph or self._match(line)):
                yield from held
                held = []
            held.append(line)
            closer = _CLOSERS.get(held[0].text[0])
            if closer is None or closer in line.text:
                yield replace(held[0], text=" ".join(part.text for part in held))
                held = []
        yield from held
