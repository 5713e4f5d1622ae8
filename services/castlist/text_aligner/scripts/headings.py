"""Recognise the line that opens a scene."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from castlist.text_aligner.scripts.lines import ScriptLine
from castlist.text_aligner.words import has_words

_SLUG = re.compile(
    r"(?:(?P<number>[A-Z]?\d+(?:-?[A-Z])?)\.?\s+)?(?P<slug>(?:INT|EXT|I\.?/E)(?:\.|/|\s(?-i:(?=[^a-z]*$))).*)",
    re.IGNORECASE,
)
_NUMBER = r"\d+[a-z]?|[a-z]|[ivx]+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen"
_ANNOUNCED = re.compile(
    rf"""[\[(]?\s*scene\s*[:–—-]\s*(?P<place>.+)
    |[\[(]?\s*(?P<numbered>scene\s+(?:{_NUMBER})\s*(?:[:.,–—-].*|[\])]?))
    |[\[(]\s*cut\ to:?\s*(?P<cut>.+)""",
    re.IGNORECASE | re.VERBOSE,
)
_NUMBERED_IN_MARGINS = re.compile(r"(?P<number>[A-Z]?\d+(?:-?[A-Z])?\.?)\s{2}(?P<slug>.+)\s{2}(?P=number)")
_COUNTED = re.compile(
    r"[\[(]?(?P<word>[^\W\d_]+) ?(?P<number>\d{1,3})[^\W\d_]?(?:[\])]|\s*[:：.–—-].*|\s.*)?"
)
_FOREIGN_SLUG = re.compile(r"(?:\d+\.?\s+)?[^\W\d_]{3,}[./].{1,60} [-–—] [^\W\d_]+")
_COUNTED_SCENES = 3
"""The fewest numbered lines that make a series."""
_BRACKETED = re.compile(r"\[([^\[\]]+)\]")


def stated_heading(line: str) -> str | None:
    """The heading, if the line says that it is one: `INT. HALL - DAY`, `[Scene: a hall]`, `Scene 2`."""
    if found := _SLUG.fullmatch(line):
        # A shooting script has the scene's number in both margins.
        return found["slug"].removesuffix(found["number"] or "").strip()
    if (found := _NUMBERED_IN_MARGINS.fullmatch(line)) and found["slug"].isupper():
        return found["slug"].strip()
    if found := _ANNOUNCED.fullmatch(line):
        heading = found["place"] or found["numbered"] or found["cut"]
        return heading.rstrip("]. " if line.startswith("[") else "). " if line.startswith("(") else ". ")
    return None


def foreign_slug(line: str) -> str | None:
    """The line, if it has a heading's shape in any language: `INNEN. FLUR - TAG`."""
    return line if line.isupper() and _FOREIGN_SLUG.fullmatch(line) else None


def counted_headings(lines: Sequence[ScriptLine]) -> set[str]:
    """Lines that count scenes in any language: `Szene 1`, `Szene 2`.

    `Guard 1` and `Guard 2` are not such a series, as they speak again, or one soon after the other.
    """
    series: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    for at, line in enumerate(lines):
        if found := _COUNTED.fullmatch(line.text):
            series[found["word"].casefold()].append((at, int(found["number"])))
    return {
        lines[at].text
        for counted in series.values()
        if len(counted) >= _COUNTED_SCENES
        and all(later > at + 2 and after == number + 1 for (at, number), (later, after) in pairwise(counted))
        for at, _ in counted
    }


def bracketed_place(line: str) -> str | None:
    """The place in a line such as `[Hall]`. A whole sentence in brackets is a direction."""
    found = _BRACKETED.fullmatch(line)
    if (
        found
        and has_words(found[1])
        and not found[1].islower()
        and not found[1].rstrip().endswith((".", "!", "?"))
    ):
        return found[1].strip()
    return None
