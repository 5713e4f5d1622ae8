from types import SimpleNamespace

import numpy as np
import pytest

from castlist.landmark_descriptor.views import best_views, views_of
from castlist_core.records.faces import Landmark
from castlist_core.settings import ViewSettings


@pytest.mark.parametrize(
    ("pixels", "looks"),
    [([80, 70, 75, 60], [0, 2, 3]), ([20, 80, 30, 45], [1, 3]), ([10, 11, 12, 13], [0, 1, 2, 3])],
    ids=["enough good ones", "poor beside the best", "all poor"],
)
def test_a_track_is_described_by_no_more_views_than_count(pixels, looks):
    track = SimpleNamespace(times=np.arange(4.0), scores=np.full(4, 0.9))
    crops = SimpleNamespace(pixels=np.array(pixels), points=np.ones((4, 5, 2)))
    unlocked = np.full((4, len(Landmark), 2), np.nan)

    views = best_views(
        track.times, views_of(track, crops, unlocked), ViewSettings(0.5, 2, 4, min_share=0.5, enough=1.0)
    )

    assert [view.look for view in views] == looks
