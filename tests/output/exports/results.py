"""Results to export."""

from castlist_core.records.text import Alignment, Turn
from castlist_core.results.result import Character, NamedTrack, Result, Video
from castlist_core.settings import Pack

AWKWARD = (
    *("<script>", "=1+1", "'=1+1", " =1+1", "../x", "-->", "<unknown>", "None", "{\\an8}", '"Ann"', "7"),
    *(
        "Ann Lee",
        "Ann_Lee",
        "Ann  Lee",
        "Ann\nLee",
        "Ann%0ALee",
        "Ann\u2028Lee",
        "Ann Lee ",
        "Ann\r\n\r\nLee",
    ),
    *("Ann + Bob", "Ann & Bob", "Ann: Bob", "Ann |D:9", "100%", "Zoë", "田中", "محمد علي"),
)
HEADING = {"series": "Ward 9", "episode": "a --> b\n1", "revision": 3, "meta": {"house|id": "=A1\n-->"}}


def track(name, start, end, *boxes):
    return NamedTrack(
        id=f"at-{start}",
        name=name,
        start=start,
        end=end,
        confidence=0.9,
        speaking=(),
        boxes=boxes or [(start, 0.25, 0.5, 0.25, 0.25)],
        thumbnail="face.jpg",
    )


def turn(start, end, *speakers, text="Hello."):
    return Turn(start=start, end=end, speakers=speakers, text=text)


def result_with(tracks=(), turns=(), **video):
    names = [
        *(each.name for each in tracks if each.name),
        *(name for each in turns for name in each.speakers),
    ]
    usual = {"name": "pilot.mov", "seconds": 4000, "width": 320, "height": 180, "frame_rate": 25}
    return Result(
        **HEADING,
        status="complete",
        missing=(),
        pack=Pack.BASIC,
        notes=(),
        video=Video(**usual | video),
        characters=[
            Character(name=name, screen_seconds=1, speaking_seconds=1, tracks=1)
            for name in dict.fromkeys(names)
        ],
        shots=(),
        scenes=(),
        alignment=Alignment(matched=1),
        turns=turns,
        tracks=tracks,
    )


def awkward_result():
    """The nth awkward name is seen, and speaks, from second 2n to 2n + 1."""
    return result_with(
        [track(name, 2 * n, 2 * n + 1) for n, name in enumerate(AWKWARD)],
        [turn(2 * n, 2 * n + 1, name) for n, name in enumerate(AWKWARD)],
    )
