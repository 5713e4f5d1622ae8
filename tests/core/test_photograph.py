import struct

import cv2
import pytest

from castlist_core.errors import RefusedInput
from castlist_core.media.photograph import read_photograph
from tests.footage import scenery


def encoded(suffix):
    return cv2.imencode(suffix, scenery(1))[1].tobytes()


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".tif", ".bmp", ".ppm"])
def test_each_format_is_read(suffix):
    assert read_photograph("ann", encoded(suffix)).shape == (180, 320, 3)


@pytest.mark.parametrize("side", [12_000, 30_000])
def test_too_many_pixels_are_refused_before_they_are_decoded(monkeypatch, side):
    vast = encoded(".jpg").replace(struct.pack(">HH", 180, 320), struct.pack(">HH", side, side), 1)
    monkeypatch.delattr(cv2, "imdecode")
    with pytest.raises(RefusedInput, match="over 142 megapixels"):
        read_photograph("ann", vast)


@pytest.mark.parametrize("content", [b"", b"Ann", encoded(".png")[:200]], ids=["empty", "text", "cut short"])
def test_what_is_no_whole_picture_is_refused(content):
    with pytest.raises(RefusedInput, match="not a picture that can be read"):
        read_photograph("ann", content)
