import pytest

from castlist_core.results.timecode import timecode_at

NTSC = 30000 / 1001


@pytest.mark.parametrize(
    ("origin", "rate", "frames", "expected"),
    [
        ("10:00:00:00", 25, 1501, "10:01:00:01"),
        ("23:59:59:24", 25, 1, "00:00:00:00"),
        ("01:00:00:00", 24000 / 1001, 86400, "02:00:00:00"),
        ("00:00:00:00", NTSC, 1800, "00:01:00:00"),
        ("10:00:00;00", NTSC, 107892, "11:00:00;00"),
        ("00:00:59;59", 2 * NTSC, 1, "00:01:00;04"),
        (None, 25, 10, None),
        ("unknown", 25, 10, None),
    ],
)
def test_timecode_counts_frames_from_the_sources_first(origin, rate, frames, expected):
    assert timecode_at(frames / rate, origin, rate) == expected


def test_drop_frame_timecode_agrees_with_counting_the_labels():
    labels = [
        f"00:{minute:02}:{second:02};{frame:02}"
        for minute in range(12)
        for second in range(60)
        for frame in range(30)
        if second or frame >= 2 or minute % 10 == 0
    ]
    for first in (0, 1800):
        assert [timecode_at(n / NTSC, labels[first], NTSC) for n in range(len(labels) - first)] == labels[
            first:
        ]
