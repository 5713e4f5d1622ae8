"""What the text says about each track: who was speaking while it was seen, and who was in the scene."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from castlist.namer.settings import LineSettings
from castlist.namer.sightings import Sighting
from castlist_core.records.arrays import Floats, Integers
from castlist_core.records.footage import SpeechActivity
from castlist_core.records.text import Scene, Turn
from castlist_core.settings import PICTURE

_OPENING_SECONDS = 0.3


@dataclass(frozen=True)
class Heard:
    """One track, seen during one line."""

    track: int
    turn: int
    speakers: list[int]
    """Columns among the names."""
    odds: float
    """Log odds that the face is the speaker's. A moving mouth is for it, and a still one against."""


def lines_heard(
    sightings: Sequence[Sighting],
    turns: Sequence[Turn],
    names: Sequence[str],
    speech: SpeechActivity | None,
    settings: LineSettings,
) -> Iterator[Heard]:
    starts, ends = np.array([(s.start, s.end) for s in sightings]).T
    for number, turn in enumerate(turns):
        if turn.off_screen or not turn.speakers:
            continue
        speakers = [names.index(name) for name in turn.speakers]
        seen = np.flatnonzero((starts < turn.end) & (ends > turn.start)).tolist()
        seconds, lips = np.array([_during(sightings[track], turn, speech) for track in seen]).reshape(-1, 2).T
        weights = (seconds / settings.full_seconds).clip(max=1)
        clear = np.array([sightings[track].score >= settings.clear_face for track in seen], np.bool_)
        for at, track in enumerate(seen):
            beside = (
                clear
                & (starts[seen] <= ends[track])
                & (ends[seen] >= starts[track])
                & (np.array(seen) != track)
            )
            rival = np.max((weights * np.logaddexp(0, lips + 1))[beside], initial=0)
            opening = settings.opening * (1 if starts[track] <= turn.start + _OPENING_SECONDS else -1)
            odds = weights[at] * (
                settings.on_screen + settings.lips * lips[at] + opening - settings.rival * rival
            )
            yield Heard(
                track, number, speakers, np.log(settings.mistaken + (1 - settings.mistaken) * np.exp(odds))
            )


def _during(sighting: Sighting, turn: Turn, speech: SpeechActivity | None) -> tuple[float, float]:
    """The seconds of a line's speech for which a face is seen, and the mean odds from its lips."""
    during = (sighting.times >= turn.start) & (sighting.times <= turn.end)
    heard = speech.at(sighting.times[during]) if speech else np.ones(during.sum())
    lips = float(heard @ sighting.odds[during] / max(heard.sum(), 1e-6))
    return heard.sum() / PICTURE.segments.looks_per_second, lips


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
