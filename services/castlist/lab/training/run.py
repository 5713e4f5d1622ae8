"""From the user's sources to a finder's file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from castlist.app.files import check_readable, make_folder, write_whole
from castlist.face_tracker.stage import detector_for
from castlist.lab.training.faces import MAX_FACES, MIN_FACES, Accuracy, LabelledFace, accuracy, at_most
from castlist.lab.training.photographs import face_in, is_pts, photograph_of, pts_files_under
from castlist.lab.training.videos import faces_in_video
from castlist.landmark_descriptor.finder import trained_finder
from castlist.landmark_descriptor.papers import cascade, pictorial
from castlist_core.errors import RefusedInput
from castlist_core.models.folder import ready_models
from castlist_core.records.base import pack
from castlist_core.records.cascade import Cascade
from castlist_core.records.finders import FinderFile
from castlist_core.records.pictorial import PictorialStructure
from castlist_core.settings import FinderKind, Pack

_HELD_OUT = 0.1  # the last of the faces, since a random share would be frames next to those trained on


@dataclass(frozen=True)
class TrainingJob:
    sources: Sequence[Path]
    finder: FinderKind
    out: Path
    pack: Pack | None = None
    models: Path | None = None


def train_landmarks(job: TrainingJob, tell: Callable[[str], None]) -> Accuracy | None:
    """Write the finder's file. Its accuracy is on faces held out, if there are any to spare."""
    faces = _gather(job, tell)
    if len(faces) < MIN_FACES:
        sources = str(job.sources[0]) + (" and the other sources" if job.sources[1:] else "")
        raise RefusedInput(
            sources, f"training needs {MIN_FACES} faces with landmarks, and found {len(faces)}"
        )
    split = max(MIN_FACES, round(len(faces) * (1 - _HELD_OUT)))
    training, held_out = faces[:split], faces[split:]
    tell(f"Training on {len(training)} of {len(faces)} faces.")
    model = train(job.finder, training)
    write_whole(job.out, pack(FinderFile(finder=model)))
    return accuracy(trained_finder(model), training, held_out) if held_out else None


def train(kind: FinderKind, faces: Sequence[LabelledFace]) -> PictorialStructure | Cascade:
    crops, points = np.array([face.crop for face in faces]), np.array([face.points for face in faces])
    return cascade.train(crops, points) if kind is FinderKind.CASCADE else pictorial.train(crops, points)


def _gather(job: TrainingJob, tell: Callable[[str], None]) -> list[LabelledFace]:
    """Whatever can be refused without a model is refused first."""
    files = _files_of(job.sources)
    _check_out(job.out, files)
    photographs = [photograph_of(pts) for pts in at_most(MAX_FACES, filter(is_pts, files))]
    models = ready_models(job.models, job.pack)
    if models.note:
        tell(models.note)
    detector = detector_for(models.pack, models.folder)
    videos = (faces_in_video(file, detector, models.folder) for file in files if not is_pts(file))
    filmed = (face for video in videos for _, face in video)
    return at_most(MAX_FACES, chain((face_in(photograph, detector) for photograph in photographs), filmed))


def _files_of(sources: Sequence[Path]) -> list[Path]:
    """Each once, however many sources name it."""
    files = [
        file for source in sources for file in (pts_files_under(source) if source.is_dir() else [source])
    ]
    for file in files:
        check_readable(file)
    return list({file.resolve(): file for file in files}.values())


def _check_out(out: Path, files: Sequence[Path]) -> None:
    if out.is_dir():
        raise RefusedInput(str(out), "it is a folder, and --out names the file to write")
    if out.exists() and any(map(out.samefile, files)):
        raise RefusedInput(str(out), "it is one of the sources, and would be overwritten")
    make_folder(out.parent)
