"""The same two minutes in each delivery format, against the clean copy."""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

from benchmarks.inputs import H264, ffmpeg
from benchmarks.measuring import REELS, ROOT, SHARED, Reel, timed
from castlist.app.files import RESULT_FILE

_PQ = "zscale=tin=bt709:min=bt709:pin=bt709:t=smpte2084:m=2020_ncl:p=2020:npl=200,format=yuv420p10le"
_PQ_TAGS = "-color_primaries bt2020 -color_trc smpte2084 -colorspace bt2020nc"
_NOISE = "-f lavfi -t 120 -i anoisesrc=a=0.05"

# Beside those that come with the reels: ffmpeg commands, to be run in turn on the clean copy.
_MORE: dict[str, list[str]] = {
    "rotated": [
        f"-i {{clean}} -vf transpose=clock {H264} side.mp4",
        "-i side.mp4 -c copy -metadata:s:v rotate=90 video.mp4",
    ],
    "hdr": [f"-i {{clean}} -vf {_PQ} {H264} {_PQ_TAGS} video.mkv"],
    "letterboxed": [f"-i {{clean}} -vf pad=iw:iw*3/4:0:(oh-ih)/2 {H264} video.mp4"],
    "new-size-and-jump": [
        f"-i {{clean}} -t 60 {H264} -output_ts_offset 900 first.ts",
        f"-i {{clean}} -ss 60 -vf scale=960:540 {H264} second.ts",
    ],
    "cover-art-and-two-languages": [
        "-i {clean} -frames:v 1 -vf scale=1920:-2 cover.jpg",
        f"-i cover.jpg -i {{clean}} {_NOISE} -map 0 -map 1:v -map 2 -map 1:a -c:v copy"
        " -disposition:v:0 attached_pic -metadata:s:a:0 language=deu -metadata:s:a:1 language=eng video.mp4",
    ],
    "mxf-mono-tracks": [
        "-i {clean} -f lavfi -t 120 -i anullsrc=cl=mono -map 0:v -map 1 -map 1 -map 0:a -map 1"
        " -ac 1 -ar 48000 -c:v mpeg2video -q:v 3 -c:a pcm_s16le video.mxf"
    ],
}


def make_all(folder: Path) -> None:
    if not (folder / "clean").exists():
        subprocess.run(
            [sys.executable, SHARED / "tools" / "make_variants.py", REELS / "hospital", folder], check=True
        )
    clean = Reel(folder / "clean")
    for name, commands in _MORE.items():
        if (made := folder / name).exists():
            continue
        for command in commands:
            ffmpeg(made, command, clean=clean.file("video"))
        if (made / "first.ts").exists():
            (made / "video.ts").write_bytes(
                (made / "first.ts").read_bytes() + (made / "second.ts").read_bytes()
            )
        for role in ("script", "subtitles"):
            shutil.copy(clean.file(role), made)
        truth = clean.truth
        for track in truth["tracks"] if name == "letterboxed" else ():
            track["boxes"] = [[t, x, 0.125 + 0.75 * y, w, 0.75 * h] for t, x, y, w, h in track["boxes"]]
        (made / "truth.json").write_text(json.dumps(truth))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", help="by default all")
    parser.add_argument("--folder", type=Path, default=ROOT / "out" / "formats", help="keeps the videos")
    arguments = parser.parse_args()
    make_all(arguments.folder)
    print(f"{'':30}accuracy  precision  CPU s  cuts more than a frame from clean's")
    clean_cuts = None
    for name in dict.fromkeys(
        ["clean", *(arguments.formats or sorted(p.name for p in arguments.folder.iterdir()))]
    ):
        reel, out = Reel(arguments.folder / name), arguments.folder / name / "out"
        cost = timed(reel.command(out, "--language", "en"))
        result, scores = json.loads((out / RESULT_FILE).read_text()), reel.score(out / RESULT_FILE)
        shutil.rmtree(out)
        cuts = np.array([shot["start"] for shot in result["shots"]])
        clean_cuts = cuts if clean_cuts is None else clean_cuts
        # A frame of whichever has the longer ones, since a cut can fall only on a frame that exists.
        apart = np.abs(cuts[:, None] - clean_cuts) > 1.03 / min(result["video"]["frame_rate"], 30)
        differences = (
            f"{cuts[apart.all(axis=1)]} more, {clean_cuts[apart.all(axis=0)]} fewer"
            if apart.all(0).any() or apart.all(1).any()
            else "none"
        )
        print(
            f"{name:30}{scores['accuracy']:<10.3f}{scores['name_precision']:<11.3f}{cost.cpu:<7.1f}{differences}",
            flush=True,
        )


if __name__ == "__main__":
    main()
