"""The sample episode is what its truth says it is, to a decoder and to the real models."""

import av
import cv2
import numpy as np
import pysubs2
import pytest

from castlist.demo.episode import write_sample
from castlist.demo.story import LINES
from castlist_core.models.catalogue import FACE_MESH, SILERO
from castlist_core.models.folder import ModelFolder
from castlist_core.models.network import Pictures, load_network

INNER_LIPS = [13, 14]


def frames_of(sample):
    with av.open(sample.video) as container:
        yield from container.decode(video=0)


def within(times, spans, margin=0.0):
    return np.array([any(start - margin <= time <= end + margin for start, end in spans) for time in times])


def test_the_picture_jumps_at_the_cuts_and_nowhere_else(sample):
    times, thumbnails = zip(
        *((frame.time, frame.to_ndarray(width=32, height=18, format="rgb24")) for frame in frames_of(sample)),
        strict=True,
    )
    change = np.abs(np.diff(np.array(thumbnails, float), axis=0)).mean(axis=(1, 2, 3))
    assert (times[0], times[-1]) == pytest.approx((0, 27.96))
    assert np.array(times[1:])[change > 3] == pytest.approx(sample.cuts)
    assert change[change > 3].min() > 40


def test_the_mesh_sees_lips_move_only_while_their_owner_speaks(sample, models):
    mesh = load_network(ModelFolder(models), FACE_MESH, Pictures(1, 192, 192, "NHWC", scale=255))
    gaps = {appearance: {} for appearance in sample.appearances}
    for frame in frames_of(sample):
        for face in (face for face in gaps if face.start <= frame.time < face.end):
            centre = np.multiply(face.centre, (frame.width, frame.height))
            crop = cv2.getRectSubPix(frame.to_ndarray(format="rgb24"), (192, 192), centre)
            points, presence = mesh(crop[np.newaxis])
            assert presence.item() > 0
            upper, lower = points.reshape(-1, 3)[INNER_LIPS, 1]
            gaps[face][frame.time] = lower - upper

    for face, gap_at in gaps.items():
        pixels = np.array(list(gap_at.values()))
        assert pixels[~within(gap_at, face.speaking)].std() < 0.6, face
        for span in face.speaking:
            assert pixels[within(gap_at, [span])].std() > 1.2, face


def test_silero_hears_speech_during_the_lines_and_not_between(sample, models):
    with av.open(sample.video) as container:
        sound = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    # Silero takes 512 samples at a time, each time after the 64 that came before.
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(sound, (64, 0)), 576)[::512].copy()
    state = np.zeros((2, 1, 1, 128), np.float32)
    speech = load_network(ModelFolder(models), SILERO)(windows, *state)[0] > 0.5
    times = (np.arange(len(windows)) + 0.5) * 512 / 16_000

    spans = [(line.start, line.end) for line in LINES]
    assert min(speech[within(times, [span])].mean() for span in spans) > 0.9
    assert not speech[~within(times, spans, margin=0.2)].any()


def test_a_two_shot_has_one_cue_for_both_speakers(sample):
    cue = pysubs2.load(str(sample.subtitles))[2]
    assert (cue.start, cue.end) == (7700, 11900)
    assert cue.plaintext == "- We needed the ballast.\n- It was a small cup."
    assert {face.name: face.speaking for face in sample.appearances if face.start == 7.2} == {
        "Vega": ((7.7, 9.5),),
        "Marlow": ((10.1, 11.9),),
    }


def test_the_reaction_shot_shows_only_the_listener(sample):
    cue = pysubs2.load(str(sample.subtitles))[3]
    (listener,) = (face for face in sample.appearances if face.start < cue.start / 1000 < face.end)
    assert (listener.name, listener.speaking) == ("Vega", ())
    assert f"Marlow: {cue.plaintext}" in sample.script.read_text().splitlines()


def test_the_script_has_two_scenes(sample):
    headings = [line for line in sample.script.read_text().splitlines() if line.isupper()]
    assert headings == ["INT. MISSION CONTROL - NIGHT", "EXT. LAUNCH PAD - DAWN"]


def test_the_video_is_the_same_every_time(sample, tmp_path):
    assert write_sample(tmp_path).video.read_bytes() == sample.video.read_bytes()
