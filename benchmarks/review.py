"""The review page in Chromium: how soon a correction shows, and how quick it is with 3,000 tracks.

An argument names a finished folder of the `hospital` reel, which is copied. Without one, the reel is named.
"""

import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.browser import CHROMIUM, chromium
from benchmarks.measuring import reels, timed
from castlist.app.files import REPORT_FILE, RESULT_FILE
from castlist.app.local.review import reviewing
from castlist.app.local.workspace import Workspace
from castlist.episodes.retention import delete_scratch
from castlist_core.keys import PictureKeys, RunKeys
from castlist_core.records.text import Turn
from castlist_core.results.result import NamedTrack, result_of

_CORRECTIONS = 5
_MANY_TRACKS = 3000
# Playwright's own waiting backs off to half a second between looks.
_PAINTED = """async (selector) => {
    do await new Promise(requestAnimationFrame); while (!document.querySelector(selector));
    await new Promise((painted) => setTimeout(painted));
}"""


def seconds_for(page: Page, act: Callable[[], object], until: str = "body") -> float:
    """Until a selector matches and the page has been painted."""
    started = time.monotonic()
    act()
    page.evaluate(_PAINTED, until)
    return time.monotonic() - started


def measure_corrections(browser: Browser, workspace: Workspace) -> None:
    with reviewing(workspace) as address, browser.new_page() as page:
        print(f"  open: {seconds_for(page, partial(page.goto, address), '#video:not(.unused)[src]'):.2f} s")
        before = page.inner_text("#clock")
        page.keyboard.press("Space")
        page.wait_for_selector(f"#clock:not(:text-is('{before}'))")
        shown, exported, began = [], [], time.process_time()
        for number in range(_CORRECTIONS):
            name = f"Visitor {number}"
            page.keyboard.press("n")
            page.keyboard.type(name)
            started = time.monotonic()
            shown.append(seconds_for(page, partial(page.keyboard.press, "Enter"), f"#roles [title='{name}']"))
            page.keyboard.press("e")
            with page.expect_download() as download:
                page.keyboard.press("Enter")
            files = download.value.path(), workspace.out / RESULT_FILE, workspace.out / REPORT_FILE
            assert all(name in file.read_text(encoding="utf-8") for file in files)
            exported.append(time.monotonic() - started)
        cpu = (time.process_time() - began) / _CORRECTIONS
    print(f"  Python's CPU for a correction, its pictures and an export: {cpu:.2f} s")
    for what, times in (("the page, names.json and report.html", shown), ("a saved CSV", exported)):
        print(f"  a correction, to {what}: median {median(times):.2f} s, worst {max(times):.2f} s")


def lengthen(workspace: Workspace) -> int:
    """Repeat the stored result end to end, each track with a thumbnail of its own. Gives their number."""
    store, run = workspace.store, workspace.run
    result = result_of(store, run)
    copies = -(-_MANY_TRACKS // len(result.tracks))
    tracks: list[NamedTrack] = []
    turns: list[Turn] = []
    for copy in range(copies):
        shift = copy * result.video.seconds
        turns += (t.model_copy(update={"start": t.start + shift, "end": t.end + shift}) for t in result.turns)
        for track in result.tracks:
            name = f"{track.id}-{copy}"
            moved = {
                "id": name,
                "start": track.start + shift,
                "end": track.end + shift,
                "boxes": tuple((round(box[0] + shift, 3), *box[1:]) for box in track.boxes),
                "thumbnail": PictureKeys(run).thumbnail(name),
            }
            tracks.append(track.model_copy(update=moved))
            store.put(tracks[-1].thumbnail, store.get(track.thumbnail))
    video = result.video.model_copy(update={"seconds": copies * result.video.seconds})
    longer = result.model_copy(update={"tracks": tuple(tracks), "turns": tuple(turns), "video": video})
    store.put(RunKeys.of(run).result, longer.model_dump_json().encode())
    return len(tracks)


def measure_many(browser: Browser, workspace: Workspace) -> None:
    with reviewing(workspace) as address, browser.new_page() as page:
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def cpu_seconds() -> float:
            metrics = devtools.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

        pictures: list[str] = []
        page.on("request", lambda request: pictures.append(request.url) if ".jpg" in request.url else None)
        opening = seconds_for(page, partial(page.goto, address), "#list:focus")
        page.wait_for_load_state("networkidle")
        print(f"  open: {opening:.2f} s; the page's CPU {cpu_seconds():.2f} s; {len(pictures)} pictures")
        for what, keys in {
            "list every face": ["v"],
            "next face": ["ArrowRight"] * 10,
            "last face": ["End"],
            "previous row": ["ArrowUp"] * 10,
            "next character": ["]"] * 5,
            "a letter of a search": list("/the"),
        }.items():
            before = cpu_seconds()
            times = [seconds_for(page, partial(page.keyboard.press, key)) for key in keys]
            cpu = (cpu_seconds() - before) / len(keys)
            print(f"  {what}: median {median(times) * 1000:.0f} ms; the page's CPU {cpu * 1000:.0f} ms")


def main() -> None:
    if not CHROMIUM:
        raise SystemExit("Skipped: Chromium is not installed.")
    reel = next(reel for reel in reels() if reel.folder.name == "hospital")
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        out = Path(scratch) / "out"
        if sys.argv[1:]:
            shutil.copytree(sys.argv[1], out)
        else:
            timed(reel.command(out))
        workspace = Workspace.open(out, reel.file("video"))
        delete_scratch(workspace.store, workspace.run)  # as when it expires
        print(f"hospital, {len(result_of(workspace.store, workspace.run).tracks)} tracks")
        measure_corrections(browser, workspace)
        print(f"the same, repeated to {lengthen(workspace):,} tracks")
        measure_many(browser, workspace)


if __name__ == "__main__":
    main()
