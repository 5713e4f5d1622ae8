"""The shot-detector's handler."""

from collections.abc import Callable, Generator, Iterator

from castlist.episodes.segments import done_so_far
from castlist_core.errors import RefusedInput, no_subtitles_for
from castlist_core.events import Event, RunStarted, SegmentCut, VideoScanned
from castlist_core.keys import PictureKeys, RunKeys
from castlist_core.models.folder import ModelFolder
from castlist_core.records.captions import Captions
from castlist_core.records.footage import Scan
from castlist_core.records.runs import Run
from castlist_core.store import Store
from castlist_core.store.identity import identify


def detect_shots(event: RunStarted, store: Store, models: ModelFolder) -> Iterator[Event | list[Event]]:
    """Cut the video into segments, and announce those that have not been analysed yet."""
    run, keys = event.run, PictureKeys(event.run)
    is_done, scan = done_so_far(store, run), store.find(keys.scan, Scan)
    waiting = [segment for segment in scan.segments if not is_done(segment.index)] if scan else []
    if scan and all(_needs_no_decoding(store, run, scan, segment.index) for segment in waiting):
        yield [SegmentCut(run=run, segment=segment, expected_seconds=scan.seconds) for segment in waiting]
    else:
        store.write(RunKeys.of(run).expiring, run)
        video = run.inputs.video
        if identify(store, video.key, video.name) != video.identity:
            raise RefusedInput(video.name, "it has changed since it was submitted")
        if run.inputs.portrait_of:
            scan = yield from _read_portrait(run, store)
        else:
            scan = yield from _read_source(run, store, models, is_done)
        store.write(keys.scan, scan)
    yield VideoScanned(run=run, segments=len(scan.segments))


def _needs_no_decoding(store: Store, run: Run, scan: Scan, index: int) -> bool:
    """Whether all that the later stages read of a segment is still stored."""
    keys = PictureKeys(run)
    has_sound = not (scan.speech and run.inputs.recipe.listens) or store.has(keys.sounds[index])
    return store.has(keys.clips[index]) or (has_sound and store.has(keys.crops[index]))


def _read_source(
    run: Run, store: Store, models: ModelFolder, is_done: Callable[[int], bool]
) -> Generator[Event | list[Event], None, Scan]:
    # Imported here, so that renaming a video that is already scanned loads no decoder and no network.
    from castlist.shot_detector.listening import Listener
    from castlist.shot_detector.scan import Scanner
    from castlist_core.media.source import open_source

    video, keys = run.inputs.video, PictureKeys(run)
    with store.open(video.key) as file, open_source(file, video.name) as container:
        listener = Listener(container, models, run.inputs.language)
        scanner = Scanner(container, video.name, listener, run.inputs.recipe.segments, run.inputs.recipe)
        if run.inputs.script and not run.inputs.subtitles and not container.streams.subtitles:
            raise no_subtitles_for(run.inputs.script.name, video.name)
        for footage in scanner.read():
            index = footage.segment.index
            if is_done(index):
                yield []  # a sign of life
                continue
            if footage.sound and run.inputs.recipe.listens:
                store.write(keys.sounds[index], footage.sound)
            store.write(keys.clips[index], footage.clip)
            yield SegmentCut(run=run, segment=footage.segment, expected_seconds=scanner.expected_seconds)
        store.write(keys.captions, scanner.captions())
        return scanner.scan()


def _read_portrait(run: Run, store: Store) -> Generator[Event | list[Event], None, Scan]:
    from castlist.shot_detector.portrait import as_footage
    from castlist_core.media.photograph import MAX_PHOTOGRAPH_BYTES, read_photograph

    photograph, keys = run.inputs.video, PictureKeys(run)
    with store.open(photograph.key) as file:
        clip, scan = as_footage(read_photograph(photograph.name, file.read(MAX_PHOTOGRAPH_BYTES + 1)))
    store.write(keys.clips[0], clip)
    store.write(keys.captions, Captions(tracks=()))
    yield SegmentCut(run=run, segment=scan.segments[0])
    return scan
