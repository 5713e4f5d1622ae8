"""The work that a local run leaves in its folder, from which its tracks can be named again."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from castlist.app.files import RESULT_FILE
from castlist.app.local.workspace import store_folder
from castlist.episodes.segments import is_done
from castlist.namer.episode import read_sightings
from castlist.namer.sightings import Sighting
from castlist_core.errors import MissingObject, UnreadableRecord
from castlist_core.keys import EpisodeKeys, PictureKeys, RunKeys
from castlist_core.records.footage import Scan
from castlist_core.records.runs import Run
from castlist_core.records.text import AlignedText
from castlist_core.results.result import Result
from castlist_core.store.folder import FolderStore


@dataclass(frozen=True)
class StoredWork:
    run: Run
    scan: Scan
    text: AlignedText
    sightings: list[Sighting]
    """One for each of the result's tracks, in their order."""


def stored_work(out: Path, result_file: str = RESULT_FILE) -> StoredWork:
    """That of the run which wrote the result, however many others the store holds.

    Raises RefusedInput, MissingObject or UnreadableRecord.
    """
    try:
        result = Result.model_validate_json((out / result_file).read_bytes())
    except ValidationError as error:
        raise UnreadableRecord(f"{result_file} is not as castlist wrote it") from error
    store = FolderStore(store_folder(out))
    run = store.read(EpisodeKeys.of(result).entry(result.revision), Run)
    keys = PictureKeys(run)
    scan = store.read(keys.scan, Scan)
    analysed = [segment for segment in scan.segments if is_done(store, run, segment.index)]
    sightings = read_sightings(store, keys, scan, analysed)
    shown = {track.id for track in result.tracks}
    sightings = [
        sighting for sighting in sightings if sighting.id in shown
    ]  # an editor may have removed some
    same_tracks = len(sightings) == len(shown)
    if run.inputs.method is not result.method or not same_tracks:
        raise MissingObject(f"the tracks of {result_file}")
    return StoredWork(run, scan, store.read(RunKeys.of_base(run).text, AlignedText), sightings)
