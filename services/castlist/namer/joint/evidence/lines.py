"""Who was seen during each line, and what their lips did."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from castlist.namer.sightings import Sighting
from castlist_core.records.arrays import Floats, Integers
from castlist_core.records.footage import SpeechActivity
from castlist_core.records.text import Turn
from castlist_core.settings import PICTURE

_FULL_SECONDS = 1.5  # being seen for this much of a line counts in full
_OPENING_SECONDS = 0.3
_PRIOR_SECONDS = 10.0  # for which the lips are taken to have averaged nothing


@dataclass(frozen=True)
class Heard:
    """One row for each line, each of its speakers, and each track that is seen during it."""

    tracks: Integers
    turns: Integers
    names: Integers
    """The speaker's column."""
    seen: Floats
    """From 0 to 1: for how long, and less for a line that several speak."""
    lips: Floats
    """The speaker-detector's log odds, while the line is heard."""
    opening: Floats
    """1 if the face is seen as the line begins, and else -1."""

    @classmethod
    def of(
        cls,
        sightings: Sequence[Sighting],
        turns: Sequence[Turn],
        names: Sequence[str],
        speech: SpeechActivity | None,
    ) -> Self:
        starts, ends = np.array([(s.start, s.end) for s in sightings]).T
        rows = []
        for number, turn in enumerate(turns):
            during = np.flatnonzero((starts < turn.end) & (ends > turn.start)).tolist()
            for track in () if turn.off_screen else during:
                seconds, lips = _during(sightings[track], turn, speech)
                opening = 1 if starts[track] <= turn.start + _OPENING_SECONDS else -1
                for name in turn.speakers:
                    seen = min(seconds / _FULL_SECONDS, 1) / len(turn.speakers)
                    rows.append((track, number, names.index(name), seen, lips, opening))
        columns = np.array(rows).reshape(-1, 6).T
        return cls(*columns[:3].astype(int), *columns[3:])

    @property
    def talking(self) -> Floats:
        """The lips against those of the whole episode, since grain makes every mouth move, and blur none."""
        return self.lips - self.seen @ self.lips / (self.seen.sum() + _PRIOR_SECONDS)


def _during(sighting: Sighting, turn: Turn, speech: SpeechActivity | None) -> tuple[float, float]:
    """The seconds of a line's speech for which a face is seen, and the mean odds from its lips."""
    during = (sighting.times >= turn.start) & (sighting.times <= turn.end)
    heard = speech.at(sighting.times[during]) if speech else np.ones(during.sum())
    lips = float(heard @ sighting.odds[during] / max(heard.sum(), 1e-6))
    return heard.sum() / PICTURE.segments.looks_per_second, lips
