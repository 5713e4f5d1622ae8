"""Read ASS and SSA."""

import re
from collections.abc import Iterator

from castlist.text_aligner.subtitles.cue import Cue, CueLine, MalformedSubtitles

_EVENT = re.compile(r"^[^\S\n]*Dialogue:[^,\n]*, *\d+:\d+:\d+", re.MULTILINE)


def recognises(text: str) -> bool:
    return bool(_EVENT.search(text))


def read_cues(text: str) -> Iterator[Cue]:
    import pysubs2  # here, as no other format needs it

    try:
        events = pysubs2.SSAFile.from_string(text, format_="ass" if "v4+" in text.lower() else "ssa")
    except (pysubs2.Pysubs2Error, ValueError) as error:
        raise MalformedSubtitles(f"not valid ASS or SSA: {error}") from error
    for event in events:
        if event.is_text:
            first, *rest = event.plaintext.strip().split("\n")
            lines = (CueLine(first, event.name.strip()), *map(CueLine, rest))
            yield Cue(event.start / 1000, event.end / 1000, lines)
