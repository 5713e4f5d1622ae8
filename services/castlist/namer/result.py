"""Putting a run's result together."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from castlist.namer.answers import Answer
from castlist.namer.sightings import Sighting
from castlist_core.keys import PictureKeys
from castlist_core.records.base import Span
from castlist_core.records.footage import Scan
from castlist_core.records.runs import Failure, Run
from castlist_core.records.spans import merged
from castlist_core.records.text import AlignedText
from castlist_core.results.result import Candidate, Character, NamedTrack, Reasons, Result, Video
from castlist_core.settings import PICTURE, Method

_MIN_SPEAKING_LOOKS = 3


def assemble(
    run: Run,
    scan: Scan,
    text: AlignedText,
    answers: Sequence[tuple[Sighting, Answer]],
    failures: Sequence[Failure],
    character_ids: Mapping[str, str] | None = None,
) -> Result:
    keys = PictureKeys(run)
    ids = [sighting.id for sighting, _ in answers]
    strangers = dict.fromkeys(answer.group for _, answer in answers if answer.name is None)
    labels = {group: f"unknown-{number}" for number, group in enumerate(strangers, 1)}
    rate = scan.frame_rate if run.inputs.recipe.looks_at_every_frame else PICTURE.segments.looks_per_second
    tracks = tuple(_track(*answered, scan, 1 / rate, keys, ids, labels) for answered in answers)
    lost = [failure.segment for failure in failures if failure.segment]
    missing = merged([*scan.damaged, *text.missing, *lost])
    notes = [*run.inputs.notes, *text.notes]
    if not any(turn.speakers for turn in text.turns) and not any(track.name for track in tracks):
        unremembered = ", and the series remembers none of them" if run.series else ""
        notes.append(f"No face is named, because no script or subtitles say who speaks{unremembered}.")
    elif run.inputs.method is Method.MARTER and len(text.scenes) < 2:
        notes.append(
            "The method of Marter et al. tells characters apart by a script's scenes, and needs several."
        )
    if scan.damaged:
        notes.append(f"{run.inputs.video.name} is damaged or cut short.")
    notes += dict.fromkeys(
        f"The {failure.service} gave up on a segment: {failure.reason}" for failure in failures
    )
    return Result(
        series=run.series,
        episode=run.episode,
        status="partial" if missing else "complete",
        missing=tuple(map(_rounded, missing)),
        revision=run.revision,
        meta=run.inputs.meta,
        pack=run.inputs.pack,
        method=run.inputs.method,
        notes=tuple(notes),
        video=Video(
            name=run.inputs.video.name,
            seconds=round(scan.seconds, 3),
            width=scan.display.width,
            height=scan.display.height,
            frame_rate=round(scan.frame_rate, 6),
            timecode=scan.timecode,
        ),
        characters=_characters(tracks, text, character_ids or {}),
        shots=tuple(map(_rounded, scan.shots)),
        scenes=text.scenes,
        alignment=text.alignment,
        turns=text.turns,
        tracks=tracks,
    )


def _track(
    sighting: Sighting,
    answer: Answer,
    scan: Scan,
    look_seconds: float,
    keys: PictureKeys,
    ids: Sequence[str],
    strangers: Mapping[int, str],
) -> NamedTrack:
    ends = np.minimum(sighting.times + look_seconds, scan.shots[sighting.shot].end).round(3)
    times = sighting.times.round(3)
    corners = np.column_stack([sighting.boxes[:, :2], sighting.boxes[:, :2] + sighting.boxes[:, 2:]])
    corners = corners.astype(float).clip(0, 1)
    boxes = np.column_stack([corners[:, :2], corners[:, 2:] - corners[:, :2]]).round(4)
    runs = np.flatnonzero(np.diff(sighting.states == 1, prepend=False, append=False)).reshape(-1, 2)
    return NamedTrack(
        id=sighting.id,
        start=times[0],
        end=ends[-1],
        name=answer.name,
        confidence=round(answer.confidence, 3),
        speaking=tuple(
            (times[first], ends[stop - 1]) for first, stop in runs if stop - first >= _MIN_SPEAKING_LOOKS
        ),
        boxes=np.column_stack([times, boxes]).tolist(),
        unknown=strangers[answer.group] if answer.name is None else None,
        evidence=Reasons(
            turns=answer.lines,
            matches=None if answer.match is None else ids[answer.match],
            exemplar=answer.exemplar,
            remembered=answer.remembered,
            correction=answer.correction,
            spread=answer.spread,
        ),
        runners_up=tuple(
            Candidate(name=name, confidence=round(chance, 3)) for name, chance in answer.runners_up
        ),
        thumbnail=keys.thumbnail(sighting.id),
    )


def _characters(
    tracks: Sequence[NamedTrack], text: AlignedText, ids: Mapping[str, str]
) -> tuple[Character, ...]:
    speaking: defaultdict[str, float] = defaultdict(float)
    screen: defaultdict[str | None, float] = defaultdict(float)
    for turn in text.turns:
        for name in turn.speakers:
            speaking[name] += turn.seconds
    for track in tracks:
        screen[track.name] += track.seconds
    counts = Counter(track.name for track in tracks)
    members = {member.name: member.model_dump() for member in text.cast}
    return tuple(
        Character(
            **members.get(name, {"name": name}),
            id=ids.get(name),
            screen_seconds=round(screen[name], 1),
            speaking_seconds=round(speaking[name], 1),
            tracks=counts[name],
        )
        for name in sorted(
            {*speaking, *filter(None, counts)}, key=lambda name: (-screen[name], -speaking[name], name)
        )
    )


def _rounded(span: Span) -> Span:
    return Span(start=round(span.start, 3), end=round(span.end, 3))
