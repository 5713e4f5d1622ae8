"""Markers for editing tools, in the source's timecode: OpenTimelineIO and CMX 3600."""

import json
from collections import Counter, defaultdict
from itertools import cycle, pairwise
from typing import Any
from urllib.parse import quote

from castlist.output.exports.escaping import escaped, together
from castlist_core.records.base import Span
from castlist_core.results.names import appearances_of, heading
from castlist_core.results.result import Result, Video
from castlist_core.results.timecode import Timecode

_COLOURS = ("BLUE", "GREEN", "YELLOW", "RED", "CYAN")  # those that Avid, Resolve and OpenTimelineIO all have
_NTSC_TOLERANCE = 0.005  # frames a second; 23.976 is 0.024 from 24
_RESOLVE_FIELD = r"\|"
_MARKER_FIELDS = {"type", "id", "character", "confidence", "start_timecode", "end_timecode"}


def as_otio(result: Result) -> str:
    """The video as one clip, with a marker for each appearance that has a name."""
    timecode, colours = _timecode(result.video), _colours(result)

    def time(frames: int) -> dict[str, Any]:
        return _otio("RationalTime.1", rate=timecode.frame_rate, value=float(frames))

    def time_range(span: Span) -> dict[str, Any]:
        frames = _frames(span, timecode)
        return _otio("TimeRange.1", start_time=time(frames.start), duration=time(len(frames)))

    markers = [
        _otio(
            "Marker.2",
            name=appearance.name,
            color=colours[appearance.name],
            marked_range=time_range(appearance),
            comment="\n".join(line.text for line in appearance.lines),
            metadata={"castlist": appearance.model_dump(include=_MARKER_FIELDS)},
        )
        for appearance in appearances_of(result)
        if appearance.name and appearance.end >= 0
    ]
    name, whole = result.video.name, time_range(Span(start=0, end=result.video.seconds))
    media = _otio("ExternalReference.1", name=name, target_url=quote(name, safe=""), available_range=whole)
    clip = _otio(
        "Clip.2",
        name=name,
        source_range=whole,
        markers=markers,
        media_references={"DEFAULT_MEDIA": media},
        active_media_reference_key="DEFAULT_MEDIA",
    )
    timeline = _otio(
        "Timeline.1",
        name=_title(result),
        global_start_time=time(timecode.first),
        metadata={"castlist": heading(result) | {"drop_frame": bool(timecode.skipped)}},
        tracks=_otio(
            "Stack.1", name="", children=[_otio("Track.1", name="V1", kind="Video", children=[clip])]
        ),
    )
    return json.dumps(timeline, ensure_ascii=False, indent=1) + "\n"


def as_edl(result: Result) -> str:
    """An event for each stretch with the same characters on screen, since an EDL's events may not overlap.

    Each has the names both as Avid's locators and as Resolve's marker.
    """
    timecode, colours = _timecode(result.video), _colours(result)
    rows = [f"TITLE: {escaped(_title(result))}", f"FCM: {'' if timecode.skipped else 'NON-'}DROP FRAME", ""]
    for number, (frames, names) in enumerate(_company(result, timecode), start=1):
        start, end = timecode.label(frames.start), timecode.label(frames.stop)
        rows += [
            f"{number:03}  AX       V     C        {start} {end} {start} {end}",
            f" |C:ResolveColor{colours[names[0]].title()}"
            f" |M:{together(names, _RESOLVE_FIELD)} |D:{len(frames)}",
            f"* FROM CLIP NAME: {escaped(result.video.name, _RESOLVE_FIELD)}",
            *(f"* LOC: {start} {colours[name]:<7} {escaped(name, _RESOLVE_FIELD)}" for name in names),
            *(_edl_heading(result) if number == 1 else ()),  # readers refuse a comment that follows no event
            "",
        ]
    return "".join(f"{row}\r\n" for row in rows)


def _company(result: Result, timecode: Timecode) -> list[tuple[range, list[str]]]:
    """In order, the frames through which the same characters are on screen, with their names."""
    changes: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for track in result.tracks:
        if track.name:
            frames = _frames(track, timecode)
            changes[frames.start][track.name] += 1
            changes[frames.stop][track.name] -= 1
    stretches: list[tuple[range, list[str]]] = []
    present: Counter[str] = Counter()
    for start, end in pairwise(sorted(changes)):
        present += changes[start]
        names = sorted(present)
        first = stretches.pop()[0].start if stretches and stretches[-1][1] == names else start
        stretches.append((range(first, end), names))
    return [(frames, names) for frames, names in stretches if names]


def _edl_heading(result: Result) -> list[str]:
    fields = heading(result)
    fields |= {f"meta.{key}": value for key, value in fields.pop("meta").items()}
    return [
        f"* CASTLIST {escaped(key, _RESOLVE_FIELD, '=')}={escaped(str(value), _RESOLVE_FIELD)}"
        for key, value in fields.items()
        if value is not None
    ]


def _timecode(video: Video) -> Timecode:
    """At the exact NTSC rate where the video's is near one, since tools know no other."""
    ntsc = max(round(video.frame_rate), 1) * 1000 / 1001
    is_ntsc = abs(video.frame_rate - ntsc) < min(_NTSC_TOLERANCE, abs(video.frame_rate - round(ntsc)))
    rate = ntsc if is_ntsc else video.frame_rate
    return Timecode.starting_at(video.timecode, rate) or Timecode(rate)


def _frames(span: Span, timecode: Timecode) -> range:
    """At least one, and none before the video's first."""
    start = timecode.frame_at(max(span.start, 0))
    return range(start, max(timecode.frame_at(span.end), start + 1))


def _colours(result: Result) -> dict[str, str]:
    return dict(zip((character.name for character in result.characters), cycle(_COLOURS)))


def _title(result: Result) -> str:
    return f"{result.series} - {result.episode}" if result.series else result.episode


def _otio(schema: str, **fields: Any) -> dict[str, Any]:
    """The format is plain JSON, so writing it needs no compiled library."""
    return {"OTIO_SCHEMA": schema, **fields}
