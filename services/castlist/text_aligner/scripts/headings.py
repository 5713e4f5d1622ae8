"""Recognise the line that opens a scene."""

import re

from castlist.text_aligner.words import has_words

_SLUG = re.compile(
    r"(?:(?P<number>[A-Z]?\d+[A-Z]?)\.?\s+)?(?P<slug>(?:INT|EXT|I/E)(?:\.|/|\s(?=[^a-z]*$)).*)", re.IGNORECASE
)
_NUMBER = r"\d+[a-z]?|[a-z]|[ivx]+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen"
_ANNOUNCED = re.compile(
    rf"""[\[(]?\s*scene\s*[:–—-]\s*(?P<place>.+)
    |[\[(]?\s*(?P<numbered>scene\s+(?:{_NUMBER})\s*(?:[:.,–—-].*|[\])]?))
    |[\[(]\s*cut\ to:?\s*(?P<cut>.+)""",
    re.IGNORECASE | re.VERBOSE,
)
_BRACKETED = re.compile(r"\[([^\[\]]+)\]")


def stated_heading(line: str) -> str | None:
    """The heading, if the line says that it is one: `INT. HALL - DAY`, `[Scene: a hall]`, `Scene 2`."""
    if found := _SLUG.fullmatch(line):
        # A shooting script has the scene's number in both margins.
        return found["slug"].removesuffix(found["number"] or "").strip()
    if found := _ANNOUNCED.fullmatch(line):
        heading = found["place"] or found["numbered"] or found["cut"]
        return heading.rstrip("]. " if line.startswith("[") else "). " if line.startswith("(") else ". ")
    return None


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
