"""What the benchmarks share: the reels, their scorer, and clocks."""

import functools
import json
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

_STOPWATCH = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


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
        container.streams.video[0].codec_context.thread_count = 1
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
    """A process's peak memory starts from its parent's, so a small one stands between us and the command."""
    started = time.monotonic()
    cpu, peak_kb = map(
        float, subprocess.check_output([sys.executable, "-S", "-c", _STOPWATCH, *command]).split()
    )
    return Cost(cpu, time.monotonic() - started, peak_kb / 1024)


def row(what: str, measured: str, target: str = "") -> None:
    print(f"  {what:34}{measured:42}{target and f'target: {target}'}".rstrip(), flush=True)
