"""The tracks that an erasure removes. Its preview and the erasure itself both go by these."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from castlist.episodes.erasure.matching import faces_of, sure_matches
from castlist.episodes.erasure.redaction import Redaction, has_name
from castlist.output.gallery import SURE
from castlist_core.records.arrays import Floats
from castlist_core.records.erasures import ErasedCharacter, Removal
from castlist_core.records.runs import Run
from castlist_core.results.result import NamedTrack, result_of
from castlist_core.settings import Method
from castlist_core.store import Store


@dataclass(frozen=True)
class FoundTracks:
    """In the result of one run."""

    run: Run
    video_seconds: float
    tracks: Sequence[NamedTrack]
    matched: list[NamedTrack] = field(default_factory=list)
    """Further ones, which only their faces give away."""

    @property
    def removal(self) -> Removal:
        tracks = [*self.tracks, *self.matched]
        return Removal(
            episode=self.run.episode,
            tracks=len(tracks),
            unnamed=sum(track.name is None for track in tracks),
            seconds=round(sum(track.seconds for track in tracks), 1),
        )


@dataclass
class _Faces:
    """By one face model."""

    own: list[Floats] = field(default_factory=list)
    others: list[Floats] = field(default_factory=list)
    unnamed: list[tuple[Floats, FoundTracks, NamedTrack]] = field(default_factory=list)


def all_tracks(store: Store, runs: Iterable[Run]) -> Iterator[FoundTracks]:
    for run in runs:
        result = result_of(store, run)
        yield FoundTracks(run, result.video.seconds, result.tracks)


def tracks_of(character: ErasedCharacter, store: Store, runs: Iterable[Run]) -> list[FoundTracks]:
    found, by_model = [], defaultdict[str, _Faces](_Faces)
    for run in runs:
        result = result_of(store, run)
        names = Redaction((character,)).names_in(result)
        here = FoundTracks(run, result.video.seconds, [own for own in result.tracks if has_name(own, names)])
        found.append(here)
        if run.inputs.method is not Method.JOINT:  # the papers' descriptors have no scale in common
            continue
        faces, sorted_faces = faces_of(store, run), by_model[run.inputs.face_model]
        for track in (own for own in result.tracks if own.id in faces):
            if track.name and track.confidence >= SURE:
                (sorted_faces.own if track.name in names else sorted_faces.others).append(faces[track.id])
            elif _is_open(track, here.tracks):
                sorted_faces.unnamed.append((faces[track.id], here, track))
    for model in by_model.values():
        for number in sure_matches(model.own, model.others, [face for face, *_ in model.unnamed]):
            _, where, track = model.unnamed[number]
            where.matched.append(track)
    return found


def _is_open(track: NamedTrack, theirs: Sequence[NamedTrack]) -> bool:
    """Nobody has it, no editor has spoken of it, and the character is not on screen meanwhile."""
    beside = any(own.start < track.end and track.start < own.end for own in theirs)
    return not (track.name or track.evidence.correction or beside)
