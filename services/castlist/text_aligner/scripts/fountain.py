"""Read Fountain, the plain-text markup for screenplays."""

import re
from collections.abc import Iterator
from itertools import groupby

from castlist.text_aligner.scripts.elements import Element, Kind, script_of
from castlist.text_aligner.scripts.headings import stated_heading
from castlist.text_aligner.scripts.script import Script
from castlist.text_aligner.words import split_asides

_TITLE_PAGE = re.compile(
    r"\A\s*(?:title|credit|authors?|source|draft date|contact):.*(?:\n.+)*", re.IGNORECASE
)
_MARKUP = re.compile(
    r"""^(?:[.@!~]\w | >.*[<:]$ | \#+\ | ={3,}$) | (?:\^ | \#[\w.-]+\#)$ | /\* | \[\[
    | \S\n\ \ \n[^\W\d]""",
    re.MULTILINE | re.VERBOSE,
)
_EMPHASISED = re.compile(r"(?<!\S)(?:\*{1,3}\w[^*\n]*\*|_\w[^_\n]*_)")
_BONEYARD = re.compile(r"/\*(?:(?!/\*).)*?\*/", re.DOTALL)
_NOTE = r"\[\[(?:(?!\[\[|\]\]|\n\n).)*\]\]"
_NOTES = re.compile(rf"^{_NOTE}\n|{_NOTE}", re.DOTALL | re.MULTILINE)
_OUTLINE = re.compile(r"^(?:#|=).*\n?", re.MULTILINE)
"""Sections, synopses and page breaks."""
_HEADING = re.compile(r"\.(?=\w)|(?=(?:INT|EXT|EST|I\.?/E|INT/EXT)[. ])", re.IGNORECASE)
_SCENE_NUMBER = re.compile(r"#[\w.-]+#$")
_EMPHASIS = re.compile(r"(?<!\\)(\*{1,3}|_)(?=[^\s*])((?:(?!\1).)+?)(?<![\s\\])\1")
_ESCAPE = re.compile(r"\\([*_])")
_KEPT_BLANK = "  "
"""A line of two spaces is blank, but does not end a speech."""


def has_fountain_markup(text: str) -> bool:
    """Emphasis is no sign in text that is mostly indented, as a typed screenplay has it too."""
    lines = [line for line in text.split("\n") if line.strip()]
    is_typed = 2 * sum(line[0].isspace() for line in lines) > len(lines)
    return bool(
        _TITLE_PAGE.match(text) or _MARKUP.search(text) or (not is_typed and _EMPHASISED.search(text))
    )


def without_comments(text: str) -> str:
    """Drop the boneyard, which holds what the writer cut, and the notes."""
    return _NOTES.sub("", _BONEYARD.sub("", text))


def read_fountain(text: str) -> Script:
    """Read text that is already `without_comments`."""
    lines = _OUTLINE.sub("", _TITLE_PAGE.sub("", text)).split("\n")
    # Where an editor has padded every line, two spaces mean nothing.
    keeps_blanks = not all(line.endswith(_KEPT_BLANK) for line in lines if line)
    paragraphs = groupby(lines, lambda line: bool(line.strip()) or (keeps_blanks and line == _KEPT_BLANK))
    return script_of(
        element
        for _, paragraph in paragraphs
        for element in _elements([_plain(line.strip()) for line in paragraph if line.strip()])
    )


def _elements(paragraph: list[str]) -> Iterator[Element]:
    if paragraph and (heading := _heading(paragraph[0])):
        yield Element(Kind.HEADING, heading)
        paragraph = paragraph[1:]
    if len(paragraph) > 1 and _is_character(paragraph[0]):
        yield Element(Kind.CHARACTER, paragraph[0].removeprefix("@").removesuffix("^").strip())
        yield from (Element(Kind.DIALOGUE, line.removeprefix("~")) for line in paragraph[1:])
    else:
        yield from (Element(Kind.ACTION, line.lstrip("!>~").removesuffix("<").strip()) for line in paragraph)


def _heading(line: str) -> str | None:
    if opening := _HEADING.match(line):
        return _SCENE_NUMBER.sub("", line[opening.end() :])
    return stated_heading(line)


def _is_character(line: str) -> bool:
    name, _ = split_asides(line)
    return line.startswith("@") or (name.isupper() and line[0] not in "!>~" and not name.endswith(":"))


def _plain(line: str) -> str:
    for _ in ("underline", "bold", "italics"):  # each may lie within the others
        line = _EMPHASIS.sub(r"\2", line)
    return _ESCAPE.sub(r"\1", line)
