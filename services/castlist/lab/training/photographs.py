"""Faces from photographs that each have a `.pts` file beside them, as in 300-W."""

import re
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from av import VideoFrame

from castlist.app.files import read_start, read_text
from castlist.face_tracker.crops import face_crop
from castlist.face_tracker.detection import FaceDetector, Pass
from castlist.lab.training.faces import LabelledFace, between_eyes
from castlist.text_aligner.text_file import TextFile
from castlist_core.errors import RefusedInput
from castlist_core.media.boxes import overlap, square_around
from castlist_core.media.jpeg import rgb_of
from castlist_core.media.photograph import MAX_PHOTOGRAPH_BYTES, read_photograph
from castlist_core.media.picture import Picture
from castlist_core.records.arrays import Floats
from castlist_core.records.cascade import POINTS
from castlist_core.records.footage import Display
from castlist_core.settings import PICTURE

_PICTURES = (".png", ".jpg", ".jpeg", ".bmp", ".ppm", ".pgm", ".tif", ".tiff", ".webp")
_MIN_EYE_PIXELS = 2.0  # between the outer corners. Points that are fractions of the picture have less.
_SAME_FACE = 0.4  # the overlap of a detection with the box that the points imply
# Where the standard detector puts its box on TV faces, in the longer side of their points' bounds.
_BOX_SIDE, _BOX_RISE = 1.28, 0.14

MAX_PTS_BYTES = 2**16  # a real one has under 2 kB

_NUMBER = r"[-+]?\d{1,9}(?:[.,]\d+)?(?:[eE][-+]?\d{1,2})?"  # some locales write a decimal comma
_POINT = re.compile(rf"({_NUMBER})\s+({_NUMBER})")
_BODY = re.compile(r"([^{}]*)\{([^{}]*)\}[^{}]*")


@dataclass(frozen=True, eq=False)
class Photograph:
    picture: Path
    pts: Path
    points: Floats
    """(68, 2) pixels."""


def is_pts(path: Path) -> bool:
    return path.suffix.lower() == ".pts"


def pts_files_under(folder: Path) -> list[Path]:
    """Hidden files are passed over: macOS leaves a `._` twin of every file in an archive."""
    files = sorted(path for path in folder.rglob("[!.]*") if is_pts(path))
    if not files:
        raise RefusedInput(str(folder), "it holds no .pts files. Give videos by their own names")
    return files


def photograph_of(pts: Path) -> Photograph:
    points = read_pts(read_text(pts, MAX_PTS_BYTES))
    if between_eyes(points) < _MIN_EYE_PIXELS:
        raise RefusedInput(str(pts), "its eye corners all but coincide. The points must be in pixels")
    return Photograph(_picture_beside(pts), pts, points)


def face_in(photograph: Photograph, detector: FaceDetector) -> LabelledFace:
    picture, points = _open(photograph.picture), photograph.points
    centre = points.mean(axis=0)
    if not (0 < centre[0] < picture.width and 0 < centre[1] < picture.height):
        raise RefusedInput(str(photograph.pts), f"its points lie outside {photograph.picture.name}")
    box = _box_of(points, picture, detector)
    crop = rgb_of(face_crop(picture, box, PICTURE.tracker, colour=True))
    square = square_around(box, PICTURE.tracker.crop_margin)
    return LabelledFace(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), (points - square[:2]) / square[2:])


def _picture_beside(pts: Path) -> Path:
    candidates = (pts.with_suffix(case) for suffix in _PICTURES for case in (suffix, suffix.upper()))
    if picture := next(filter(Path.is_file, candidates), None):
        return picture
    raise RefusedInput(str(pts), f"there is no picture of the same name beside it ({', '.join(_PICTURES)})")


def _open(path: Path) -> Picture:
    pixels = read_photograph(str(path), read_start(path, MAX_PHOTOGRAPH_BYTES + 1))
    height, width = pixels.shape[:2]
    frame = VideoFrame.from_ndarray(np.asarray(pixels, np.uint8), format="bgr24")
    return Picture(frame, Display(width=width, height=height, quarter_turns=0))


def _box_of(points: Floats, picture: Picture, detector: FaceDetector) -> Floats:
    """The detector's box for the face, or where it misses the face, the box that it would likely give."""
    low, size = points.min(axis=0), np.ptp(points, axis=0)
    implied = square_around(np.concatenate([low - [0, _BOX_RISE * size.max()], size]), _BOX_SIDE)
    for kind in (Pass.USUAL, Pass.FINE):
        for detection in detector.detect(picture, PICTURE.tracker.start_score, kind):
            if overlap(implied, square_around(detection.box, 1)) >= _SAME_FACE:
                return detection.box
    return implied


def read_pts(file: TextFile) -> Floats:
    """(68, 2) pixels from the picture's corner.

    The file has a header, then 68 lines of x and y between braces. It counts the first pixel's centre as 1.
    """
    if len(file.content) > MAX_PTS_BYTES:
        raise RefusedInput(file.name, f"larger than the {MAX_PTS_BYTES // 2**10} KiB allowed for landmarks")
    if not (parts := _BODY.fullmatch(file.text())):
        raise RefusedInput(file.name, "it is not a .pts file, which has one face's points between { and }")
    lines = enumerate(parts[2].split("\n"), start=parts[1].count("\n") + 1)
    points = [_point(file.name, number, line) for number, line in lines if line.strip()]
    if len(points) != POINTS:
        raise RefusedInput(file.name, f"it has {len(points)} points, and the {POINTS} of 300-W are needed")
    return np.array(points) - 0.5


def _point(name: str, number: int, line: str) -> list[float]:
    if not (match := _POINT.fullmatch(line.strip())):
        raise RefusedInput(name, f"line {number} should be an x and a y, and is {line.strip()[:40]!r}")
    return [float(value.replace(",", ".")) for value in match.groups()]
