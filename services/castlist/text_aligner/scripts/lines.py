"""A script's lines, with the white space that gives them meaning."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    text: str
    """Stripped, and never empty."""
    indent: int
    """Characters."""
    opens_paragraph: bool
    """A blank line, or nothing, comes before it."""


def lines_of(text: str) -> list[Line]:
    lines = []
    after_blank = True
    for raw in text.split("\n"):
        if stripped := raw.strip():
            margin = raw[: raw.index(stripped[0])]
            lines.append(Line(stripped, len(margin.expandtabs()), after_blank))
        after_blank = not stripped
    return lines
