"""`make fit`: fit the weights to labelled reels, score each show left out, and keep them."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from castlist.app.files import write_whole
from castlist.lab.fitting.reels import COPIES, Reel
from castlist.lab.fitting.weights import FIRST_GUESS, fitted, total_loss
from castlist.namer.joint.model import Weights
from castlist.namer.settings import WEIGHTS_FILE
from castlist_core.errors import CastlistError
from castlist_core.models.catalogue import PACKS
from castlist_core.settings import Pack

_MEASURES = ("accuracy", "name_precision", "sure", "sure_errors")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "reels", nargs="+", type=Path, help="folders of video, subtitles, script and truth.json"
    )
    parser.add_argument("--pack", type=Pack, choices=Pack, default=Pack.STANDARD)
    parser.add_argument("--models", type=Path)
    parser.add_argument("--out", type=Path, default=Path("out/fit"), help="keeps the analyses")
    parser.add_argument("--no-copies", action="store_true", help="no worn copies, which need ffmpeg")
    given = parser.parse_args()

    copies = [None] if given.no_copies else [None, *COPIES]
    out = given.out / given.pack
    reels = [
        Reel.analysed(folder, copy, out, given.pack, given.models)
        for folder in given.reels
        for copy in copies
    ]
    weights, shows = fitted(reels), {reel.show for reel in reels}
    unseen = {show: fitted([reel for reel in reels if reel.show != show]) for show in shows}

    print(f"{', '.join(_MEASURES)}: without the reel's show | with it")
    for reel in reels:
        print(f"{reel.name:24} {_row(reel, unseen[reel.show])} | {_row(reel, weights)}")
    print("\nEach weight, and by how many nats the shows that were left out are less likely without it")
    for name in FIRST_GUESS:
        print(f"{name:24} {weights[name]:6.2f} {_worth(name, reels, unseen):8.1f}")

    kept = json.loads(WEIGHTS_FILE.read_text()) | {PACKS[given.pack].face_model: weights}
    write_whole(WEIGHTS_FILE, f"{json.dumps(kept, indent=2)}\n".encode())
    print(f"\nThe weights are in {WEIGHTS_FILE}")


def _row(reel: Reel, weights: Weights) -> str:
    measures = vars(reel.measures(weights))
    return " ".join("    -" if measures[name] is None else f"{measures[name]:.3f}" for name in _MEASURES)


def _worth(name: str, reels: Sequence[Reel], unseen: dict[str, dict[str, float]]) -> float:
    by_show = ((weights, [reel for reel in reels if reel.show == show]) for show, weights in unseen.items())
    return sum(total_loss(own, weights | {name: 0.0}) - total_loss(own, weights) for weights, own in by_show)


if __name__ == "__main__":
    try:
        main()
    except CastlistError as error:
        sys.exit(str(error))
