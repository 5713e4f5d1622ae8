"""What the text says about each track: who was speaking while it was seen, and who was in the scene."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from castlist.namer.settings import TextSettings
from castlist.namer.sightings import Sighting
from castlist_core.records.arrays import Floats, Integers
from castlist_core.records.footage import SpeechActivity
from castlist_core.records.text import Scene, Turn
from castlist_core.settings import PICTURE


def line_evidence(
    sightings: Sequence[Sighting],
    turns: Sequence[Turn],
    names: Sequence[str],
    speech: SpeechActivity | None,
    settings: TextSettings,
) -> Floats:
    """(tracks, names) log odds. A moving mouth during a line is for its speaker, and a still one against."""
    evidence = np.zeros((len(sightings), len(names)))
    column = {name: index for index, name in enumerate(names)}
    starts, ends = np.array([(s.start, s.end) for s in sightings]).T
    for turn in turns:
        if turn.off_screen or not turn.speakers:
            continue
        for index in np.flatnonzero((starts < turn.end) & (ends > turn.start)).tolist():
            sighting = sightings[index]
            during = (sighting.times >= turn.start) & (sighting.times <= turn.end)
            heard = speech.at(sighting.times[during]) if speech else np.ones(during.sum())
            seconds = heard.sum() / PICTURE.segments.looks_per_second
            lips = heard @ sighting.odds[during] / max(heard.sum(), 1e-6)
            odds = min(seconds / settings.full_seconds, 1) * (settings.on_screen + settings.lips * lips)
            bounded = np.log(settings.mistaken + (1 - settings.mistaken) * np.exp(odds))
            evidence[index, [column[name] for name in turn.speakers]] += bounded / len(turn.speakers)
    return evidence


@dataclass(frozen=True)
class Attendance:
    """Which tracks are seen around each line that is spoken on screen."""

    lines: Sequence[tuple[Integers, Integers]]
    """For each line, its speakers' columns and the tracks."""
    names: int

    @classmethod
    def of(
        cls, sightings: Sequence[Sighting], turns: Sequence[Turn], names: Sequence[str], reach: float
    ) -> Self:
        starts, ends = np.array([(s.start, s.end) for s in sightings]).T
        lines = [
            (
                np.array([names.index(name) for name in turn.speakers]),
                np.flatnonzero((starts < turn.end + reach) & (ends > turn.start - reach)),
            )
            for turn in turns
            if turn.speakers and not turn.off_screen
        ]
        return cls(lines, len(names))

    def shares(self, groups: Integers) -> Floats:
        """(groups, names) the share of a name's lines around which a group is seen."""
        attended, spoken = np.zeros((groups.max() + 1, self.names)), np.zeros(self.names)
        for speakers, tracks in self.lines:
            attended[groups[tracks][:, None], speakers] += 1
            spoken[speakers] += 1
        shares: Floats = attended / spoken.clip(min=1)
        return shares


def scene_presence(sightings: Sequence[Sighting], scenes: Sequence[Scene], names: Sequence[str]) -> Floats:
    """(tracks, names) 1 where the script puts the name in the track's scene, -1 where not, 0 in no scene."""
    presence = np.zeros((len(sightings), len(names)))
    starts, ends = np.array([(s.start, s.end) for s in sightings]).T
    longest = np.zeros(len(sightings))
    for scene in scenes:
        shared = np.minimum(ends, scene.end) - np.maximum(starts, scene.start)
        presence[shared > longest] = [1 if name in scene.characters else -1 for name in names]
        longest = np.maximum(longest, shared)
    return presence
