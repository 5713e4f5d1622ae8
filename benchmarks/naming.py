"""The namer alone, on a reel's stored work: calibration, robustness, and what each cue adds."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from benchmarks.measuring import Reel, scorer
from castlist.lab.stored import StoredWork, stored_work
from castlist.namer.joint.weighing import name_jointly
from castlist.namer.result import assemble
from castlist.namer.settings import NAMING, NamingSettings

_SURE = 0.9
_REGULAR_TRACKS = 8
_NOTHING = ((0.0, 0.0), (1.0, 0.0))

_WITHOUT: dict[str, Callable[[NamingSettings], NamingSettings]] = {
    "nothing": lambda s: s,
    "lips": lambda s: replace(s, text=replace(s.text, lips=0, rival=0)),
    "other faces in the frame": lambda s: replace(s, text=replace(s.text, rival=0)),
    "being seen as a line begins": lambda s: replace(s, text=replace(s.text, opening=0)),
    "being around for a name's lines": lambda s: replace(s, text=replace(s.text, absent=1)),
    "the script's scenes": lambda s: replace(s, text=replace(s.text, in_scene=0)),
    "clothing": lambda s: replace(s, context=replace(s.context, clothing=_NOTHING)),
    "camera set-ups": lambda s: replace(s, context=replace(s.context, set_up=_NOTHING)),
    "the adapted metric": lambda s: replace(s, faces=replace(s.faces, adaptation=0)),
    "small faces being extras": lambda s: replace(s, lead_height=1e-6),
    "doubt of weak detections": lambda s: replace(s, doubtful_face=_NOTHING),
}


@dataclass(frozen=True)
class Stored(StoredWork):
    truth: dict[str, Any]

    @classmethod
    def of(cls, reel: Reel, out: Path) -> Self:
        return cls(**vars(stored_work(out)), truth=reel.truth)

    def result(self, change: Callable[[NamingSettings], NamingSettings] = lambda s: s) -> dict[str, Any]:
        answers = name_jointly(
            self.sightings, self.text, self.scan.speech, change(NAMING[self.run.inputs.face_model])
        )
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

    def regulars_accuracy(self) -> float:
        outcomes = self.outcomes()
        names = [name for name, _, _ in outcomes]
        return float(
            np.mean([right for name, right, _ in outcomes if name and names.count(name) >= _REGULAR_TRACKS])
        )


def show_calibration(stored: Stored) -> None:
    answers = [(right, confidence) for _, right, confidence in stored.outcomes() if confidence >= 0]
    sure = [right for right, confidence in answers if confidence >= _SURE]
    print(f"    confidence >= {_SURE}: {len(sure) / len(answers):.3f} of answers, {np.mean(sure):.3f} right")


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


def show_ablations(stored: Stored) -> None:
    measures = ("accuracy", "name_precision", "mean_per_character", "stray_named_time")
    print(f"    {'without':32}", *measures)
    for cue, change in _WITHOUT.items():
        scores = scorer().score(stored.truth, stored.result(change))
        print(f"    {cue:32}", *(f"{scores[measure] or 0:<{len(measure)}.3f}" for measure in measures))
