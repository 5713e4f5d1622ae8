"""The sample's characters, remembered from photographs and known again with no text."""

import subprocess
import sys
from contextlib import closing

import cv2
import numpy as np
import pytest

from castlist.app.local.backend import LocalBackend
from castlist.app.local.workspace import Workspace
from castlist.demo.portraits import ASTRONAUT, OFFICER, fetch_photographs
from castlist_core.errors import RefusedInput
from castlist_core.results.result import result_of


@pytest.fixture(scope="module")
def photographs():
    return [fetch_photographs().file(portrait.photograph) for portrait in (ASTRONAUT, OFFICER)]


def test_a_photograph_names_an_episode_that_was_analysed_before_it(sample, models, photographs, tmp_path):
    def castlist(*arguments):
        options = ["--series", "Orbit", "--library", tmp_path / "library"]
        return subprocess.check_output([sys.executable, "-m", "castlist", *arguments, *options], text=True)

    castlist("name", sample.video, "--episode", "1", "--out", tmp_path / "1", "--models", models)
    castlist("remember", "Vega", photographs[0], "--models", models)

    assert "1: revision 2" in castlist("rename")
    workspace = Workspace.open(tmp_path / "1")
    names = [track.name for track in result_of(workspace.store, workspace.run).tracks]
    assert sorted(names, key=str) == sorted(
        ("Vega" if a.name == "Vega" else None for a in sample.appearances), key=str
    )
    assert "Vega" in (tmp_path / "1" / "report.html").read_text()


@pytest.mark.parametrize(("copies", "cause"), [(0, "no face"), (2, "several people")])
def test_a_photograph_must_show_one_person(models, photographs, tmp_path, copies, cause):
    picture = cv2.imread(str(photographs[0]))
    cv2.imwrite(str(tmp_path / "a.png"), np.hstack([np.zeros_like(picture), *[picture] * copies]))

    backend = LocalBackend(tmp_path / "library", models=models, workers=1)
    with closing(backend), pytest.raises(RefusedInput, match=f"a.png: .*{cause}"):
        backend.remember("Vega", tmp_path / "a.png", "Orbit")
