"""Write the sample episode to a folder, and say what a perfect result would find in it."""

from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np

from castlist.demo.camera import FRAME_RATE, HEIGHT, WIDTH, film
from castlist.demo.portraits import fetch_photographs
from castlist.demo.puppet import Puppet
from castlist.demo.story import DURATION, LINES, MARLOW, SHOTS, VEGA, Placement, Shot
from castlist.demo.texts import script_of, subtitles_of
from castlist.demo.voice import SAMPLE_RATE, sound_track


@dataclass(frozen=True)
class TrueAppearance:
    """One character's face in one shot. Times are in seconds."""

    name: str
    start: float
    end: float
    centre: tuple[float, float]
    """Of the face, as fractions of the picture's width and height. The face strays by under 0.03."""
    speaking: tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Sample:
    video: Path
    subtitles: Path
    script: Path
    cuts: tuple[float, ...]
    """The start, in seconds, of every shot but the first."""
    appearances: tuple[TrueAppearance, ...]


def write_sample(folder: Path) -> Sample:
    """Generate the episode, the same every time.

    The first call downloads the two portraits, and raises `ModelUnavailable` if it cannot.
    """
    sample = Sample(
        video=folder / "sample.mp4",
        subtitles=folder / "sample.srt",
        script=folder / "sample.txt",
        cuts=tuple(shot.start for shot in SHOTS[1:]),
        appearances=tuple(_appearance(shot, placement) for shot in SHOTS for placement in shot.placements),
    )
    folder.mkdir(parents=True, exist_ok=True)
    _write_video(sample.video)
    sample.subtitles.write_text(subtitles_of(SHOTS), encoding="utf-8")
    sample.script.write_text(script_of(SHOTS), encoding="utf-8")
    return sample


def _appearance(shot: Shot, placement: Placement) -> TrueAppearance:
    speaking = tuple((line.start, line.end) for line in shot.cue if line.speaker is placement.character)
    return TrueAppearance(
        placement.character.name, shot.start, shot.end, (placement.x, placement.y), speaking
    )


def _write_video(path: Path) -> None:
    photographs = fetch_photographs()
    puppets = {
        character: Puppet(character.portrait, photographs.file(character.portrait.photograph))
        for character in (VEGA, MARLOW)
    }
    samples = sound_track(LINES, DURATION).astype(np.float32)
    sound = av.AudioFrame.from_ndarray(samples[np.newaxis], format="fltp", layout="mono")
    sound.sample_rate, sound.pts = SAMPLE_RATE, 0

    with av.open(str(path), "w") as container:
        # One thread, because x264's output depends on how many it has.
        options = {"preset": "superfast", "crf": "21", "threads": "1"}
        video = container.add_stream("libx264", rate=FRAME_RATE, options=options)
        encoder = video.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        audio = container.add_stream("aac", rate=SAMPLE_RATE, layout="mono")

        container.mux(audio.encode(sound) + audio.encode(None))
        for shot in SHOTS:
            for picture in film(shot, puppets):
                frame = av.VideoFrame.from_ndarray(np.asarray(picture, np.uint8), format="rgb24")
                container.mux(video.encode(frame))
        container.mux(video.encode(None))
