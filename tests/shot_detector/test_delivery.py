"""What broadcasters' files hold besides plain pictures."""

import io

import av
import numpy as np
import pytest

from castlist.shot_detector.soundtrack import sound_streams
from castlist_core.media.clip import pictures_of
from castlist_core.media.source import open_source
from castlist_core.records.base import pack, unpack
from castlist_core.records.footage import Clip, Scan
from tests.footage import RATE, drifting, scenery, write_silence, write_video
from tests.shot_detector.scanning import scanned


def starts(scan):
    return [round(shot.start * RATE) for shot in scan.shots]


def test_a_stream_that_jumps_back_and_changes_size_goes_on_where_it_was(tmp_path, models):
    first = write_video(tmp_path / "a.ts", drifting(1, 50), first_pts=90_000)
    second = write_video(tmp_path / "b.ts", [scenery(2, 480, 270)] * 25 + [scenery(3, 480, 270)] * 25)
    first.write_bytes(first.read_bytes() + second.read_bytes())

    footage, scan = scanned(first, models)

    assert (starts(scan), scan.seconds, scan.damaged) == ([0, 50, 75], pytest.approx(4), ())
    *_, (_, last) = pictures_of(footage[-1].clip)
    assert np.abs(last.whole(320, 180).astype(int) - scenery(3)).mean() < 6


def test_a_rotated_video_is_seen_upright(tmp_path, models):
    upright = scenery(1)
    path = write_video(tmp_path / "phone.mp4", [np.rot90(upright, -1).copy()] * 10, rotation=90)

    (part,), scan = scanned(path, models)

    assert (scan.display.width, scan.display.height) == (320, 180)
    assert np.abs(next(pictures_of(part.clip))[1].whole(320, 180).astype(int) - upright).mean() < 6


def test_cuts_are_found_between_wide_black_bars(tmp_path, models):
    bright = [picture // 3 + 160 for picture in drifting(1, 30) + drifting(2, 30)]
    boxed = [np.pad(picture, ((46, 46), (0, 0), (0, 0))) for picture in bright]
    assert starts(scanned(write_video(tmp_path / "scope.mp4", boxed), models)[1]) == [0, 30]


def test_the_sources_timecode_is_kept(tmp_path, models):
    path = write_video(tmp_path / "master.mov", drifting(1, 10), metadata={"timecode": "10:00:00:00"})
    assert scanned(path, models)[1].timecode == "10:00:00:00"


def test_a_timecode_tag_in_latin_1_can_be_stored(tmp_path, models):
    path = write_video(tmp_path / "old.mkv", drifting(1, 10), metadata={"timecode": "dur#e"})
    path.write_bytes(path.read_bytes().replace(b"dur#e", "durée".encode("latin-1")))
    assert unpack(pack(scanned(path, models)[1]), Scan).timecode == "durée"


def test_a_sound_tracks_language_in_latin_1_is_read_as_text(tmp_path):
    path = write_silence(tmp_path / "old.mkv", language="fran#ais")
    video = path.read_bytes().replace(b"fran#ais", "français".encode("latin-1"))

    with open_source(io.BytesIO(video), path.name) as container:
        assert [stream.language for stream in sound_streams(container, "fr")] == ["français"]


def test_a_codec_tag_that_is_no_text_can_be_stored_and_decoded_from(tmp_path, models):
    path = write_video(tmp_path / "odd.mov", drifting(1, 10), codec="mpeg4")
    path.write_bytes(path.read_bytes().replace(b"mp4v", b"\xff\xe9\0\0"))

    (part,), _ = scanned(path, models)

    assert part.clip.codec.tag == "\xff\xe9\0\0"
    assert list(pictures_of(unpack(pack(part.clip), Clip)))


def test_a_hole_in_the_middle_of_a_file_is_reported(tmp_path, models):
    path = write_video(tmp_path / "torn.ts", drifting(1, 250, 5), options={"g": "25"})
    packets = np.frombuffer(path.read_bytes(), np.uint8).reshape(-1, 188)
    path.write_bytes(
        np.delete(packets, slice(len(packets) * 4 // 10, len(packets) * 6 // 10), axis=0).tobytes()
    )

    damaged = scanned(path, models)[1].damaged

    assert 3 < damaged[0].start < 5 < 6 < damaged[-1].end < 8


@pytest.mark.parametrize(("language", "chosen"), [("en", 2), ("de", 0), ("ja", 0), (None, 0)])
def test_the_sound_is_chosen_by_language_and_is_no_commentary(tmp_path, language, chosen):
    silence = av.AudioFrame.from_ndarray(np.zeros((1, 4800), np.int16), format="s16", layout="mono")
    silence.sample_rate = 48000
    with av.open(tmp_path / "tracks.mkv", "w") as container:
        streams = [container.add_stream("pcm_s16le", rate=48000, layout="mono") for _ in range(3)]
        for stream, tag in zip(streams, ("ger", "eng", "eng"), strict=True):
            stream.metadata["language"] = tag
        streams[1].disposition = av.stream.Disposition.comment
        for stream in streams:
            container.mux(stream.encode(silence))

    with av.open(tmp_path / "tracks.mkv") as container:
        assert [stream.index for stream in sound_streams(container, language)] == [chosen]


def test_a_frame_that_is_held_while_the_sound_goes_on_is_no_damage(sample, tmp_path, models):
    with av.open(sample.video) as source, av.open(tmp_path / "held.mkv", "w") as copy:
        picture = copy.add_stream("mpeg4", rate=RATE, width=320, height=180)
        sound = copy.add_stream_from_template(source.streams.audio[0])
        for number in (*range(25), *range(75, 100)):
            frame = av.VideoFrame.from_ndarray(scenery(1), format="bgr24")
            frame.pts = number
            copy.mux(picture.encode(frame))
        copy.mux(picture.encode())
        for packet in source.demux(audio=0):
            if packet.size and packet.pts * packet.time_base < 4:
                packet.stream = sound
                copy.mux(packet)

    scan = scanned(tmp_path / "held.mkv", models)[1]

    assert (scan.seconds, scan.damaged) == (pytest.approx(4, abs=0.1), ())


@pytest.mark.parametrize(("lost_bytes", "damaged"), [(0, False), (100, True)])
def test_a_transport_stream_that_ends_inside_a_packet_is_cut_short(tmp_path, models, lost_bytes, damaged):
    path = write_video(tmp_path / "torn.ts", drifting(1, 50))
    null_packet = b"\x47\x1f\xff\x10".ljust(188, b"\xff")
    path.write_bytes(path.read_bytes() + null_packet[: 188 - lost_bytes])

    assert bool(scanned(path, models)[1].damaged) is damaged


def test_every_clip_of_a_paletted_video_has_its_colours(tmp_path, models):
    palette = np.tile(np.array([255, 200, 40, 10], np.uint8), (256, 1))  # ARGB
    with av.open(tmp_path / "old.avi", "w") as container:
        stream = container.add_stream("rawvideo", rate=RATE, width=64, height=48, pix_fmt="pal8")
        for _ in range(5 * RATE):
            frame = av.VideoFrame.from_ndarray((np.zeros((48, 64), np.uint8), palette), format="pal8")
            container.mux(stream.encode(frame))

    footage, _ = scanned(tmp_path / "old.avi", models)

    assert len(footage) == 2
    assert next(pictures_of(footage[1].clip))[1].whole(2, 2)[0, 0] == pytest.approx([10, 40, 200], abs=4)
