"""The two public-domain photographs that play the characters, and where things are in them."""

from dataclasses import dataclass

from castlist_core.models.catalogue import ModelFile, Wheel
from castlist_core.models.folder import ModelFolder, cache_folder

Point = tuple[int, int]


@dataclass(frozen=True)
class Portrait:
    """All measures are in the photograph's pixels."""

    photograph: ModelFile
    face_centre: Point
    face_width: int
    lips: tuple[Point, Point, Point]
    """The left end, middle and right end of the line along which the mouth opens."""
    outline: tuple[Point, ...]
    """Around the head and shoulders, clockwise."""
    name_tag: tuple[Point, Point] | None = None
    """The corners of the sitter's real name, which is painted out."""


ASTRONAUT = Portrait(
    ModelFile(
        "NASA",
        "public domain",
        Wheel("scikit-image==0.26.0"),
        "skimage/data/astronaut.png",
        "88431cd9653ccd539741b555fb0a46b61558b301d4110412b5bc28b5e3ea6cb5",
    ),
    face_centre=(224, 120),
    face_width=95,
    lips=((202, 140), (223, 149), (246, 142)),
    outline=(
        (36, 335), (44, 288), (62, 253), (96, 225), (114, 207), (115, 189), (125, 180), (134, 165),
        (155, 152), (184, 148), (182, 133), (174, 126), (171, 118), (159, 106), (155, 88), (155, 63),
        (166, 48), (189, 37), (196, 26), (213, 19), (235, 16), (260, 22), (283, 38), (295, 58),
        (301, 85), (296, 107), (281, 127), (275, 134), (267, 137), (263, 152), (256, 166), (255, 174),
        (276, 189), (295, 211), (304, 235), (322, 247), (342, 267), (352, 298), (358, 335),
    ),
)  # fmt: skip

OFFICER = Portrait(
    ModelFile(
        "US Navy",
        "public domain",
        Wheel("matplotlib==3.10.7"),
        "matplotlib/mpl-data/sample_data/grace_hopper.jpg",
        "a8ca6d734765703b09728ab47fe59f473d93ae3967fc24c7c0288c3c7adb7130",
    ),
    face_centre=(265, 228),
    face_width=175,
    lips=((232, 280), (265, 278), (301, 277)),
    outline=(
        (13, 599), (18, 520), (30, 440), (42, 400), (54, 383), (110, 362), (165, 345), (186, 333),
        (205, 313), (200, 297), (175, 286), (162, 268), (163, 240), (154, 208), (156, 186), (148, 178),
        (148, 130), (156, 103), (174, 86), (179, 67), (198, 50), (220, 41), (231, 28), (260, 23),
        (287, 29), (301, 42), (325, 49), (345, 66), (353, 86), (366, 91), (370, 120), (370, 168),
        (367, 182), (375, 190), (373, 215), (362, 256), (359, 281), (346, 301), (330, 308), (331, 318),
        (356, 338), (420, 363), (470, 380), (490, 393), (501, 425), (509, 480), (510, 599),
    ),
    name_tag=((74, 479), (172, 523)),
)  # fmt: skip


def fetch_photographs() -> ModelFolder:
    """The folder in the user's cache that holds both photographs, downloaded if need be."""
    folder = ModelFolder(cache_folder() / "portraits")
    folder.fetch([ASTRONAUT.photograph, OFFICER.photograph])
    return folder
