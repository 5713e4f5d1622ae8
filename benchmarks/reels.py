"""Accuracy, and CPU time by stage, on the real reels."""

import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.errors import write_error_sheet
from benchmarks.measuring import MODELS, ROOT, Reel, decode_seconds, reels, timed
from benchmarks.naming import Stored, show_faces_alike, show_robustness
from castlist.app.files import RESULT_FILE
from castlist.app.local.backend import name_locally
from castlist.app.request import Request
from castlist_core.events import Event
from castlist_core.settings import Pack
from castlist_core.worker.child import Ending
from castlist_core.worker.loop import Observer

_LONG_REEL_TRACKS = 100


class StageTimes(Observer):
    def __init__(self) -> None:
        self.cpu_seconds: defaultdict[str, float] = defaultdict(float)

    def handled(self, service: str, event: Event, ending: Ending, seconds: float) -> None:
        self.cpu_seconds[service] += ending.cpu_seconds


def name_reel(reel: Reel, out: Path, pack: Pack, workers: int | None = None) -> StageTimes:
    times = StageTimes()
    request = Request(
        reel.file("video"), subtitles=reel.file("subtitles"), script=reel.file("script"), pack=pack
    )
    name_locally(request, out, models=MODELS, workers=workers, observer=times)
    return times


def show_scores(reel: Reel, out: Path, pack: Pack) -> None:
    scores = reel.score(out / RESULT_FILE)
    del scores["precision_at_recall"]
    print(
        f"  {pack} pack: " + ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in scores.items())
    )
    stored = Stored.of(reel, out)
    show_faces_alike(stored)
    if len(stored.truth["tracks"]) >= _LONG_REEL_TRACKS:
        show_robustness(stored)
    write_error_sheet(reel, out, ROOT / "out" / "errors" / f"{reel.folder.name}-{pack}.html")


def measure(reel: Reel, scratch: Path) -> None:
    print(reel.folder.name)
    decode = decode_seconds(reel.file("video"))
    cpu, wall, _ = timed(reel.command(scratch / "two", "--workers", "2"))
    show_scores(reel, scratch / "two", Pack.STANDARD)
    name_reel(reel, scratch / "basic", Pack.BASIC)
    show_scores(reel, scratch / "basic", Pack.BASIC)
    print(f"  one decode: {decode:.1f} s")
    print(f"  the command: {cpu:.1f} s of CPU, or {cpu / decode:.2f} decodes; {wall:.1f} s on two workers")
    for service, seconds in name_reel(reel, scratch / "one", Pack.STANDARD, workers=1).cpu_seconds.items():
        print(f"    {service:20} {seconds:5.1f} s {seconds / decode:5.2f} decodes")
    same = (scratch / "one" / RESULT_FILE).read_bytes() == (scratch / "two" / RESULT_FILE).read_bytes()
    print(f"  one worker and two give {'the same' if same else 'DIFFERENT'} names.json")


def main() -> None:
    for reel in reels():
        with tempfile.TemporaryDirectory() as scratch:
            measure(reel, Path(scratch))


if __name__ == "__main__":
    main()
