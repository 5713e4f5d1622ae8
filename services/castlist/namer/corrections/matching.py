"""What the editors' corrections come to, for the tracks that there are now."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from castlist.namer.sightings import Sighting
from castlist_core.media.anchors import Locator
from castlist_core.records.corrections import Action, AnchoredCorrection


@dataclass(frozen=True)
class MatchedCorrections:
    sightings: Sequence[Sighting]
    """Without those that are not faces. The other fields count in these."""
    decided: dict[int, AnchoredCorrection]
    """The last word on each track of which an editor has spoken."""
    lost: int
    """How many corrections found no face, or were made on another cut of the video."""

    @classmethod
    def of(
        cls, corrections: Sequence[AnchoredCorrection], sightings: Sequence[Sighting], seconds: float
    ) -> Self:
        locator = Locator([(sighting.times, sighting.boxes) for sighting in sightings], seconds)
        decided: dict[int, AnchoredCorrection] = {}
        lost = 0
        for correction in corrections:
            tracks = locator.tracks_at(correction)
            lost += bool(correction.places) and not tracks and correction.action is not Action.NOT_A_FACE
            decided |= dict.fromkeys(tracks, correction)
        faces = [
            t for t in range(len(sightings)) if t not in decided or decided[t].action is not Action.NOT_A_FACE
        ]
        return cls(
            [sightings[track] for track in faces],
            {new: decided[old] for new, old in enumerate(faces) if old in decided},
            lost,
        )

    @property
    def named(self) -> dict[int, AnchoredCorrection]:
        return {track: own for track, own in self.decided.items() if own.action is Action.NAME}

    def by_correction(self) -> list[tuple[AnchoredCorrection, list[int]]]:
        """Each with the tracks on which it is the last word."""
        tracks = defaultdict(list)
        for track, correction in self.decided.items():
            tracks[correction.id].append(track)
        return [(self.decided[own[0]], own) for own in tracks.values()]
