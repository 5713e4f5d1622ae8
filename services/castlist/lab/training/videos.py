"""Faces from any video. Their landmarks are model-labelled: the mesh's, where it locks."""

import math
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from castlist.face_tracker.crops import face_crop
from castlist.face_tracker.detection import FaceDetector, Pass
from castlist.lab.training.faces import MAX_FACES, LabelledFace
from castlist.landmark_descriptor.mesh import FaceMesh
from castlist.shot_detector.listening import Listener
from castlist.shot_detector.scan import Scanner
from castlist_core.media.clip import pictures_of
from castlist_core.media.jpeg import rgb_of
from castlist_core.media.picture import Picture
from castlist_core.media.source import open_source
from castlist_core.methods import RECIPES
from castlist_core.models.folder import ModelFolder
from castlist_core.settings import PICTURE, Method

_SECONDS_APART = 0.25  # frames that are any closer show nearly the same face


def faces_in_video(
    video: Path, detector: FaceDetector, models: ModelFolder
) -> Iterator[tuple[float, LabelledFace]]:
    """Each with its time in seconds."""
    mesh = FaceMesh(models, PICTURE.tracker.crop_margin, PICTURE.descriptor.lock)
    for time, picture in _sampled(video, models):
        for detection in detector.detect(picture, PICTURE.tracker.keep_score, Pass.USUAL):
            crop = rgb_of(face_crop(picture, detection.box, PICTURE.tracker, colour=True))
            if not np.isnan(points := mesh.landmarks(crop)).any():
                yield time, LabelledFace(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), points)


def _sampled(video: Path, models: ModelFolder) -> Iterator[tuple[float, Picture]]:
    """Evenly spaced frames, and of a long video no more than there may be faces."""
    with video.open("rb") as file, open_source(file, str(video)) as container:
        listener = Listener(container, models, language=None)
        scanner = Scanner(container, str(video), listener, PICTURE.segments, RECIPES[Method.JOINT])
        interval = max(_SECONDS_APART, (scanner.expected_seconds or 0) / MAX_FACES)
        due = -math.inf
        for footage in scanner.read():
            for time, picture in pictures_of(footage.clip):
                if time >= due:
                    due = (time // interval + 1) * interval
                    yield time, picture
