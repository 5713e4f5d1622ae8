"""What the benchmarks share: the reels, their scorer, and clocks."""

import functools
import json
import os
import runpy
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import av

ROOT = Path(__file__).parent.parent
MODELS = ROOT / ".models"
SHARED = ROOT.parent / "shared"
REELS = SHARED / "data" / "reels"


@dataclass(frozen=True)
class Reel:
    """A folder with a video, subtitles, a script and `truth.json`."""

    folder: Path

    def file(self, role: str) -> Path:
        return next(self.folder.glob(f"{role}.*"))

    def command(self, out: Path, *options: str | Path) -> list[str | Path]:
        files = [path for role in ("subtitles", "script") for path in self.folder.glob(f"{role}.*")]
        text = [f"--{path.stem}={path}" for path in files]
        name: list[str | Path] = [sys.executable, "-m", "castlist", "name", self.file("video")]
        return [*name, *text, "--models", MODELS, "--out", out, *options]

    @property
    def truth(self) -> dict[str, Any]:
        return json.loads(self.file("truth").read_text())

    def score(self, names: Path) -> dict[str, float]:
        return scorer().score(self.truth, json.loads(names.read_text()))


@functools.cache
def scorer() -> Any:
    """The functions of the scorer that comes with the reels."""
    return SimpleNamespace(**runpy.run_path(str(SHARED / "tools" / "score_names.py")))


def reels() -> list[Reel]:
    if not REELS.is_dir():
        raise SystemExit(f"Skipped: the reels are not ours to ship, and are not in {REELS}.")
    return [Reel(folder) for folder in sorted(REELS.iterdir())]


def decode_seconds(video: Path) -> float:
    """CPU time of one plain decode of the picture, on one thread."""
    started = time.process_time()
    with av.open(video) as container:
        container.streams.video[0].thread_count = 1
        for _ in container.decode(video=0):
            pass
    return time.process_time() - started


class Cost(NamedTuple):
    cpu: float
    """Seconds, children included."""
    wall: float
    peak_mb: float
    """Of the largest process."""


def timed(command: list[str | Path]) -> Cost:
    started = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - started, usage.ru_maxrss / 1024)
