"""A labelled reel, analysed once, and then named with any weights."""

import re
import subprocess
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from castlist.app.files import RESULT_FILE, make_folder
from castlist.app.local.backend import name_locally
from castlist.app.request import Request
from castlist.lab.evaluation.matching import Matching
from castlist.lab.evaluation.measures import Marking, Measures
from castlist.lab.evaluation.reading import AnsweredTrack, Answers, Truth, identity, read
from castlist.lab.stored import stored_work
from castlist.namer.joint.evidence.episode import Evidence
from castlist.namer.joint.grouping import group_tracks
from castlist.namer.joint.model import Model, Weights
from castlist.namer.joint.weighing import weigh
from castlist.namer.settings import NAMING, NamingSettings
from castlist_core.errors import RefusedInput
from castlist_core.files import replacing
from castlist_core.records.arrays import Integers
from castlist_core.settings import Pack

COPIES = {
    "re-encoded": ("scale=-2:ih*0.8", 25),
    "grainy": ("hue=s=0,scale=-2:360,noise=c0s=14:c0f=t", 24),
    "small": ("scale=-2:144", 32),
}
"""FFmpeg's filters and x264's rate factor. The first only perturbs the analysis, and the others are worn."""

_UNLABELLED = (
    0.3  # a track that the truth leaves out is often no face or an extra, so it counts a little as one
)
_MISLABELLED = 0.002


@dataclass(frozen=True)
class Reel:
    name: str
    evidence: Evidence
    settings: NamingSettings
    matching: Matching
    tracks: list[AnsweredTrack]
    is_copy: bool

    @classmethod
    def analysed(cls, folder: Path, copy: str | None, out: Path, pack: Pack, models: Path | None) -> Self:
        """The folder has `video.*`, `subtitles.*`, `script.*` and `truth.json`. The work is kept in `out`."""
        truth, name = read(folder / "truth.json", Truth), ".".join(filter(None, (folder.name, copy)))
        video, subtitles, script = (
            next(folder.glob(f"{own}.*"), None) for own in ("video", "subtitles", "script")
        )
        if not video:
            raise RefusedInput(str(folder), "it has no file named `video`, with any suffix")
        make_folder(out := out / name)
        video = _copied(video, out / "copy.mp4", *COPIES[copy]) if copy else video
        request = Request(video, subtitles=subtitles, script=script, episode=name, pack=pack)
        name_locally(request, out, models=models)
        work, tracks = stored_work(out), read(out / RESULT_FILE, Answers).tracks
        settings = NAMING[work.run.inputs.face_model]
        evidence = Evidence.of(work.sightings, work.text, work.scan.speech, settings.faces)
        return cls(name, evidence, settings, Matching.of(truth, tracks), tracks, copy is not None)

    @property
    def show(self) -> str:
        """`ward`, `ward-b` and `ward.2` are one show."""
        return re.split(r"[-.]", self.name)[0]

    def model(self, weights: Weights) -> Model:
        return Model(self.evidence, self._groups, weights)

    def loss(self, model: Model, weights: Weights) -> float:
        """The negative log probability of the truth."""
        chances, columns = model.probabilities(weights).names, self._columns
        labelled = columns >= 0
        loss = -np.log(chances[labelled, columns[labelled]] + _MISLABELLED).sum()
        return float(loss - _UNLABELLED * np.log(_UNLABELLED + chances[~labelled, -1]).sum())

    def measures(self, weights: Weights) -> Measures:
        answers = weigh(self.evidence, replace(self.settings, weights=weights))
        tracks = [
            track.model_copy(update={"name": answer.name, "confidence": answer.confidence})
            for track, answer in zip(self.tracks, answers, strict=True)
        ]
        return Marking(self.matching, tracks).measures()

    @cached_property
    def _groups(self) -> Integers:
        return group_tracks(self.evidence, self.settings.sure_match)

    @cached_property
    def _columns(self) -> Integers:
        """(tracks,) the true name's column, the last for anyone who has no line, and -1 if unknown."""
        columns = {identity(name): column for column, name in enumerate(self.evidence.names)}
        true = self.matching.true_identities()
        nobody = len(self.evidence.names)
        return np.array([columns.get(true[t], nobody) if t in true else -1 for t in range(len(self.tracks))])


def _copied(video: Path, copy: Path, filters: str, rate_factor: int) -> Path:
    if not copy.exists():
        encoding = ["-c:v", "libx264", "-preset", "veryfast", "-crf", str(rate_factor), "-f", "mp4"]
        with replacing(copy) as draft:
            command = ["ffmpeg", "-v", "error", "-y", "-i", f"file:{video}", "-vf", filters, *encoding]
            subprocess.run([*command, f"file:{draft}"], check=True)
    return copy
