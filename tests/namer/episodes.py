"""Synthetic episodes for the namer: descriptors and lip scores with a known truth."""

import numpy as np

from castlist.namer.joint import name_jointly
from castlist.namer.settings import FACES, NAMING
from castlist.namer.sightings import Sighting
from castlist_core.records.text import AlignedText, Alignment, Turn
from castlist_core.settings import Pack


class Episode:
    def __init__(self, seed=0):
        self.random = np.random.default_rng(seed)
        self.sightings, self.turns, self.truth = [], [], []
        self.looks = {}
        self.shots = 0

    def shot(self, *seen, line=None, off_screen=False, quality=0.9):
        """Three seconds in which some people are seen, and one may speak."""
        start = 3.0 * self.shots
        if line:
            self.turns.append(
                Turn(start=start, end=start + 2.5, speakers=(line,), text="", off_screen=off_screen)
            )
        backdrop = self.random.integers(0, 255, (9, 16, 3), np.uint8)
        for place, person in enumerate(seen):
            talking = person == line
            self.truth.append(person)
            self.sightings.append(
                Sighting(
                    id=str(len(self.sightings)),
                    shot=self.shots,
                    times=start + np.arange(29) / 10,
                    boxes=np.tile([0.25 * place, 0.2, 0.15, 0.3], (29, 1)),
                    backdrops=np.array([backdrop, backdrop]),
                    faces=self.face(person, quality)[None],
                    quality=np.array([quality], np.float32),
                    clothing=None,
                    odds=np.full(29, 1.5 if talking else -1.5),
                    states=np.full(29, 1 if talking else -1),
                )
            )
        self.shots += 1

    def face(self, person, quality):
        look = self.looks.setdefault(person, self.random.normal(size=128))
        face = 0.55 + quality * look + self.random.normal(size=128) * 0.9
        return (face / np.linalg.norm(face)).astype(np.float32)

    def answers(self):
        text = AlignedText(turns=tuple(self.turns), scenes=(), alignment=Alignment(matched=1))
        return name_jointly(self.sightings, text, None, FACES[Pack.STANDARD], NAMING)

    def names(self):
        return [answer.name for answer in self.answers()]


def conversation(seed=0):
    episode = Episode(seed)
    for _ in range(4):
        episode.shot("Ann", line="Ann")
        episode.shot("Ann", "Bo", line="Bo")
    return episode
