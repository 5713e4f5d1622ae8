"""All six methods on one reel: their evaluation, their CPU time, and the plot in the docs."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.measuring import ROOT, Reel, reels, timed
from castlist.app.files import RESULT_FILE
from castlist.lab.evaluation.evaluate import PLOT_FILE
from castlist_core.methods import RECIPES
from castlist_core.settings import Method

_REEL = "hospital"
_CPU_FILE = "cpu-seconds.txt"


def first_alike(method: Method) -> Method:
    """The first method that does the same picture work."""
    return next(other for other in Method if RECIPES[other] == RECIPES[method])


def name_by(method: Method, reel: Reel, folder: Path) -> None:
    out, shared = folder / method, folder / first_alike(method)
    if (out / RESULT_FILE).exists():
        return
    if shared != out and not out.exists():
        shutil.copytree(shared / "store", out / "store")
    resumed = shared == out and out.exists()
    cost = timed(reel.command(out, "--method", method))
    if not resumed:
        (out / _CPU_FILE).write_text(f"{cost.cpu:.1f}")


def show_cpu(method: Method, folder: Path) -> None:
    record = folder / method / _CPU_FILE
    cost = f"{record.read_text():>7} s" if record.exists() else "not timed: its folder had earlier work"
    reuse = "" if first_alike(method) is method else f", on the picture work of {first_alike(method)}"
    print(f"  {method:16}{cost}{reuse}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--folder",
        type=Path,
        default=ROOT / "out" / "methods",
        help="Kept and reused. Delete a method's folder in it to run that method again.",
    )
    folder = parser.parse_args().folder
    reel = next(reel for reel in reels() if reel.folder.name == _REEL)
    for method in Method:
        name_by(method, reel, folder)
    results = [folder / method for method in Method]
    options = [f"--truth={reel.file('truth')}", f"--out={folder}"]
    subprocess.run([sys.executable, "-m", "castlist", "evaluate", *results, *options], check=True)
    print("CPU time")
    for method in Method:
        show_cpu(method, folder)
    images = ROOT / "docs" / "images"
    images.mkdir(exist_ok=True)
    print("The plot:", shutil.copy(folder / PLOT_FILE, images))


if __name__ == "__main__":
    main()
