import av
import numpy as np
import pytest

from castlist.face_tracker.detection import Detection
from castlist.face_tracker.papers.agreement import agglomerate, agreement, cluster_faces
from castlist_core.media.picture import Picture
from castlist_core.methods import AgreementSettings
from castlist_core.records.footage import Display


def scores_of(*points):
    return agreement([np.array(own, int) for own in points])


def test_agreement_is_the_points_through_both_over_those_through_only_one():
    scores = scores_of([1, 2, 3, 4], [2, 3, 4, 5, 6], [9], [], [9]).toarray()
    assert (scores[0, 1], scores[0, 2], scores[0, 3], scores[2, 4]) == (1, 0, 0, np.inf)


def test_clustering_bridges_gaps_and_stops_at_the_threshold():
    scores = scores_of([1, 2, 3], [7, 8, 9], [2, 3, 4], [3, 4, 5], [9, 10, 11])
    assert agglomerate(scores, [0, 0, 1, 30, 1], threshold=0.5) == [[0, 2, 3], [1], [4]]


def test_faces_of_one_frame_are_never_joined_and_the_better_takes_the_track():
    scores = scores_of([1, 2, 3, 4], [3, 4, 5], [1, 2, 3, 4, 5])
    assert agglomerate(scores, [0, 0, 1], threshold=0.5) == [[0, 2], [1]]


def test_a_moving_face_is_one_track_across_missed_frames_and_a_brief_one_is_dropped():
    face = np.random.default_rng(0).integers(0, 255, (12, 12, 3), np.uint8).repeat(5, 0).repeat(5, 1)

    class Detector:
        frame = 0

        def detect(self, picture, min_score, kind):
            boxes = [] if 8 <= self.frame < 14 else [(20 + 4 * self.frame, 50, 60, 60)]
            boxes += [(300, 150, 60, 60)] * (self.frame < 9)
            return [Detection(np.array(box, float), np.zeros((5, 2)), 0.9) for box in boxes]

    def pictures():
        for detector.frame in range(20):
            canvas = np.full((270, 480, 3), 90, np.uint8)
            canvas[50:110, 20 + 4 * detector.frame :][:, :60] = canvas[150:210, 300:360] = face
            frame = av.VideoFrame.from_ndarray(canvas, format="bgr24")
            yield detector.frame / 25, Picture(frame, Display(width=480, height=270, quarter_turns=0))

    detector = Detector()
    (track,) = cluster_faces(pictures(), detector, AgreementSettings(), described=True)

    assert [look.time * 25 for look in track.looks] == pytest.approx([*range(8), *range(14, 20)])
    assert len(track.torsos) == len(track.looks)
