"""The namer's handler."""

from collections.abc import Iterable, Iterator

from castlist.namer.methods import name_tracks
from castlist.namer.publishing import publish_names
from castlist.namer.result import assemble
from castlist.namer.sightings import Sighting, sightings_of
from castlist_core.events import Event, RunEvent, StageFailed
from castlist_core.keys import EpisodeKeys, PictureKeys, RunKeys
from castlist_core.records.faces import Descriptions, SpeakingScores, Tracks
from castlist_core.records.footage import Scan
from castlist_core.records.runs import Run, Segment
from castlist_core.records.text import AlignedText
from castlist_core.results.result import Result
from castlist_core.store import Store
from castlist_core.store.log import failures_of, newest_named, newest_run


def name_episode(event: RunEvent, store: Store) -> Iterator[list[Event]]:
    """Name the episode's newest run if all of it is stored. Any event is only a reason to look."""
    if isinstance(event, StageFailed):
        failure = event.failure
        segment = failure.segment.index if failure.segment else None
        store.write(RunKeys.of(event.run).failure(failure.service, segment), failure)
    episode = EpisodeKeys.of(event.run)
    run = newest_run(store, episode)
    if run and not store.has(RunKeys.of(run).result) and (result := _name(run, store)):
        store.create(RunKeys.of(run).result, result.model_dump_json().encode())
    named = newest_named(store, episode)
    # An older revision's event may be a retry by a namer that has just published that revision over this one.
    if named and (event.run.revision < named.revision or not store.has(RunKeys.of(named).published)):
        yield from publish_names(store, episode)


def _name(run: Run, store: Store) -> Result | None:
    keys = PictureKeys(run)
    if not store.has(keys.scan) or not store.has(RunKeys.of(run).text):
        return None
    scan, analysed = store.read(keys.scan, Scan), set(store.keys(keys.speaking.prefix))
    failures = [
        f for f in failures_of(store, run) if not f.segment or keys.speaking[f.segment.index] not in analysed
    ]
    done = [segment for segment in scan.segments if keys.speaking[segment.index] in analysed]
    if {failure.segment for failure in failures} != set(scan.segments) - set(done):
        return None
    text = store.read(RunKeys.of(run).text, AlignedText)
    sightings = read_sightings(store, keys, scan, done)
    answers = name_tracks(sightings, text, scan, run.inputs)
    return assemble(run, scan, text, list(zip(sightings, answers, strict=True)), failures)


def read_sightings(
    store: Store, keys: PictureKeys, scan: Scan, segments: Iterable[Segment]
) -> list[Sighting]:
    stored = (
        zip(
            store.read(keys.tracks[segment.index], Tracks).tracks,
            store.read(keys.descriptions[segment.index], Descriptions).tracks,
            store.read(keys.speaking[segment.index], SpeakingScores).tracks,
            strict=True,
        )
        for segment in segments
    )
    return sightings_of(stored, scan.shots)
