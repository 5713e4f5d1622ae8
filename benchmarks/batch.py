"""A folder of short episodes, three of them bad, killed halfway and started again. And a long dry run."""

import argparse
import csv
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measuring import MODELS, timed
from castlist.demo.episode import Sample, write_sample
from castlist.pipeline import PIPELINE
from castlist_core.keys import EPISODES, INPUTS
from castlist_core.store import Store
from castlist_core.store.folder import FolderStore

_SERIES = "Harbour"
_SEASON_LENGTH = 10
_PATIENCE_SECONDS = 1800.0
_LINES, _LINE_WORDS, _VOCABULARY = 600, 8, 5000  # of a 45-minute episode


def write_archive(root: Path, sample: Sample, count: int) -> None:
    """Copies of one episode, named in three ways. The second, the middle and the last one are bad."""
    for at in range(count):
        season, episode = at // _SEASON_LENGTH + 1, at % _SEASON_LENGTH + 1
        video = root / f"Season {season}" / f"Harbour.S{season:02}E{episode:02}.mp4"
        subtitles = video.parent / "subs" / f"{season}x{episode:02}.en.srt"
        script = root / "scripts" / f"Season {season}" / f"ep {episode}.txt"
        for source, copy in (sample.video, video), (sample.subtitles, subtitles), (sample.script, script):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, copy)
        with video.open("ab") as file:  # an empty `free` box each, so that no two are one upload
            file.write(b"\0\0\0\x08free" * at)
        if at == 1:
            video.write_text("not footage " * 99)
        elif at == count // 2:
            script.write_text("Kim: Pass me the salt.\nLou: Never.\n" * 9)
        elif at == count - 1:
            shutil.copy(subtitles, subtitles.with_suffix(".vtt"))


def rows_of(out: Path) -> list[dict[str, str]]:
    if not (out / "status.csv").exists():
        return []
    with (out / "status.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@dataclass(frozen=True)
class Resumed:
    exit_status: int
    rows: list[dict[str, str]]
    finished_before: list[str]
    """The episodes that were complete at the kill."""
    repeated: list[str]
    """Those of them that were submitted or analysed again."""
    uploaded_again: int


def kill_and_resume(
    command: list[str | Path], out: Path, store: Store, after: int, environment: Mapping[str, str]
) -> Resumed:
    """SIGKILL the command once `after` episodes are complete, and run it again."""

    def finished() -> list[str]:
        return [row["episode"] for row in rows_of(out) if row["status"] == "complete"]

    def work_on(episode: str) -> dict[str, float | None]:
        keys = (key for key in store.keys(EPISODES) if f"/{episode.lower()}-" in key)
        return written([key for key in keys if "/receipts/" in key or "/picture/" in key])

    def written(keys: list[str]) -> dict[str, float | None]:
        return {key: info.modified if (info := store.info(key)) else None for key in keys}

    whole: list[str | Path] = [sys.executable, "-m", "castlist", *command, "--series", _SERIES, "--out", out]
    variables = {**os.environ, "CASTLIST_MODELS": str(MODELS), **environment}
    deadline = time.monotonic() + _PATIENCE_SECONDS
    with subprocess.Popen(whole, env=variables, stdout=subprocess.DEVNULL) as first:
        while len(finished()) < after and first.poll() is None and time.monotonic() < deadline:
            time.sleep(0.05)
        first.kill()
    before, inputs = {episode: work_on(episode) for episode in finished()}, written(store.keys(INPUTS))
    second = subprocess.run(whole, env=variables, stdout=subprocess.DEVNULL, timeout=_PATIENCE_SECONDS)
    repeated = [episode for episode, work in before.items() if not work or work_on(episode) != work]
    again = inputs.items() - written(list(inputs)).items()
    return Resumed(second.returncode, rows_of(out), list(before), repeated, len(again))


def locally(folder: Path, count: int) -> None:
    out = folder / "local"
    resumed = kill_and_resume(["name", folder / "archive"], out, FolderStore(out / "library"), count // 2, {})
    _show("castlist name", resumed, out)
    print(f"  scratch folders left: {len(list(out.rglob('scratch')))}")


def through_gateway(folder: Path, count: int) -> None:
    # Imported here, as the other parts and the tests need no server.
    from benchmarks.rig import Rig
    from deploy.credentials import new_secret
    from deploy.native.servers import Kafka, Minio

    with Kafka(folder / "kafka") as kafka, Minio(folder / "minio") as minio:
        rig, out = Rig(kafka, minio, folder), folder / "served"
        with rig.services("batch") as services:
            token = {"CASTLIST_TOKEN": new_secret()}
            for service in PIPELINE.services:
                services.start(service, environment=token)
            services.wait_ready()
            access = {"CASTLIST_GATEWAY": services.gateway_url, **token}
            resumed = kill_and_resume(["submit", folder / "archive"], out, rig.store(), count // 2, access)
    _show("castlist submit, on Kafka and MinIO", resumed, out)
    print(f"  files uploaded again: {resumed.uploaded_again}")


def dry_runs(folder: Path, video: Path) -> None:
    for count in (23, 230):
        _dry_run(folder, video, count)


def _dry_run(folder: Path, video: Path, count: int) -> None:
    """Full-length texts of random words with Zipf's frequencies. The first two scripts are swapped."""
    root, chance = folder / f"dry-{count}", random.Random(count)
    root.mkdir()
    words = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=5)) for _ in range(_VOCABULARY)]
    weights = [1 / rank for rank in range(1, _VOCABULARY + 1)]
    for at in range(count):
        said = chance.choices(words, weights, k=_LINES * _LINE_WORDS)
        lines = [" ".join(said[n::_LINES]).capitalize() + "." for n in range(_LINES)]
        times = [f"00:{n // 15:02}:{n % 15 * 4:02},000" for n in range(_LINES + 1)]
        cues = (f"{n + 1}\n{times[n]} --> {times[n + 1]}\n{line}\n" for n, line in enumerate(lines))
        speeches = (f"{chance.choice(['Ann', 'Bob', 'Kim'])}: {line}" for line in lines)
        (root / f"ep {at}.mp4").symlink_to(video)
        (root / f"ep {at}.srt").write_text("\n".join(cues))
        (root / f"ep {1 - at if at < 2 else at}.txt").write_text("\n".join(speeches))
    status = root / "out" / "status.csv"
    check: list[str | Path] = [
        sys.executable,
        "-m",
        "castlist",
        "name",
        root,
        "--dry-run",
        "--status",
        status,
    ]
    cost = timed(["sh", "-c", '"$@" || true', "sh", *check])
    misfiled = [Path(row["script"]).name for row in rows_of(status.parent) if "fits" in row["notes"]]
    print(
        f"Dry run of {count}: {cost.cpu:.1f} s of CPU, {cost.peak_mb:.0f} MB; misfiled: {misfiled}",
        flush=True,
    )


def _show(title: str, resumed: Resumed, out: Path) -> None:
    print(f"{title}: exit status {resumed.exit_status}, {dict(Counter(r['status'] for r in resumed.rows))}")
    print(f"  results: {len(list(out.glob(f'{_SERIES}/*/names.json')))}")
    for row in resumed.rows:
        if row["cause"]:
            print(f"  {row['episode']}: {row['cause']}")
    print(f"  complete at the kill: {len(resumed.finished_before)}; repeated: {len(resumed.repeated)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="local, gateway or dry-run; by default all three")
    parser.add_argument("--episodes", type=int, default=30)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        sample = write_sample(folder / "sample")
        write_archive(folder / "archive", sample, arguments.episodes)
        parts: dict[str, Callable[[], None]] = {
            "local": lambda: locally(folder, arguments.episodes),
            "gateway": lambda: through_gateway(folder, arguments.episodes),
            "dry-run": lambda: dry_runs(folder, sample.video),
        }
        if unknown := set(arguments.parts) - parts.keys():
            parser.error(f"no such part: {', '.join(unknown)}")
        for part in arguments.parts or parts:
            parts[part]()


if __name__ == "__main__":
    main()
