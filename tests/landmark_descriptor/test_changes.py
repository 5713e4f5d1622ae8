import numpy as np
import pytest

from castlist.landmark_descriptor.changes import changes_of_person
from castlist.landmark_descriptor.views import Described, View

ANN, BO, CY = np.eye(3)


def changes(faces, first_described, quality=0.9):
    views = [View(look, None, None, 0.9) for look in range(len(faces))]

    def describe(view):
        return Described(view.look, faces[view.look] / np.linalg.norm(faces[view.look]), quality)

    seen, found = changes_of_person(
        [describe(views[look]) for look in first_described], views, describe, 0.25
    )
    return found, len(seen)


@pytest.mark.parametrize(
    ("faces", "expected"),
    [
        ([ANN] * 13 + [BO] * 27, [13]),
        (
            [ANN] * 10 + [ANN * (1 - share) + BO * share for share in np.linspace(0.1, 0.9, 8)] + [BO] * 22,
            [14],
        ),
        ([ANN] * 8 + [BO] * 20 + [CY] * 12, [8, 28]),
    ],
    ids=["people cross", "a dissolve", "three photographs"],
)
def test_a_track_is_split_where_its_face_changes(faces, expected):
    found, described = changes(faces, (0, 39))

    assert (found, described < 15) == (expected, True)


def test_one_person_costs_no_more_views():
    assert changes([ANN + 0.3 * BO] * 20 + [ANN + 0.6 * CY] * 20, (0, 39)) == ([], 2)


def test_unclear_views_that_differ_split_nothing():
    assert changes([ANN] * 20 + [BO] * 20, (0, 39), quality=0.5) == ([], 2)
