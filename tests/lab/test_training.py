from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from castlist.face_tracker.stage import detector_for
from castlist.lab.training import run
from castlist.lab.training.faces import Accuracy, LabelledFace, accuracy, at_most
from castlist.lab.training.photographs import face_in, photograph_of, read_pts
from castlist.lab.training.videos import faces_in_video
from castlist.text_aligner.text_file import TextFile
from castlist_core.errors import RefusedInput
from castlist_core.models.folder import ModelFolder
from castlist_core.records.cascade import Cascade, Regressor
from castlist_core.records.faces import NINE_OF_68
from castlist_core.records.finders import read_finder
from castlist_core.settings import FinderKind, Method, Pack

POINTS = np.array([(101.0 + 6 * (n % 12), 61.0 + 12 * (n // 12)) for n in range(68)])
"""As a file counts them, from 1."""


def pts(points=POINTS):
    return "version: 1\nn_points:  68\n{\n" + "".join(f"{x:.3f} {y:.3f}\n" for x, y in points) + "}\n"


def write_photograph(path, points=POINTS):
    """It is black but for a spot on the first of POINTS."""
    path.parent.mkdir(exist_ok=True)
    cv2.imwrite(str(path), cv2.circle(np.zeros((181, 321), np.uint8), (100, 60), 3, 255, -1))
    path.with_suffix(".pts").write_text(pts(points))
    return path.with_suffix(".pts")


def detecting(*boxes):
    return SimpleNamespace(detect=lambda *_: [SimpleNamespace(box=np.array(box)) for box in boxes])


@pytest.fixture
def train_on(tmp_path, models, monkeypatch):
    """The whole command, but that its finder always answers with the mean shape."""

    def mean_shape(kind, faces):
        shapes = {"centre": 128, "axes": (128, 99), "weights": (6733, 136)}
        idle = Regressor(**{name: np.zeros(shape, np.float32) for name, shape in shapes.items()})
        return Cascade(mean_shape=np.mean([f.points for f in faces], axis=0, dtype=np.float32), stages=[idle])

    def train_on(*sources, out=tmp_path / "mine.finder"):
        told = []
        job = run.TrainingJob(sources, FinderKind.CASCADE, out, Pack.STANDARD, models)
        return run.train_landmarks(job, told.append), told

    monkeypatch.setattr(run, "train", mean_shape)
    monkeypatch.setattr(run, "detector_for", lambda *_: detecting())
    return train_on


@pytest.mark.parametrize(
    "content",
    [
        pts().encode(),
        pts().replace("\n", " \r\n\r\n").encode("utf-8-sig"),
        pts().replace(" ", "\t").encode("utf-16"),
        pts().replace(".", ",").encode(),
        pts().replace("101.000", "1.01e+02").encode(),
    ],
    ids=["plain", "windows", "utf-16", "decimal-commas", "exponents"],
)
def test_points_are_read_as_pixels_from_the_corner(content):
    points = read_pts(TextFile("a.pts", content))
    assert points[[0, -1]].tolist() == [[100.5, 60.5], [142.5, 120.5]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (pts(POINTS[:20]), "it has 20 points"),
        (pts()[:-30], "not a .pts file"),
        (pts() * 2, "one face's points"),
        (pts().replace("107.000", "nan"), "line 5 should be an x and a y"),
        (pts() + " " * 2**16, "larger than the 64 KiB"),
    ],
    ids=["few", "cut-short", "joined", "nan", "large"],
)
def test_a_faulty_pts_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(RefusedInput, match=cause):
        read_pts(TextFile("a.pts", text.encode()))


def test_a_photograph_is_cropped_round_the_detection_that_matches_its_points(tmp_path):
    photograph = photograph_of(write_photograph(tmp_path / "a.png"))
    face = face_in(photograph, detecting([220, 40, 80, 80], [90, 40, 80, 80]))
    assert face.points[0] == pytest.approx([(100.5 - 66) / 128, (60.5 - 16) / 128])


def test_points_stay_on_their_pixels_when_the_detector_misses_the_face(tmp_path):
    face = face_in(photograph_of(write_photograph(tmp_path / "a.png")), detecting())
    spot = np.argwhere(face.crop > 127).mean(axis=0)[::-1] + 0.5
    assert face.points[0] * 192 == pytest.approx(spot, abs=0.3)


def test_a_videos_faces_are_taken_four_times_a_second_and_labelled_by_the_mesh(sample, models):
    folder = ModelFolder(models)
    faces = faces_in_video(sample.video, detector_for(Pack.STANDARD, folder), folder)
    seen = {}
    while len(seen) < 5:
        time, seen[time] = next(faces)
    assert np.diff(list(seen)) == pytest.approx([0.25] * 4, abs=0.12)
    assert seen[time].crop.shape == (192, 192)
    assert seen[time].points[30] == pytest.approx([0.5, 0.55], abs=0.08)  # the nose's tip


def test_each_face_in_nested_folders_counts_once_and_the_last_tenth_is_held_out(tmp_path, train_on):
    files = [write_photograph(tmp_path / str(n % 2) / f"{n}.jpg") for n in range(40)]
    (tmp_path / "._0.pts").write_bytes(b"\0\5\26\7")
    score, told = train_on(tmp_path, files[0])
    assert told == ["Training on 36 of 40 faces."]
    assert (score.faces, score.rejected, score.error) == (4, 0, pytest.approx(0, abs=1e-5))
    saved = read_finder("mine", (tmp_path / "mine.finder").read_bytes(), Method.MARTER)
    assert np.ptp(saved.mean_shape[:, 0]) == pytest.approx(1 / 1.28 / 1.6, abs=1e-4)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: None, "needs 30 faces with landmarks, and found 1"),
        (lambda file: file.unlink(), "holds no .pts files"),
        (lambda file: file.with_suffix(".png").unlink(), "no picture of the same name"),
        (lambda file: file.with_suffix(".png").write_text("hello"), "not a picture"),
        (lambda file: file.write_text(pts(POINTS / 321)), "must be in pixels"),
        (lambda file: file.write_text(pts(POINTS * 4)), "lie outside a.png"),
    ],
)
def test_unusable_photographs_are_refused_and_nothing_is_written(tmp_path, train_on, spoil, cause):
    spoil(write_photograph(tmp_path / "a.png"))
    with pytest.raises(RefusedInput, match=cause):
        train_on(tmp_path)
    assert not (tmp_path / "mine.finder").exists()


def test_the_finder_is_never_written_over_a_source_or_a_folder(tmp_path, train_on):
    file = write_photograph(tmp_path / "a.png")
    for out, cause in (file, "would be overwritten"), (tmp_path, "it is a folder"):
        with pytest.raises(RefusedInput, match=cause):
            train_on(file, out=out)


def test_error_is_in_eye_distances_over_the_faces_and_points_that_a_finder_answers_for():
    face = LabelledFace(np.zeros(1), POINTS)  # its outer eye corners are 54 apart
    mean_shape = np.zeros((68, 2))
    mean_shape[NINE_OF_68] = POINTS[NINE_OF_68] + [0, 27]
    answers = iter([POINTS[NINE_OF_68] + [3, 4], np.full((9, 2), np.nan)])
    score = accuracy(lambda crop: next(answers), [LabelledFace(face.crop, mean_shape)], [face, face])
    assert score == Accuracy(faces=2, rejected=1, error=pytest.approx(5 / 54), mean_shape_error=0.5)


def test_too_many_faces_are_thinned_evenly_in_order_and_repeatably():
    kept = at_most(400, iter(range(4000)))
    assert kept == sorted(set(kept)) == at_most(400, range(4000))
    assert np.histogram(kept, bins=4, range=(0, 4000))[0] == pytest.approx([100] * 4, abs=25)
