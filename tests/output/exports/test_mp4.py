import io
import json
from fractions import Fraction
from typing import NamedTuple

import av
import numpy as np
import pytest

from castlist.output.exports import lettering
from castlist.output.exports.mp4 import stream_mp4, write_mp4
from castlist_core.errors import RefusedInput
from tests.output.exports.results import HEADING, result_with, track

STEADY = tuple(range(0, 1000, 40))
UNEVEN = (0, 40, 200, 240, 280, 400, 560, 720, 840, 960)
BEEP_SECONDS = 0.5
MOVING = track("Ann", 0.4, 0.8, (0.4, 0.25, 0.5, 0.25, 0.25), (0.8, 0.5, 0.5, 0.25, 0.25))


class Source(NamedTuple):
    """A second of black, shown at 320x180 with a white top right corner, and a beep half way through."""

    suffix: str = "mp4"
    codec: str = "libx264"
    pixels: str = "yuv420p"
    sound: str | None = "aac"
    times: tuple[int, ...] = STEADY
    """In milliseconds."""
    start: int = 0
    """In seconds. The sound begins a quarter of one earlier, if that is not before zero."""
    turns: int = 0
    stored_width: int = 320
    language: str = "und"

    def write(self, folder):
        picture = np.zeros((180, self.stored_width, 3), np.uint8)
        picture[:20, -20:] = 255
        picture = np.ascontiguousarray(np.rot90(picture, -self.turns))
        path = folder / f"source.{self.suffix}"
        with av.open(str(path), "w") as container:
            stream = container.add_stream(self.codec, rate=25)
            encoder = stream.codec_context
            encoder.height, encoder.width, encoder.pix_fmt = *picture.shape[:2], self.pixels
            encoder.sample_aspect_ratio = Fraction(320, self.stored_width)
            if self.turns:
                stream.set_display_rotation(90 * self.turns)
            sound = self.sound and container.add_stream(self.sound, rate=48000, layout="mono")
            if sound:
                sound.metadata["language"] = self.language
            for time in self.times:
                frame = av.VideoFrame.from_ndarray(picture, format="bgr24")
                frame.pts, frame.time_base = self.start * 25 + time // 40, Fraction(1, 25)
                container.mux(stream.encode(frame))
            container.mux(stream.encode())
            if sound:
                times = np.arange(-12000 if self.start else 0, 48000) / 48000
                samples = (np.sin(times * 4000) * (times >= BEEP_SECONDS) / 2).astype(np.float32)
                frame = av.AudioFrame.from_ndarray(samples[None], format="fltp", layout="mono")
                frame.sample_rate, frame.time_base = 48000, Fraction(1, 48000)
                frame.pts = round((self.start + times[0]) * 48000)
                container.mux([*sound.encode(frame), *sound.encode()])
        return path


SOURCES = {
    "rotated": Source(turns=1),
    "anamorphic": Source(stored_width=240),
    "variable rate": Source(times=UNEVEN),
    "late start": Source("ts", start=3600),
    "late start, with sound to encode": Source("ts", "mpeg2video", sound="mp2", start=3600),
    "10-bit, with PCM": Source("mov", "prores", "yuv422p10le", "pcm_s24le"),
    "RGB, with AC-3": Source("mkv", "ffv1", "bgr0", "ac3"),
    "silent, with B-frames in AVI": Source("avi", sound=None),
}


def exported(path, *, streamed=False, **video):
    result, out = result_with([MOVING], **{"seconds": 1} | video), path.with_name("out.mp4")
    with path.open("rb") as file:
        if streamed:
            out.write_bytes(b"".join(stream_mp4(result, file, path.name)))
        else:
            write_mp4(result, file, path.name, out)
    return out


def frames_of(path):
    with av.open(str(path)) as container:
        return {round(f.time * 1000): f.to_ndarray(format="gray") for f in container.decode(video=0)}


def beep_of(path):
    with av.open(str(path)) as container:
        loud = ((f, np.flatnonzero(np.abs(f.to_ndarray()[0]) > 0.2)) for f in container.decode(audio=0))
        return next(frame.time + at[0] / frame.sample_rate for frame, at in loud if at.size)


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
def test_boxes_and_sound_are_where_and_when_they_belong(tmp_path, source, streamed):
    out = exported(source.write(tmp_path), streamed=streamed)
    frames = frames_of(out)
    assert tuple(frames) == source.times
    for time, grey in frames.items():
        assert grey.shape == (180, 320)
        assert grey[:12, -12:].min() > 240
        sides, left = np.flatnonzero(grey[112] > 100), 80 + (time - 400) / 5
        assert list(sides) == ([left, left + 1, left + 78, left + 79] if 400 <= time < 800 else [])
        assert (grey[74:88].max() > 100) == (400 <= time < 800)
    if source.sound:
        assert beep_of(out) == pytest.approx(BEEP_SECONDS, abs=0.025)


def test_picture_and_sound_go_on_steadily_where_a_recordings_clock_jumps(tmp_path):
    joined = tmp_path / "joined.ts"
    joined.write_bytes(b"".join(Source("ts", start=at).write(tmp_path).read_bytes() for at in (3600, 60)))
    out = exported(joined, seconds=2)
    assert list(frames_of(out)) == list(range(0, 2000, 40))
    with av.open(str(out)) as container:
        assert 2 <= max(frame.time for frame in container.decode(audio=0)) < 2.4


def test_sound_that_mp4_takes_is_copied_and_the_heading_is_in_the_tags(tmp_path):
    source = Source().write(tmp_path)
    with av.open(str(source)) as before, av.open(str(exported(source, timecode="10:00:00:00"))) as after:
        assert list(map(bytes, after.demux(audio=0))) == list(map(bytes, before.demux(audio=0)))
        assert json.loads(after.metadata["comment"]) == HEADING
        assert after.streams.video[0].metadata["timecode"] == "10:00:00:00"


def test_a_source_whose_tags_are_latin_1_is_exported(tmp_path):
    path = Source("mkv", language="fr_x").write(tmp_path)
    path.write_bytes(path.read_bytes().replace(b"fr_x", b"fr\xe9x"))
    out = exported(path, timecode="durée")
    assert tuple(frames_of(out)) == STEADY
    assert beep_of(out) == pytest.approx(BEEP_SECONDS, abs=0.025)


@pytest.mark.parametrize(
    ("source", "named", "cause"),
    [
        (Source(), {"seconds": 9}, "shorter"),
        (Source("ts"), {"seconds": 9}, "shorter"),
        (Source(times=(0, 40, 3000)), {}, "longer"),
        (Source(), {"width": 240}, "not the shape"),
    ],
)
def test_another_video_is_refused_and_the_old_file_stays(tmp_path, source, named, cause):
    path, out = source.write(tmp_path), tmp_path / "out.mp4"
    out.write_bytes(b"old")
    with pytest.raises(RefusedInput, match=cause):
        exported(path, **named)
    assert out.read_bytes() == b"old"
    assert set(tmp_path.iterdir()) == {path, out}


def test_a_stream_refuses_what_is_no_video_before_its_first_piece():
    with pytest.raises(RefusedInput, match="not a video"):
        next(stream_mp4(result_with(), io.BytesIO(b"words" * 100), "notes.txt"))


def test_a_name_is_drawn_in_its_own_letters_or_else_in_latin_ones(monkeypatch):
    monkeypatch.setattr(lettering, "installed_fonts", list)
    for name, latin, spelt_in_latin in [
        ("Иван", "Ivan", False),
        ("שרה", "srh", False),
        ("Ελένη", "Eleni", True),
    ]:
        drawn = lettering.lettered(name, 32)
        assert drawn.max() == 255
        assert np.array_equal(drawn, lettering.lettered(latin, 32)) == spelt_in_latin
