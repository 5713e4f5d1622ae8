"""Faces as they are seldom shown: on their side, and from behind."""

import cv2
import numpy as np
import pytest

from castlist.demo.portraits import ASTRONAUT, fetch_photographs
from castlist.landmark_descriptor.finder import mesh_of
from castlist.landmark_descriptor.identity import describe_best_views
from castlist.landmark_descriptor.sface import SFace
from castlist_core.media.jpeg import to_jpeg
from castlist_core.models.folder import ModelFolder
from castlist_core.records.faces import Track, TrackCrops
from castlist_core.settings import PICTURE


@pytest.fixture(scope="module")
def face():
    (x, y), half = ASTRONAUT.face_centre, round(ASTRONAUT.face_width * 0.95)
    photograph = cv2.imread(str(fetch_photographs().file(ASTRONAUT.photograph)))
    return cv2.resize(photograph[y - half : y + half, x - half : x + half], (192, 192))


@pytest.fixture
def describe(models):
    def describe(crop, score=0.85):
        folder, settings = ModelFolder(models), PICTURE.descriptor
        track = Track(
            id="t", times=np.zeros(1), boxes=np.ones((1, 4)), scores=np.array([score]), backdrops=crop
        )
        upright = np.array([[(0.38, 0.4), (0.62, 0.4), (0.5, 0.52), (0.4, 0.65), (0.6, 0.65)]])
        crops = TrackCrops(faces=(to_jpeg(crop),), pixels=np.array([120.0]), points=upright, torsos=())
        return describe_best_views([track], [crops], mesh_of(folder), SFace(folder, settings), settings)[0]

    return describe


@pytest.mark.parametrize("turns", [1, 3])
def test_a_face_on_its_side_is_the_same_person(describe, face, turns):
    upright, lying = describe(face), describe(np.ascontiguousarray(np.rot90(face, turns)))

    assert upright.faces[0].astype(float) @ lying.faces[0] > 0.7


def test_a_large_weak_detection_with_no_features_is_no_face(describe, face):
    hair = cv2.GaussianBlur(np.random.default_rng(0).integers(0, 90, face.shape, np.uint8), (1, 21), 0)

    assert [describe(crop, 0.72).is_face for crop in (hair, face)] == [False, True]
