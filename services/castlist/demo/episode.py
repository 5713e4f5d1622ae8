"""Write the sample episode to a folder, and name it like any other."""

from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np

from castlist.app.files import make_folder
from castlist.app.local.backend import name_locally
from castlist.app.request import Request
from castlist.demo.camera import FRAME_RATE, HEIGHT, WIDTH, film
from castlist.demo.portraits import fetch_photographs
from castlist.demo.puppet import Puppet
from castlist.demo.story import DURATION, LINES, MARLOW, SHOTS, VEGA
from castlist.demo.texts import script_of, subtitles_of
from castlist.demo.voice import SAMPLE_RATE, sound_track
from castlist_core.results.result import Result
from castlist_core.settings import Pack
from castlist_core.worker.loop import Observer

_NOTE = (
    "This episode is generated: animated public-domain portraits, invented characters and synthetic voices."
)


@dataclass(frozen=True)
class Sample:
    video: Path
    subtitles: Path
    script: Path


def write_sample(folder: Path) -> Sample:
    """Generate the episode, the same every time.

    The first call downloads the two portraits, and raises `ModelUnavailable` if it cannot.
    """
    sample = Sample(folder / "sample.mp4", folder / "sample.srt", folder / "sample.txt")
    folder.mkdir(parents=True, exist_ok=True)
    _write_video(sample.video)
    sample.subtitles.write_text(subtitles_of(SHOTS), encoding="utf-8")
    sample.script.write_text(script_of(SHOTS), encoding="utf-8")
    return sample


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
        video = container.add_stream("libx264", rate=FRAME_RATE, options=options, width=WIDTH, height=HEIGHT)
        audio = container.add_stream("aac", rate=SAMPLE_RATE, layout="mono")

        container.mux(audio.encode(sound) + audio.encode(None))
        for shot in SHOTS:
            for picture in film(shot, puppets):
                frame = av.VideoFrame.from_ndarray(np.asarray(picture, np.uint8), format="rgb24")
                container.mux(video.encode(frame))
        container.mux(video.encode(None))


def name_sample(
    out: Path, pack: Pack | None, models: Path | None, workers: int | None, observer: Observer
) -> Result:
    make_folder(out / "sample")
    sample = write_sample(out / "sample")
    request = Request(
        sample.video,
        subtitles=sample.subtitles,
        script=sample.script,
        episode="Generated sample",
        pack=pack,
        notes=(_NOTE,),
    )
    return name_locally(request, out, models=models, workers=workers, observer=observer)
