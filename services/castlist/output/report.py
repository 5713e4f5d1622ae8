"""`report.html`: a result as one page that needs no other file, no network and no JavaScript."""

import base64
import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import jinja2

from castlist.output.gallery import SURE, Gallery, choose_galleries
from castlist.output.timeline import COLUMNS, TimeAxis
from castlist_core.records.text import Turn
from castlist_core.results.result import Character, Result
from castlist_core.results.timecode import clock


@dataclass(frozen=True)
class CastEntry:
    """All that the page tells of one character."""

    character: Character
    anchor: str
    """The role's id in the page. It is not made from the name, which may be any text."""
    gallery: Gallery | None
    """None for someone who is never seen."""
    lines: Sequence[Turn]


def render_report(result: Result, thumbnail: Callable[[str], bytes]) -> str:
    """The page, to be saved as UTF-8.

    `thumbnail` takes a track's thumbnail key and gives a square JPEG about 112 pixels wide. It is
    called once for each face that is shown, which is never more than `gallery.FACES_PER_PAGE`.
    """
    galleries = choose_galleries(result.tracks)
    roles = [
        CastEntry(
            character,
            anchor=f"character-{number}",
            gallery=galleries.get(character.name),
            lines=[turn for turn in result.turns if character.name in turn.speakers],
        )
        for number, character in enumerate(result.characters, start=1)
    ]
    page = _environment(thumbnail).get_template("report.html.jinja")
    return page.render(
        result=result,
        timeline=TimeAxis(result.video.seconds),
        seen=[role for role in roles if role.gallery],
        unseen=[role for role in roles if not role.gallery],
        unnamed=galleries.get(None),
        unmatched=[turn for turn in result.turns if not turn.speakers],
    )


def _environment(thumbnail: Callable[[str], bytes]) -> jinja2.Environment:
    @functools.cache
    def image_source(key: str) -> str:
        return "data:image/jpeg;base64," + base64.b64encode(thumbnail(key)).decode("ascii")

    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(  # the review page has the styles that the two share
            [jinja2.PackageLoader("castlist.output", folder) for folder in ("templates", "review")]
        ),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        clock=clock, counted=_counted, duration=_duration, percent=_percent, image_source=image_source
    )
    environment.globals.update(COLUMNS=COLUMNS, SURE=SURE)
    return environment


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _duration(seconds: float) -> str:
    """One short line is not the same as none."""
    return "<0:01" if 0 < seconds < 1 else clock(seconds)


def _percent(share: float) -> str:
    """Rounded down, so that only certainty reads 100%."""
    return f"{math.floor(round(share * 100, 6))}%"  # 0.58 * 100 is a hair under 58
