"""Align the real pairs of subtitles and scripts, and print accuracy, refusals, CPU time and scaling."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean

from benchmarks.measuring import SHARED
from castlist.text_aligner.dialogue import align_cues, align_text
from castlist.text_aligner.scripts.reader import read_script
from castlist.text_aligner.settings import LayoutSettings
from castlist.text_aligner.subtitles.cue import Cue
from castlist.text_aligner.subtitles.reader import read_subtitles
from castlist.text_aligner.text_file import TextFile
from castlist_core.errors import RefusedInput
from castlist_core.records.text import AlignedText

PAIRS = SHARED / "data" / "text"
MISMATCHED = SHARED / "data" / "refuse"
FRAME_RATE = 24000 / 1001
"""For subtitles that count frames. The scores do not depend on it."""
JOINED = 10


@dataclass(frozen=True)
class Pair:
    """A folder with subtitles, a script and `truth.json`."""

    folder: Path

    @property
    def is_film(self) -> bool:
        return self.folder.name.startswith("films")

    def file(self, role: str) -> TextFile:
        path = next(self.folder.glob(f"{role}.*"))
        return TextFile(path.name, path.read_bytes())

    def align(self) -> AlignedText:
        return align_text(self.file("subtitles"), self.file("script"), frame_rate=FRAME_RATE)

    def score(self, aligned: AlignedText) -> dict[str, float]:
        with tempfile.TemporaryDirectory() as scratch:
            turns = Path(scratch) / "turns.json"
            turns.write_text(aligned.model_dump_json(), encoding="utf-8")
            scorer, truth = SHARED / "tools" / "score_turns.py", self.folder / "truth.json"
            return json.loads(subprocess.check_output([sys.executable, scorer, truth, turns]))


def print_scores(pairs: Sequence[Pair]) -> None:
    print(f"{'pair':26} {'named':>7} {'accuracy':>9} {'CPU s':>6}")
    named, accuracies, times = [], [], []
    for pair in pairs:
        started = time.process_time()
        aligned = pair.align()
        seconds = time.process_time() - started
        score = pair.score(aligned)
        accuracy = "-" if score["accuracy"] is None else f"{score['accuracy']:.4f}"
        print(f"{pair.folder.name:26} {score['words_with_a_speaker']:7.4f} {accuracy:>9} {seconds:6.2f}")
        if not pair.is_film:
            named.append(score["words_with_a_speaker"])
            times.append(seconds)
        if score["accuracy"] is not None:
            accuracies.append(score["accuracy"])
    print(f"\nAccuracy: mean {mean(accuracies):.4f}, least {min(accuracies):.4f}")
    print(f"Words with a speaker, TV: mean {mean(named):.4f}, least {min(named):.4f}")
    print(f"CPU time of an episode: mean {mean(times):.2f} s, most {max(times):.2f} s")


def print_refusals(pairs: Sequence[Pair]) -> None:
    for pair in pairs:
        try:
            pair.align()
        except RefusedInput as refusal:
            print(f"{pair.folder.name}: {refusal}")
        else:
            print(f"{pair.folder.name}: NOT REFUSED")


def print_scaling(pairs: Sequence[Pair]) -> None:
    """Time episodes one by one and then joined. To join, their scripts are retyped in one layout."""
    episodes = [(read_subtitles(pair.file("subtitles"), FRAME_RATE), _retyped(pair)) for pair in pairs]
    one = mean(_timed(cues, script)[0] for cues, script in episodes)
    joined: list[Cue] = []
    for cues, _ in episodes:
        offset = joined[-1].end if joined else 0.0
        joined += [replace(cue, start=cue.start + offset, end=cue.end + offset) for cue in cues]
    seconds, matched = _timed(joined, "".join(script for _, script in episodes))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(
        f"{len(pairs)} episodes joined: {seconds:.2f} s, {seconds / one:.1f} times one, "
        f"{matched:.3f} named, peak memory {peak:.0f} MB"
    )


def _retyped(pair: Pair) -> str:
    speeches = read_script(pair.file("script"), LayoutSettings()).speeches
    return "".join(f"{' and '.join(speech.label.names) or 'All'}: {speech.text}\n" for speech in speeches)


def _timed(cues: Sequence[Cue], script: str) -> tuple[float, float]:
    """CPU seconds, and the share of words named."""
    started = time.process_time()
    aligned = align_cues(cues, "subtitles", TextFile("script.txt", script.encode()), None)
    return time.process_time() - started, aligned.alignment.matched


def main() -> None:
    if not PAIRS.is_dir():
        raise SystemExit(f"Skipped: the pairs are not ours to ship, and are not in {PAIRS}.")
    pairs = [Pair(folder) for folder in sorted(PAIRS.iterdir())]
    print_scores(pairs)
    print_scaling([pair for pair in pairs if not pair.is_film][:JOINED])
    print_refusals([Pair(folder) for folder in sorted(MISMATCHED.iterdir())])


if __name__ == "__main__":
    main()
