"""Videos of other lengths, sizes and formats, made from a reel with the ffmpeg command."""

import shlex
import subprocess
from collections.abc import Callable
from pathlib import Path

import av
import pysubs2

from benchmarks.measuring import Reel

H264 = "-c:v libx264 -preset veryfast -crf 22"


def ffmpeg(folder: Path, arguments: str, **files: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    words = [word.format(**files) for word in shlex.split(arguments)]
    subprocess.run(["ffmpeg", "-v", "error", "-y", *words], cwd=folder, check=True)


def _with_text(reel: Reel, folder: Path, seconds: float, copies: int = 1) -> Reel:
    subtitles = pysubs2.SSAFile()
    for copy in range(copies):
        part = pysubs2.load(str(reel.file("subtitles")))
        part.events = [cue for cue in part if cue.end <= seconds * 1000]
        part.shift(s=copy * seconds)
        subtitles.extend(part)
    subtitles.save(str(folder / "subtitles.srt"))
    (folder / "script.txt").write_text("\n\n".join([reel.file("script").read_text()] * copies))
    return Reel(folder)


def _excerpt(seconds: int, height: int) -> Callable[[Reel, Path], Reel]:
    def make(reel: Reel, folder: Path) -> Reel:
        ffmpeg(
            folder,
            f"-t {seconds} -i {{source}} -vf scale=-2:{height} {H264} video.mp4",
            source=reel.file("video"),
        )
        return _with_text(reel, folder, seconds)

    return make


def _ten_times(reel: Reel, folder: Path) -> Reel:
    ffmpeg(folder, "-stream_loop 9 -i {source} -c copy video.mp4", source=reel.file("video"))
    with av.open(folder / "video.mp4") as container:
        return _with_text(reel, folder, (container.duration or 0) / av.time_base / 10, copies=10)


def _one_shot(reel: Reel, folder: Path) -> Reel:
    """Five seconds of the longest track, forwards and backwards for twenty minutes."""
    start = max((track["boxes"] for track in reel.truth["tracks"]), key=len)[0][0]
    swing = "-filter_complex split[a][b];[b]reverse[r];[a][r]concat"
    ffmpeg(
        folder,
        f"-ss {start + 0.2} -t 5 -i {{source}} {swing} -an {H264} swing.mp4",
        source=reel.file("video"),
    )
    ffmpeg(folder, "-stream_loop 119 -i swing.mp4 -c copy video.mp4")
    return Reel(folder)


INPUTS: dict[str, Callable[[Reel, Path], Reel]] = {
    "10s": _excerpt(10, 720),
    "6min": lambda reel, _: reel,
    "63min": _ten_times,
    "sd": _excerpt(60, 480),
    "4k": _excerpt(30, 2160),
    "one-shot": _one_shot,
}
