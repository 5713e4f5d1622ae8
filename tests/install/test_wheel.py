"""castlist as a user gets it: the wheel, in a new environment, with libraries that nothing pins.

`make test-install` runs this. RESOLUTION=lowest-direct takes the oldest libraries allowed, not the newest.
"""

import csv
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np
import pytest

from castlist.demo.camera import FRAME_RATE
from castlist.demo.story import DURATION, LINES, SHOTS

ROOT = Path(__file__).parents[2]
UV = (sys.executable, "-m", "uv", "--quiet")
# These would lead back to the checkout, pin a library, or change what a command does.
NOT_INHERITED = ("PYTHONPATH", "VIRTUAL_ENV", "CASTLIST_", "UV_CONSTRAINT", "UV_OVERRIDE", "UV_EXCLUDE_NEWER")
IMPORT_EVERY_MODULE = """
import importlib, pkgutil, sys
import castlist, castlist_core

for package in (castlist, castlist_core):
    assert package.__file__.startswith(sys.prefix), package.__file__
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
"""


def run(folder, *command):
    environment = {key: value for key, value in os.environ.items() if not key.startswith(NOT_INHERITED)}
    subprocess.run(command, cwd=folder, env=environment, check=True, timeout=600)


def castlist(home, *arguments):
    run(home, home / "venv/bin/castlist", *arguments)


@pytest.fixture(scope="module")
def home():
    """A folder outside the checkout, with castlist in `venv`. It is too large for pytest to keep."""
    with TemporaryDirectory(prefix="castlist-install-") as name:
        home = Path(name).resolve()
        run(home, *UV, "build", "--wheel", "--out-dir", "dist", ROOT)
        [wheel] = home.glob("dist/*.whl")
        run(home, *UV, "venv", "--python", sys.executable, "venv")
        # uv lowers only what it is asked for directly, so the project's own list is named beside the wheel.
        asked_for = (wheel, "--requirements", ROOT / "pyproject.toml")
        resolution = os.environ.get("RESOLUTION") or "highest"
        run(home, *UV, "pip", "install", "--python", "venv", "--resolution", resolution, *asked_for)
        run(home, sys.executable, "-m", "uv", "pip", "freeze", "--python", "venv")  # shown if a test fails
        yield home


@pytest.fixture(scope="module")
def demo(home, models):
    castlist(home, "demo", "--out", "demo", "--pack", "standard", "--models", models)
    return home / "demo"


def test_every_module_can_be_imported(home):
    run(home, home / "venv/bin/python", "-c", IMPORT_EVERY_MODULE)


def test_the_wheel_holds_every_file_of_both_packages(home):
    [installed] = home.glob("venv/lib/*/site-packages")
    for package in (ROOT / "services/castlist", ROOT / "shared/castlist_core"):
        files = (path.relative_to(package.parent) for path in package.rglob("[!.]*") if path.is_file())
        assert not [file for file in files if file.suffix != ".pyc" and not (installed / file).is_file()]


def test_the_demo_reports_its_characters(demo):
    report = (demo / "report.html").read_text(encoding="utf-8")
    assert all(line.speaker.name in report for line in LINES)


def test_the_csv_names_every_face_and_every_line(home, demo):
    castlist(home, "export", demo, "--out", "names.csv")

    with (home / "names.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    faces = [(round(float(row["start"]), 1), row["name"]) for row in rows if row["type"] == "face.named"]
    assert sorted(faces) == sorted(
        (shot.start, placement.character.name) for shot in SHOTS for placement in shot.placements
    )
    assert {row["lines"]: row["name"] for row in rows if row["lines"]} == {
        line.text: line.speaker.name for line in LINES
    }


def test_the_mp4_is_the_whole_video_with_its_sound_and_with_every_shot_drawn_on(home, demo):
    castlist(home, "export", demo, "--out", "named.mp4")

    source, named = demo / "sample/sample.mp4", home / "named.mp4"
    with av.open(source) as before, av.open(named) as after:
        assert list(map(bytes, after.demux(audio=0))) == list(map(bytes, before.demux(audio=0)))
    with av.open(source) as before, av.open(named) as after:
        pairs = zip(before.decode(video=0), after.decode(video=0), strict=True)
        drawn = [share_changed(*pair) for pair in pairs]
    assert len(drawn) == round(DURATION * FRAME_RATE)
    for shot in SHOTS:
        assert 0.002 < drawn[round((shot.start + shot.end) / 2 * FRAME_RATE)] < 0.1


def share_changed(before, after):
    """Of the pixels, by more than encoding them again explains."""
    grey = before.to_ndarray(format="gray").astype(np.int16)
    return np.mean(np.abs(after.to_ndarray(format="gray") - grey) > 40)
