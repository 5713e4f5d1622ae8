"""A script's lines, with the white space that gives them meaning."""

import re
from dataclasses import dataclass

_UNSEEN = re.compile(r"[\u00ad\u200b\u200e\u200f]")
"""Soft hyphens, and marks of no width."""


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
