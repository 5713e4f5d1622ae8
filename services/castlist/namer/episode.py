"""From a run's stored work to its result."""

from collections.abc import Iterable, Sequence

from castlist.episodes.erasure.copies import delete_copies
from castlist.episodes.erasure.markers import erase_episode
from castlist.episodes.erasure.redaction import Redaction
from castlist.episodes.log import corrections_of, decide, failures_of
from castlist.episodes.memory import Shares
from castlist.episodes.segments import done_so_far
from castlist.namer.naming import Namer, Naming
from castlist.namer.result import assemble
from castlist.namer.series.memory import Memory
from castlist.namer.sightings import Sighting, sightings_of
from castlist.namer.withholding import withheld_from_result, withheld_from_share
from castlist_core.keys import EpisodeKeys, PictureKeys, RunKeys
from castlist_core.records.faces import Descriptions, SpeakingScores, Tracks
from castlist_core.records.footage import Scan
from castlist_core.records.runs import Decision, Failure, Run, Segment
from castlist_core.records.text import AlignedText
from castlist_core.results.result import Result
from castlist_core.settings import Method
from castlist_core.store import Store


def name_run(run: Run, store: Store) -> Result | None:
    """None if work is missing or the run was stopped. It also puts its share in the series' memory."""
    keys, text_key = PictureKeys(run), RunKeys.of_base(run).text
    if not store.has(keys.scan) or not store.has(text_key):
        return None
    scan, is_done = store.read(keys.scan, Scan), done_so_far(store, run)
    failures = [f for f in failures_of(store, run) if not f.segment or not is_done(f.segment.index)]
    done = [segment for segment in scan.segments if is_done(segment.index)]
    if {failure.segment for failure in failures} != set(scan.segments) - set(done):
        return None
    if not decide(store, run, Decision.NAMING):
        return None
    text, sightings = store.read(text_key, AlignedText), read_sightings(store, keys, scan, done)
    redaction = Redaction.noted(store, run)
    while not (run.inputs.portrait_of and redaction.traces):
        erased = redaction.faces_among(sightings, scan.seconds)
        others = [sighting for number, sighting in enumerate(sightings) if number not in erased]
        result = _result(run, store, scan, redaction.text(text), others, failures, redaction)
        if run.inputs.portrait_of and redaction.names_in(result):
            break
        applied, redaction = redaction, Redaction.noted(store, run)
        if redaction == applied:  # or else an erasure came meanwhile
            return withheld_from_result(result, redaction)
    # A photograph of an erased character goes whole.
    delete_copies(store, [erase_episode(store, EpisodeKeys.of(run))])
    return None


def _result(
    run: Run,
    store: Store,
    scan: Scan,
    text: AlignedText,
    sightings: Sequence[Sighting],
    failures: Sequence[Failure],
    redaction: Redaction,
) -> Result:
    namer = Namer(run, scan, text, sightings, redaction.corrections(corrections_of(store, run).standing))
    naming, position = _with_series(namer, run, store, redaction)
    result = assemble(run, scan, naming.text, naming.answers, failures, naming.ids)
    notes = (*result.notes, *naming.notes)
    return result.model_copy(
        update={"notes": notes, "corrections": tuple(namer.corrections), "memory": position}
    )


def _with_series(namer: Namer, run: Run, store: Store, redaction: Redaction) -> tuple[Naming, int | None]:
    if run.series is None or run.inputs.method is not Method.JOINT:
        return namer.name(Memory((), run.episode, run.inputs.face_model)), None
    while True:
        shares = Shares.read(store, run.series)
        naming = namer.name(Memory(shares.standing.values(), run.episode, run.inputs.face_model))
        if shares.put(store, withheld_from_share(naming.share, redaction)):
            return naming, shares.position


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
