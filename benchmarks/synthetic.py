"""Synthetic episodes for the namer: descriptors and lip scores with a known truth."""

import numpy as np

from castlist.namer.answers import Answer
from castlist.namer.joint.evidence.episode import Evidence
from castlist.namer.joint.weighing import weigh
from castlist.namer.settings import NAMING
from castlist.namer.sightings import Sighting
from castlist_core.models.catalogue import SFACE
from castlist_core.records.arrays import Floats
from castlist_core.records.footage import SpeechActivity
from castlist_core.records.text import AlignedText, Alignment, Turn

_LOOKS = 29


class Episode:
    def __init__(self, seed: int = 0, looks: dict[str, Floats] | None = None) -> None:
        """Episodes that share `looks` give a person the same face."""
        self.random = np.random.default_rng(seed)
        self.sightings: list[Sighting] = []
        self.turns: list[Turn] = []
        self.truth: list[str] = []
        self.looks = {} if looks is None else looks
        self.fit = 20.0
        """Log odds, from the sound, that the text is this episode's."""
        self._shots = 0

    def shot(
        self,
        *seen: str,
        line: str | None = None,
        off_screen: bool = False,
        quality: float = 0.9,
        score: float = 0.93,
    ) -> None:
        """Three seconds in which some people are seen, and one may speak."""
        start = 3.0 * self._shots
        if line:
            self.turns.append(
                Turn(start=start, end=start + 2.5, speakers=(line,), text="", off_screen=off_screen)
            )
        backdrop = self.random.integers(0, 255, (9, 16, 3), np.uint8)
        for place, person in enumerate(seen):
            clothing = np.zeros(4096, np.float16)
            clothing[self.random.integers(0, 16, 8)] = 1
            self.truth.append(person)
            self.sightings.append(
                Sighting(
                    id=str(len(self.sightings)),
                    shot=self._shots,
                    times=start + np.arange(_LOOKS) / 10,
                    boxes=np.tile([0.25 * place, 0.2, 0.15, 0.3], (_LOOKS, 1)),
                    score=score,
                    backdrops=np.array([backdrop, backdrop]),
                    views=np.zeros(1, int),
                    clothes=(),
                    faces=self._face(person, quality)[None],
                    quality=np.array([quality], np.float32),
                    clothing=clothing / clothing.sum(),
                    odds=np.full(_LOOKS, 1.5 if person == line else -1.5),
                    states=np.full(_LOOKS, 1 if person == line else -1),
                )
            )
        self._shots += 1

    def answers(self, speech: SpeechActivity | None = None) -> list[Answer]:
        text = AlignedText(turns=tuple(self.turns), scenes=(), alignment=Alignment(matched=1, fit=self.fit))
        settings = NAMING[SFACE.sha256]
        return (
            weigh(Evidence.of(self.sightings, text, speech, settings.faces), settings)
            if self.sightings
            else []
        )

    def names(self) -> list[str | None]:
        return [answer.name for answer in self.answers()]

    def _face(self, person: str, quality: float) -> Floats:
        look = self.looks.setdefault(person, self.random.normal(size=128))
        face = 0.55 + quality * look + self.random.normal(size=128) * 0.9
        return (face / np.linalg.norm(face)).astype(np.float32)
