from dataclasses import replace

import av
import numpy as np
import pytest

from castlist.face_tracker.detection import Detection, Pass
from castlist.face_tracker.following import follow_faces
from castlist.face_tracker.schedule import Schedule
from castlist_core.media.picture import Picture
from castlist_core.records.footage import Display
from castlist_core.settings import TrackerSettings
from tests.footage import scenery

DISPLAY = Display(width=640, height=360, quarter_turns=0)


class Scripted:
    """A detector that reports what the test says, look by look."""

    small_face = 0.04

    def __init__(self, sees):
        self.sees, self.look = sees, 0

    def detect(self, picture, min_score, kind):
        return [
            Detection(np.array(box, float), np.zeros((5, 2)), score) for *box, score in self.sees(self.look)
        ]


def followed(places, sees, looks=30, rate=10):
    detector = Scripted(sees)

    def pictures():
        for detector.look in range(looks):
            canvas = np.full((360, 640, 3), 90, np.uint8)
            for seed, (x, y) in enumerate(places(detector.look)):
                canvas[y : y + 60, x : x + 60] = scenery(seed, 60, 60)
            yield detector.look / rate, Picture(av.VideoFrame.from_ndarray(canvas, format="bgr24"), DISPLAY)

    return follow_faces(pictures(), detector, TrackerSettings())


def test_points_carry_a_moving_face_through_missed_detections():
    (face,) = followed(
        lambda look: [(50 + 8 * look, 100)],
        lambda look: [] if 6 <= look <= 15 else [(50 + 8 * look, 100, 60, 60, 0.9)],
    )
    assert [look.box[0] for look in face.looks] == pytest.approx([50 + 8 * n for n in range(30)], abs=4)


def test_a_track_ends_when_the_detector_first_misses_it_for_good():
    (face,) = followed(lambda look: [(50, 100)], lambda look: [(50, 100, 60, 60, 0.9)] * (look < 10))
    assert face.looks[-1].time == pytest.approx(1.1)


def test_a_weak_detection_continues_a_track_but_starts_none():
    (face,) = followed(
        lambda look: [(50, 100), (300, 100)],
        lambda look: [(50, 100, 60, 60, 0.45 if look else 0.9), (300, 100, 60, 60, 0.45)],
    )
    assert (len(face.looks), face.looks[0].box[0]) == (30, 50)


def test_someone_who_steps_in_front_does_not_inherit_the_track():
    faces = followed(
        lambda look: [(100, 100)],
        lambda look: [(100, 100, 60, 60, 0.9) if look < 18 else (80, 80, 110, 110, 0.9)],
    )
    assert [face.looks[0].time for face in faces] == [0, 1.8]


def test_a_still_shot_gets_half_the_detections_of_a_moving_one():
    def detections(speed):
        (face,) = followed(
            lambda look: [(50 + speed * look, 100)], lambda look: [(50 + speed * look, 100, 60, 60, 0.9)]
        )
        return len(face.scores), len(face.looks)

    assert (detections(0), detections(8)) == ((5, 30), (10, 30))


def test_a_face_is_followed_at_one_frame_a_second():
    (face,) = followed(lambda look: [(50, 100)], lambda look: [(50, 100, 60, 60, 0.9)], looks=8, rate=1)
    assert len(face.looks) == 8


@pytest.mark.parametrize(("side", "quick"), [(60, [False, True, True, False, True, True]), (40, [False] * 6)])
def test_only_large_faces_are_followed_by_quick_passes_and_never_for_long(side, quick):
    schedule = Schedule(replace(TrackerSettings(), fine_every=1000), Scripted.small_face)

    kinds = [schedule.take(look, None, [side / 640, 0.15], steady=True) for look in range(6)]

    assert [kind is Pass.QUICK for kind in kinds] == quick
    assert schedule.take(6, None, [side / 640], steady=False) is Pass.USUAL
