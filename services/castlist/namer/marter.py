"""Naming by Marter et al."""

from collections.abc import Sequence

from castlist.namer.answers import Answer
from castlist.namer.sightings import Sighting
from castlist_core.records.footage import Scan
from castlist_core.records.text import AlignedText


def name_by_co_occurrence(sightings: Sequence[Sighting], text: AlignedText, scan: Scan) -> list[Answer]:
    raise NotImplementedError
