"""Give the reels' sound its own text and others', and print the fit and the refusals."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.measuring import MODELS, Reel, reels
from benchmarks.text import FRAME_RATE, PAIRS
from castlist.shot_detector.listening import listen
from castlist.text_aligner.dialogue import align_text
from castlist.text_aligner.text_file import TextFile
from castlist.text_aligner.timing import on_video_clock
from castlist_core.errors import RefusedInput
from castlist_core.media.source import open_source
from castlist_core.models.folder import ModelFolder
from castlist_core.records.arrays import Floats
from castlist_core.records.footage import SPEECH_STEP, SpeechActivity, Timeline
from castlist_core.records.text import AlignedText, Alignment, Turn

DRAWS = 100
LONG_SECONDS = 375.0
LOOSENESS = {"a little loose": (0.12, 0.05), "loose": (0.25, 0.1), "very loose": (0.5, 0.25)}
"""The standard deviation of a cue's edges in seconds, and the share of lines that have no cue."""
SOUNDS = {
    "laughter": (0.1, 0.4, 0.3),
    "music": (0.5, 0.1, 0.3),
    "both": (0.4, 0.4, 0.3),
    "dubbing": (0.2, 0.2, 0.8),
}
"""As `spoken` takes them."""


@dataclass(frozen=True)
class Pairing:
    cues: Floats
    """(cues, 2) in seconds."""
    speech: Floats
    """(steps,) its probability."""

    @property
    def seconds(self) -> float:
        return len(self.speech) * SPEECH_STEP

    def cut(self, seconds: float, random: np.random.Generator) -> "Pairing":
        first = int(random.uniform(0, self.seconds - seconds) / SPEECH_STEP)
        cues = (self.cues - first * SPEECH_STEP).clip(0, seconds)
        return Pairing(cues[cues[:, 1] > cues[:, 0]], self.speech[first : first + int(seconds / SPEECH_STEP)])

    def fit(self) -> float | None:
        """None if the text is refused."""
        turns = tuple(Turn(start=start, end=end, speakers=(), text="") for start, end in self.cues)
        text = AlignedText(turns=turns, scenes=(), alignment=Alignment(matched=0))
        speech = SpeechActivity(start=0, probability=self.speech)
        video = Timeline(seconds=self.seconds, frame_rate=25, timecode=None, damaged=(), speech=speech)
        try:
            return on_video_clock(text, video, "subtitles").alignment.fit or 0.0
        except RefusedInput:
            return None


def cues_in(folder: Path) -> Floats:
    path = next(folder.glob("subtitles.*"))
    turns = align_text(TextFile(path.name, path.read_bytes()), None, frame_rate=FRAME_RATE).turns
    return np.array([(turn.start, turn.end) for turn in turns])


def speech_in(reel: Reel) -> Floats:
    with reel.file("video").open("rb") as file, open_source(file, "video") as container:
        speech = listen(container, "video", ModelFolder(MODELS), None)[0].speech
    assert speech
    return speech.probability


def loosened(cues: Floats, jitter: float, dropped: float, random: np.random.Generator) -> Floats:
    """As a subtitler might time them: early, held late, some merged and some left out."""
    cues = cues[random.random(len(cues)) > dropped]
    cues = cues + random.normal((-0.15, 0.5), jitter, cues.shape)
    cues = cues[cues[:, 0].argsort()]
    merged = np.flatnonzero((cues[1:, 0] < cues[:-1, 1]) & (random.random(len(cues) - 1) < 0.15))
    starts, ends = np.delete(cues[:, 0], merged + 1), np.delete(cues[:, 1], merged)
    ends = np.minimum(np.maximum(ends, starts + 1), [*starts[1:] - 0.08, np.inf])
    return np.column_stack([starts, ends])[ends > starts]


def spoken(cues: Floats, missed: float, noise: float, jitter: float, random: np.random.Generator) -> Pairing:
    """Speech for real subtitles. The detector misses a share of it, and hears it in a share of the rest."""
    lines = cues + random.normal((0.15, -0.5), jitter, cues.shape)
    steps = round(cues.max() / SPEECH_STEP)
    speech = np.repeat(random.random(steps // 30 + 1) < noise, 30)[:steps].astype(float)
    for start, end in (lines[random.random(len(lines)) > missed] / SPEECH_STEP).astype(int).clip(0):
        speech[start:end] = 1
    breaths = np.repeat(random.random(steps // 10 + 1) < 0.1, 10)[:steps]
    return Pairing(cues, speech * ~breaths)


def print_row(what: str, pairings: Iterable[Pairing]) -> None:
    fits = [pairing.fit() for pairing in pairings]
    kept = np.array([fit for fit in fits if fit is not None])
    spread = "".join(f"{fit:7.1f}" for fit in np.percentile(kept, [0, 50, 100])) if len(kept) else ""
    print(f"{what:46}{len(fits):6}{len(fits) - len(kept):8}{(kept > 0).sum():8}{spread}", flush=True)


def main() -> None:
    own = {reel.folder.name: Pairing(cues_in(reel.folder), speech_in(reel)) for reel in reels()}
    print(f"{'sound, and text:':16}" + "".join(f"{name:>12}" for name in own))
    for name, reel in own.items():
        fits = (replace(reel, cues=other.cues).fit() for other in own.values())
        print(f"{name:16}" + "".join(f"{'refused' if fit is None else fit:>12}" for fit in fits))

    random = np.random.default_rng(0)
    long = [reel for reel in own.values() if reel.seconds > LONG_SECONDS]
    texts = [cues_in(folder) for folder in sorted(PAIRS.iterdir())]

    def drawn() -> Iterator[Pairing]:
        return (long[draw % len(long)] for draw in range(DRAWS))

    def wrong(reel: Pairing, seconds: float) -> Pairing:
        other = spoken(texts[random.integers(len(texts))], 0, 0, 0, random)
        return Pairing(other.cut(seconds, random).cues, reel.cut(seconds, random).speech)

    print(f"\n{'':46}{'pairs':>6}{'refused':>8}{'over 0':>8}{'least':>7}{'median':>7}{'most':>7}")
    for seconds in (18, 60, 90, LONG_SECONDS):
        print_row(f"{seconds:.0f} s, own text", (reel.cut(seconds, random) for reel in drawn()))
        print_row(f"{seconds:.0f} s, another show's", (wrong(reel, seconds) for reel in drawn()))
    faults: dict[str, Callable[[Floats], Floats]] = {
        "7 s late": lambda cues: cues + 7,
        "stretched": lambda cues: cues * 25 / FRAME_RATE,
        "an advert break": lambda cues: cues + 180 * (cues[:, :1] > 200),
        "from ten hours": lambda cues: cues + 36_000,
        "its first half": lambda cues: cues[: len(cues) // 2],
        "its second half": lambda cues: cues[len(cues) // 2 :],
    }
    for name, fault in faults.items():
        print_row(f"whole reel, own text, {name}", (replace(reel, cues=fault(reel.cues)) for reel in long))
    clips = (replace(reel.cut(90, random), cues=reel.cues) for reel in drawn())
    print_row("90 s, the whole reel's text", clips)
    for name, looseness in LOOSENESS.items():
        loose = (replace(reel, cues=loosened(reel.cues, *looseness, random)) for reel in drawn())
        print_row(f"whole reel, own text, {name}", loose)
    for name, sound in SOUNDS.items():
        episodes = [spoken(cues, *sound, random) for cues in texts]
        cuts = (episode.cut(LONG_SECONDS, random) for episode in episodes * 4)
        print_row(f"{LONG_SECONDS:.0f} s, simulated speech with {name}", cuts)
    sounds = (spoken(cues, 0.1, 0.1, 0.3, random) for cues in texts)
    others = (replace(sound, cues=texts[at - 1]) for at, sound in enumerate(sounds))
    print_row("whole episode, simulated speech, another's", others)


if __name__ == "__main__":
    main()
