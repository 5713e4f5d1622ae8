"""The namer alone, on a reel's stored work: how it stands up to faces that are alike, and to poor text."""

import random
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.optimize import brentq

from benchmarks.measuring import Reel, scorer
from castlist.lab.stored import StoredWork, stored_work
from castlist.namer.joint.evidence.episode import Evidence
from castlist.namer.joint.evidence.pairs import Pairs
from castlist.namer.joint.weighing import weigh
from castlist.namer.result import assemble
from castlist.namer.settings import NAMING
from castlist.namer.sightings import Sighting

_REGULAR_TRACKS = 8
_WIGS = 0.47  # the mean cosine of two people in wigs, or in animation


@dataclass(frozen=True)
class Stored(StoredWork):
    truth: dict[str, Any]

    @classmethod
    def of(cls, reel: Reel, out: Path) -> Self:
        return cls(**vars(stored_work(out)), truth=reel.truth)

    def result(self) -> dict[str, Any]:
        settings = NAMING[self.run.inputs.face_model]
        answers = weigh(Evidence.of(self.sightings, self.text, self.scan.speech, settings.faces), settings)
        named = list(zip(self.sightings, answers, strict=True))
        return assemble(self.run, self.scan, self.text, named, []).model_dump(mode="json")

    def outcomes(self) -> list[tuple[str | None, bool, float]]:
        """For each true track: its name, whether the answer is right, and the confidence (-1 if missed)."""
        tracks = self.result()["tracks"]
        answers = [(t["name"], scorer().answer(t, scorer().hits_on(t, tracks))) for t in self.truth["tracks"]]
        return [
            (name, bool(got) and got[0] == scorer().key(name), got[1] if got else -1) for name, got in answers
        ]

    def part(self, start: float, end: float) -> "Stored":
        """Only what lies between two times. Someone with no line in it is rightly unnamed."""
        turns = tuple(turn for turn in self.text.turns if start <= turn.start < end)
        speakers = {scorer().key(name) for turn in turns for name in turn.speakers}
        truth = [
            {**track, "name": track["name"] if scorer().key(track["name"]) in speakers else None}
            for track in self.truth["tracks"]
            if start <= track["boxes"][0][0] < end
        ]
        sightings = [sighting for sighting in self.sightings if start <= sighting.start < end]
        return replace(
            self,
            text=self.text.model_copy(update={"turns": turns}),
            sightings=sightings,
            truth={"tracks": truth},
        )

    def with_speakers_swapped(self, seed: int) -> "Stored":
        chance = random.Random(seed)
        turns = list(self.text.turns)
        voices = sorted({turn.speakers for turn in turns if turn.speakers})
        for at in chance.sample(range(len(turns)), len(turns) // 10):
            wrong = chance.choice([voice for voice in voices if voice != turns[at].speakers])
            turns[at] = turns[at].model_copy(update={"speakers": wrong})
        return replace(self, text=self.text.model_copy(update={"turns": tuple(turns)}))

    def with_faces_alike(self) -> "Stored":
        """One vector is added to every descriptor, of the length that makes faces in one frame that alike."""
        first, second = Pairs.of(self.sightings).together.T
        direction = np.random.default_rng(0).normal(size=self.sightings[0].faces.shape[1])

        def shifted(length: float) -> list[Sighting]:
            moved = (s.faces + direction * length / np.linalg.norm(direction) for s in self.sightings)
            units = (own / np.linalg.norm(own, axis=1, keepdims=True) for own in moved)
            return [replace(s, faces=own) for s, own in zip(self.sightings, units, strict=True)]

        def excess(length: float) -> float:
            faces = np.array([sighting.faces[0] for sighting in shifted(length)])
            return float((faces[first] * faces[second]).sum(axis=1).mean() - _WIGS)

        return replace(self, sightings=shifted(brentq(excess, 0, 3)))

    def regulars_accuracy(self) -> float:
        outcomes = self.outcomes()
        names = [name for name, _, _ in outcomes]
        return float(
            np.mean([right for name, right, _ in outcomes if name and names.count(name) >= _REGULAR_TRACKS])
        )


def show_faces_alike(stored: Stored) -> None:
    scores = scorer().score(stored.truth, stored.with_faces_alike().result())
    print(f"    at a cosine of {_WIGS}: {scores['accuracy']}, precision {scores['name_precision']}")


def show_robustness(stored: Stored) -> None:
    middle = min(
        (shot.start for shot in stored.scan.shots), key=lambda start: abs(start - stored.scan.seconds / 2)
    )
    halves = (stored.part(0, middle), stored.part(middle, np.inf))
    print(
        "    name precision of each half alone:",
        [scorer().score(h.truth, h.result())["name_precision"] for h in halves],
    )
    falls = [
        stored.regulars_accuracy() - stored.with_speakers_swapped(seed).regulars_accuracy()
        for seed in range(5)
    ]
    print(f"    a tenth of speakers swapped: regulars fall by {np.mean(falls):.3f}, at most {max(falls):.3f}")
