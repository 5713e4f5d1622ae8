"""Runs and results, put in the store as the services would leave them."""

import uuid

from castlist_core.events import EpisodeSubmitted, Upload
from castlist_core.keys import PictureKeys, RunKeys
from castlist_core.records.runs import Failure
from castlist_core.records.text import Alignment, Turn
from castlist_core.results.result import Character, NamedTrack, Result, Video
from castlist_core.settings import Pack
from tests.admitting import admit

TOKEN = "a-token-for-the-tests"
AUTHORIZED = {"Authorization": f"Bearer {TOKEN}"}


def start(store, episode="one", series=None):
    """A new revision."""
    unique = uuid.uuid4().hex
    store.put("inputs/video", b"frames")
    submitted = EpisodeSubmitted(
        series=series, episode=episode, submission=unique, video=Upload(key="inputs/video"), notes=(unique,)
    )
    return admit(submitted, store, Pack.BASIC)


def finish(store, run, seen=("Ann",), heard=(), missing=(), published=True):
    """One second for each face, and then one for each unseen speaker."""
    tracks = [
        NamedTrack(
            id=f"0000-{second:03}",
            start=second,
            end=second + 1,
            name=name,
            confidence=0.9,
            speaking=(),
            boxes=[(second, 0.1, 0.1, 0.2, 0.2)],
            thumbnail=PictureKeys(run).thumbnail(f"0000-{second:03}"),
        )
        for second, name in enumerate(seen)
    ]
    for track in tracks:
        store.put(track.thumbnail, f"the face of {track.name}".encode())
    result = Result(
        series=run.series,
        episode=run.episode,
        revision=run.revision,
        status="partial" if missing else "complete",
        missing=[{"start": start, "end": end} for start, end in missing],
        meta=run.inputs.meta,
        pack=run.inputs.pack,
        notes=(),
        video=Video(name=run.inputs.video.name, seconds=60, width=640, height=360, frame_rate=25),
        characters=[
            Character(name=name, screen_seconds=seen.count(name), speaking_seconds=0, tracks=seen.count(name))
            for name in dict.fromkeys(filter(None, (*seen, *heard)))
        ],
        shots=(),
        scenes=(),
        alignment=Alignment(matched=1),
        turns=[
            Turn(start=second, end=second + 1, speakers=(name,), text="Hello?")
            for second, name in enumerate(heard, len(seen))
        ],
        tracks=tracks,
    )
    store.put(RunKeys.of(run).result, result.model_dump_json().encode())
    if published:
        store.put(RunKeys.of(run).published, b"")


def fail(store, run, service, reason, *, refused=False, segment=None):
    failure = Failure(service=service, reason=reason, refused=refused, segment=segment)
    store.write(RunKeys.of(run).failure(service, segment and segment.index), failure)
