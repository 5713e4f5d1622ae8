"""castlist beside one plain decode and the peer stack, in one run."""

import argparse
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from benchmarks.cluster import through_gateway
from benchmarks.inputs import INPUTS
from benchmarks.measuring import MODELS, Cost, Reel, decode_seconds, reels, timed
from benchmarks.rig import Rig
from castlist_core.models.catalogue import SFACE, YUNET
from castlist_core.models.folding import fold_weights
from deploy.native.servers import Kafka, Minio


def show(what: str, cost: Cost, decode: float | None) -> None:
    decodes = f" = {cost.cpu / decode:.2f} decodes" if decode else ""
    print(
        f"  {what:34}{cost.cpu:.1f} s of CPU{decodes}, {cost.wall:.1f} s wall, {cost.peak_mb:.0f} MB",
        flush=True,
    )


def peer(video: Path, scratch: Path) -> Cost:
    """With castlist's own weights, as floats: OpenCV runs those the quickest."""
    weights = [scratch / file.name for file in (YUNET, SFACE)]
    for path in weights:
        path.write_bytes(fold_weights(MODELS / path.name))
    return timed([sys.executable, "-m", "benchmarks.peer", video, *weights])


def measure(reel: Reel, out: Path, *, compare: bool) -> None:
    decode = decode_seconds(reel.file("video")) if compare else None
    if decode:
        print(f"  {'One decode':34}{decode:.1f} s of CPU")
        show("The peer stack", peer(reel.file("video"), out.parent), decode)
    show("castlist name", timed(reel.command(out)), decode)
    stored: Counter[str] = Counter()
    for path in out.glob("store/episodes/*/*/picture/*/*/**/*"):
        stored[path.parent.name] += path.stat().st_size if path.is_file() else 0
    print(
        f"  {'Stored, MB':34}"
        + ", ".join(f"{kind} {size / 1e6:.1f}" for kind, size in stored.most_common() if size)
    )
    if scripts := list(reel.folder.glob("script.*")):
        corrected = out / scripts[0].name
        corrected.write_bytes(scripts[0].read_bytes() + b"\n")
        show("Again, with a changed script", timed(reel.command(out, "--script", corrected)), decode)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", help=f"of {', '.join(INPUTS)}; by default all")
    parser.add_argument("--alone", action="store_true", help="skip the decode, the peer and the gateway")
    arguments = parser.parse_args()
    source = max(reels(), key=lambda reel: reel.file("video").stat().st_size)
    show("castlist --help", timed([sys.executable, "-m", "castlist", "--help"]), None)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        made = {name: INPUTS[name](source, scratch / name) for name in arguments.inputs or INPUTS}
        for name, reel in made.items():
            print(name)
            measure(reel, scratch / f"{name}-out", compare=not arguments.alone)
        if not arguments.alone:
            rig = Rig(
                stack.enter_context(Kafka(scratch / "kafka")),
                stack.enter_context(Minio(scratch / "minio")),
                scratch,
            )
            for name, reel in made.items():
                if any(reel.folder.glob("script.*")):
                    print(name)
                    through_gateway(rig, reel)


if __name__ == "__main__":
    main()
