"""A script's lines, with the white space that gives them meaning and without what only serves its pages."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

_UNSEEN = re.compile(r"[\u00ad\u200b\u200e\u200f]")
"""Soft hyphens, and marks of no width."""

_CONTINUED = re.compile(
    r"(?:\w{1,5}\s+)?(?:\(CONTINUED\)|CONTINUED:)(?:\s+\(\d+\))?(?:\s+\w{1,5}\.?){0,2}|CONTINUED"
)
_PAGE_NUMBER = re.compile(r"\d{1,3}[A-Z]?\.?")
_PAGE_NUMBER_COLUMN = 45
"""A number further right than this is the page's. One further left may be spoken."""
_MORE = re.compile(r"\(\s*more\s*\)", re.IGNORECASE)
_RESUMED = re.compile(r"\(\s*cont(?:['’]?d|inued|inuing)?\.?\s*\)", re.IGNORECASE)


@dataclass(frozen=True)
class ScriptLine:
    text: str
    """Stripped, and never empty."""
    indent: int
    """Characters."""
    opens_paragraph: bool
    """A blank line, or nothing, comes before it."""


def lines_of(text: str) -> list[ScriptLine]:
    lines = []
    after_blank = True
    for raw in _UNSEEN.sub("", text).split("\n"):
        if stripped := raw.strip():
            margin = raw[: raw.index(stripped[0])]
            lines.append(ScriptLine(stripped, len(margin.expandtabs()), after_blank))
        after_blank = not stripped
    return lines


def without_pagination(lines: Iterable[ScriptLine]) -> Iterator[ScriptLine]:
    """Drop page numbers, `CONTINUED` and revision marks, and rejoin a speech that `(MORE)` cuts in two."""
    is_cut = is_rejoined = False
    for line in lines:
        text = _without_revision_mark(line.text)
        is_page_number = line.indent > _PAGE_NUMBER_COLUMN and _PAGE_NUMBER.fullmatch(text)
        if not text or is_page_number or _CONTINUED.fullmatch(text):
            continue
        if _MORE.fullmatch(text):
            is_cut = True
        elif is_cut and _RESUMED.search(text):
            is_cut, is_rejoined = False, True
        else:
            yield replace(line, text=text, opens_paragraph=line.opens_paragraph and not is_rejoined)
            is_cut = is_rejoined = False


def _without_revision_mark(text: str) -> str:
    unmarked = text.rstrip("*")
    return unmarked.rstrip() if not unmarked or unmarked[-1].isspace() else text
