"""F1 on spliced cuts and fades, beside PySceneDetect's AdaptiveDetector."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from scenedetect import AdaptiveDetector, detect

from benchmarks.measuring import MODELS, reels
from benchmarks.splicing import RATE, Boundary, splice, unbroken_stretches
from castlist.shot_detector.listening import Listener
from castlist.shot_detector.scan import Scanner
from castlist_core.media.source import open_source
from castlist_core.methods import RECIPES
from castlist_core.models.folder import ModelFolder
from castlist_core.settings import PICTURE, Method

_ENCODINGS = {"keyframes at cuts": {}, "a keyframe every 2 s": {"x264-params": "keyint=50:scenecut=0"}}


def our_cuts(video: Path) -> list[int]:
    with video.open("rb") as file, open_source(file, video.name) as container:
        scanner = Scanner(
            container,
            video.name,
            Listener(container, ModelFolder(MODELS), None),
            PICTURE.segments,
            RECIPES[Method.JOINT],
        )
        for _ in scanner.read():
            pass
        return [round(shot.start * RATE) for shot in scanner.scan().shots[1:]]


def their_cuts(video: Path) -> list[int]:
    return [start.frame_num for start, _ in detect(str(video), AdaptiveDetector())[1:]]


def f1(found: Sequence[int], boundaries: Sequence[Boundary]) -> float:
    hits = sum(any(first <= frame <= last for frame in found) for first, last in boundaries)
    return 2 * hits / (len(found) + len(boundaries))


def main() -> None:
    stretches = []
    for reel in reels():
        spans = sorted((track["boxes"][0][0], track["boxes"][-1][0]) for track in reel.truth["tracks"])
        stretches += unbroken_stretches(reel.file("video"), spans)
    with tempfile.TemporaryDirectory() as scratch:
        video = Path(scratch, "spliced.mp4")
        for seed, (name, options) in enumerate(_ENCODINGS.items()):
            boundaries = splice(stretches, video, seed, options)
            ours, theirs = f1(our_cuts(video), boundaries), f1(their_cuts(video), boundaries)
            print(f"{len(boundaries)} boundaries, {name}: F1 {ours:.3f}; AdaptiveDetector {theirs:.3f}")


if __name__ == "__main__":
    main()
