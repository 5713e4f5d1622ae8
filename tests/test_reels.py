"""Floors under the accuracy on real footage. `make bench` prints the figures."""

import pytest

from benchmarks.measuring import Reel
from benchmarks.reels import name_reel
from castlist_core.settings import Pack


@pytest.mark.parametrize(
    ("name", "floors"),
    [
        ("hospital", {"found": 0.96, "accuracy": 0.93, "name_precision": 0.98, "sure": 0.75}),
        ("starship", {"found": 0.9, "accuracy": 0.85, "name_precision": 0.95}),
    ],
)
def test_real_footage_is_named(real_data, models, tmp_path, name, floors):
    reel = Reel(real_data / "reels" / name)
    name_reel(reel, tmp_path, Pack.STANDARD)

    scores = reel.score(tmp_path / "names.json")

    assert {measure: scores[measure] for measure, floor in floors.items() if scores[measure] < floor} == {}
    assert scores["sure_errors"] <= 0.02
    assert scores["pieces_per_track"] <= 1.25
    assert scores["stray_named_time"] <= 0.10
