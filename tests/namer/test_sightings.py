import numpy as np

from castlist.namer.sightings import sightings_of
from castlist_core.records.faces import Description, Speaking, Track
from castlist_core.records.spans import between


def piece(name, start, x):
    track = Track(
        id=name,
        times=start + np.arange(10) / 10,
        boxes=np.tile([x, 0.2, 0.1, 0.2], (10, 1)),
        scores=np.ones(10),
        backdrops=np.zeros((2, 9, 16, 3)),
    )
    views = {"views": np.zeros(1), "faces": np.ones((1, 4)), "quality": np.ones(1)}
    description = Description(landmarks=np.zeros((10, 9, 2)), clothing=None, **views)
    return track, description, Speaking(odds=np.zeros(10), states=np.zeros(10))


def test_the_pieces_of_a_long_shot_are_rejoined_and_those_across_a_cut_are_not():
    segments = [
        [piece("a", 0, 0.1), piece("b", 0, 0.6)],
        [piece("c", 1, 0.6), piece("d", 1, 0.1)],
        [piece("e", 2, 0.1)],
        [piece("f", 3, 0.1)],
    ]
    sightings = sightings_of(segments, between([0, 3, 4]))
    assert [(s.id, len(s.times), s.shot) for s in sightings] == [("a", 30, 0), ("b", 20, 0), ("f", 10, 1)]
