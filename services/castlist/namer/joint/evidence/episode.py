"""All that is known of each track of an episode, ready to be weighed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from castlist.namer.joint.evidence.context import Pairs, nearby_pairs
from castlist.namer.joint.evidence.faces import Likenesses
from castlist.namer.joint.evidence.lines import Attendance, Heard, lines_heard, scene_presence
from castlist.namer.joint.evidence.recall import Recall
from castlist.namer.settings import NamingSettings
from castlist.namer.sightings import Sighting
from castlist_core.records.arrays import Floats
from castlist_core.records.footage import SpeechActivity
from castlist_core.records.text import AlignedText


@dataclass(frozen=True)
class Evidence:
    names: Sequence[str]
    likenesses: Likenesses
    pairs: Pairs
    lines: Sequence[Heard]
    speaking: Floats
    """(tracks, names) the sum of the lines' log odds."""
    attendance: Attendance
    presence: Floats
    """(tracks, names)"""
    scores: Floats
    """(tracks,) the detector's best."""
    heights: Floats
    """(tracks,) of the face at its largest, as a fraction of the picture."""
    recall: Recall | None = None

    def recalling(self, recall: Recall) -> "Evidence":
        """With the series' memory too. The text says nothing for or against the names that it adds."""
        added = [name for name in dict.fromkeys(recall.names) if name not in self.names]
        padding = ((0, 0), (0, len(added)))
        return replace(
            self,
            names=[*self.names, *added],
            speaking=np.pad(self.speaking, padding),
            presence=np.pad(self.presence, padding),
            recall=recall,
        )

    @classmethod
    def of(
        cls,
        sightings: Sequence[Sighting],
        text: AlignedText,
        speech: SpeechActivity | None,
        settings: NamingSettings,
    ) -> Self:
        names = sorted({name for turn in text.turns for name in turn.speakers})
        speech = speech if speech and speech.any else None
        lines = list(lines_heard(sightings, text.turns, names, speech, settings.text))
        speaking = np.zeros((len(sightings), len(names)))
        for heard in lines:
            speaking[heard.track, heard.speakers] += heard.odds / len(heard.speakers)
        return cls(
            names=names,
            likenesses=Likenesses.of(sightings, settings.faces),
            pairs=nearby_pairs(sightings, settings.context),
            lines=lines,
            speaking=speaking,
            attendance=Attendance.of(sightings, text.turns, names, settings.text.around_seconds),
            presence=scene_presence(sightings, text.scenes, names),
            scores=np.array([sighting.score for sighting in sightings]),
            heights=np.array([sighting.boxes[:, 3].max() for sighting in sightings]),
        )
