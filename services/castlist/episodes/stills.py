"""Which stored still shows which time."""

from castlist_core.keys import PictureKeys
from castlist_core.records.base import Span
from castlist_core.records.footage import Scan


def stills_of(keys: PictureKeys, scan: Scan) -> list[tuple[Span, str]]:
    """In order, each shot or piece of one with the key of its first frame. The store may lack some."""
    stills = []
    for segment in scan.segments:
        shots = (shot for shot in scan.shots if shot.start < segment.end and shot.end > segment.start)
        for number, shot in enumerate(shots):
            span = Span(start=max(shot.start, segment.start), end=min(shot.end, segment.end))
            stills.append((span, keys.still(segment.index, number)))
    return stills
