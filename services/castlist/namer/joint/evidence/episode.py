"""All that is known of each track of an episode, and the form in which a cue speaks of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from castlist.namer.joint.evidence.lines import Heard
from castlist.namer.joint.evidence.pairs import Pairs, rivals_of
from castlist.namer.joint.evidence.recall import Recall
from castlist.namer.joint.evidence.scale import Faces
from castlist.namer.settings import FaceSettings
from castlist.namer.sightings import Sighting
from castlist_core.records.arrays import Floats
from castlist_core.records.footage import SpeechActivity
from castlist_core.records.text import AlignedText


@dataclass(frozen=True)
class Evidence:
    sightings: Sequence[Sighting]
    text: AlignedText
    names: Sequence[str]
    """Those who speak, and then any that only memory has."""
    faces: Faces
    pairs: Pairs
    heard: Heard
    text_fit: float
    """Log odds, from the sound, that the text is this video's."""
    recall: Recall | None = None

    @classmethod
    def of(
        cls,
        sightings: Sequence[Sighting],
        text: AlignedText,
        speech: SpeechActivity | None,
        prior: FaceSettings,
    ) -> Self:
        names, pairs = sorted({name for turn in text.turns for name in turn.speakers}), Pairs.of(sightings)
        speech = speech if speech and speech.any else None
        heard = Heard.of(sightings, text.turns, names, speech)
        # Text that an earlier release aligned with the sound was never judged, and its user has accepted it.
        fit = (np.inf if speech else 0.0) if text.alignment.fit is None else text.alignment.fit
        return cls(sightings, text, names, Faces.of(sightings, pairs.together, prior), pairs, heard, fit)

    @cached_property
    def rivals(self) -> list[list[int]]:
        """For each track, those that share a frame with it."""
        return rivals_of(self.pairs.together, len(self.sightings))

    def recalling(self, recall: Recall) -> "Evidence":
        return replace(self, names=list(dict.fromkeys((*self.names, *recall.names))), recall=recall)


class About(Enum):
    """What a term gives log odds for, and the shape of its values."""

    EXTRA = auto()
    """(groups,) being a newcomer who has no line."""
    FIRST = auto()
    """(groups, names) being the largest group of a character."""
    NAME = auto()
    """(groups, names) having a name, in whatever way."""
    HOST = auto()
    """(groups, hosts) being more of a larger group."""
    REMEMBERED = auto()
    """(groups, remembered faces) being more of one of those."""
    SPEAKING = auto()
    """(rows of Heard,) being the one who speaks that line."""


class Term(NamedTuple):
    about: About
    weight: str
    """Its name in `weights.json`."""
    values: Floats | float
