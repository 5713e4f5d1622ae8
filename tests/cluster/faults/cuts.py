"""Two cuts of the sample episode, cheap enough to be analysed dozens of times."""

from dataclasses import dataclass, replace
from pathlib import Path

import av
import numpy as np

from castlist.demo.camera import FRAME_RATE, HEIGHT, WIDTH
from castlist.demo.story import DURATION, SHOTS
from castlist.demo.texts import script_of, subtitles_of
from castlist.demo.voice import SAMPLE_RATE, sound_track

_RATE = 5  # frames a second: every cut of the sample falls on one of them


@dataclass(frozen=True)
class Cut:
    """The files of one submission, and the number of segments that its video falls into."""

    video: Path
    subtitles: Path
    script: Path
    segments: int


def write_cut(folder, sample, *, repeats, lead, segments):
    """The sample `repeats` times over, with its leading character called `lead`."""
    cut = Cut(folder / "episode.mp4", folder / "episode.srt", folder / "episode.txt", segments)
    shots = [_later(shot, repeat * DURATION) for repeat in range(repeats) for shot in SHOTS]
    cut.subtitles.write_text(subtitles_of(shots))
    cut.script.write_text(script_of(shots).replace("Vega:", f"{lead}:"))
    with av.open(str(sample.video)) as source:
        pictures = [frame.to_ndarray() for frame in source.decode(video=0)][:: FRAME_RATE // _RATE]
    samples = sound_track([line for shot in shots for line in shot.cue], shots[-1].end)
    _write_video(cut.video, pictures * repeats, samples.astype(np.float32))
    return cut


def _later(shot, seconds):
    def moved(span, **more):
        return replace(span, start=span.start + seconds, end=span.end + seconds, **more)

    return moved(shot, cue=tuple(map(moved, shot.cue)))


def _write_video(path, pictures, samples):
    with av.open(str(path), "w") as container:
        video = container.add_stream("libx264", rate=_RATE, options={"preset": "ultrafast", "g": str(_RATE)})
        encoder = video.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        audio = container.add_stream("aac", rate=SAMPLE_RATE, layout="mono")
        sound = av.AudioFrame.from_ndarray(samples[np.newaxis], format="fltp", layout="mono")
        sound.sample_rate, sound.pts = SAMPLE_RATE, 0
        container.mux(audio.encode(sound) + audio.encode(None))
        for picture in pictures:
            container.mux(video.encode(av.VideoFrame.from_ndarray(picture, format="yuv420p")))
        container.mux(video.encode(None))
