"""Finding erased characters in an episode, and keeping them out of what the namer sees."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol, Self, TypeVar

from castlist.episodes.erasure.markers import erased_characters
from castlist.episodes.log import newest_named
from castlist_core.keys import EpisodeKeys, RunKeys, digest
from castlist_core.media.anchors import Locator, anchors_for
from castlist_core.records.arrays import Floats
from castlist_core.records.base import pack
from castlist_core.records.corrections import Correction
from castlist_core.records.erasures import ErasedCharacter, Traces
from castlist_core.records.runs import Run
from castlist_core.records.text import AlignedText
from castlist_core.results.result import NamedTrack, Result, result_of
from castlist_core.spelling import label_key
from castlist_core.store import Store

_LOOKS_PER_PLACE = 5  # so that each segment's piece of a track has places, also by another tracker
_LIKELY = 0.5  # a face whose name was withheld is the character's from this probability

C = TypeVar("C", bound=Correction)
T = TypeVar("T", AlignedText, Result)


class _Placed(Protocol):
    @property
    def times(self) -> Floats: ...

    @property
    def boxes(self) -> Floats: ...


@dataclass(frozen=True)
class Redaction:
    """All that is to be left out of one episode."""

    characters: tuple[ErasedCharacter, ...] = ()
    traces: tuple[Traces, ...] = ()
    tainted: bool = False
    """The result that stands still shows some of it."""

    @classmethod
    def noted(cls, store: Store, run: Run) -> Self:
        """Store the traces in the result that stands, and read all the episode's.

        A result that is made after the erasure leaves none, since it has only a name to go by.
        """
        keys = EpisodeKeys.of(run)
        if not (characters := tuple(erased_characters(store, run.series, keys).values())):
            return cls()
        standing = newest_named(store, keys)
        result, found = result_of(store, standing) if standing else None, None
        if standing and result:
            text = store.read(RunKeys.of_base(standing).text, AlignedText)
            if found := _traces(cls(characters), result, text):
                note_traces(store, keys, found)
        traces = tuple(store.read(key, Traces) for key in store.keys(keys.traces))
        return cls(characters, traces, found is not None or (result is not None and _shows(result, traces)))

    @property
    def id(self) -> str:
        """For the revision that applies it."""
        return f"erasure-{digest(b''.join(map(pack, self.traces)))}"

    def covers(self, character: str | None, labels: Iterable[str | None]) -> bool:
        """Whether someone is erased. With their faces forgotten, a newcomer is known only by a label."""
        called = {label_key(label) for label in labels if label}
        return any(
            character in erased.ids
            or (character not in erased.spared and not called.isdisjoint(map(label_key, erased.labels)))
            for erased in self.characters
        )

    def names_in(self, result: Result) -> set[str]:
        """Those by which a result calls erased characters."""
        ids = result.character_ids
        mentioned = {name for scene in result.scenes for name in scene.characters}
        mentioned |= {candidate.name for track in result.tracks for candidate in track.runners_up}
        names = {name for name in mentioned - ids.keys() if self.covers(None, [name])}
        return names | {c.name for c in result.characters if self.covers(ids[c.name], (c.name, *c.aliases))}

    def speaks_of(self, correction: Correction) -> bool:
        merged = self.covers(correction.into, ())
        return merged or self.covers(correction.character, () if correction.into else [correction.name])

    def faces_among(self, tracks: Sequence[_Placed], video_seconds: float) -> set[int]:
        if not self.traces or not tracks:
            return set()
        locator = Locator([(track.times, track.boxes) for track in tracks], video_seconds)
        start, end = min(t.times[0] for t in tracks) - 1, max(t.times[-1] for t in tracks) + 1
        near = (
            own.model_copy(update={"places": [place for place in own.places if start < place.time < end]})
            for own in self.traces
        )
        return {track for anchors in near for track in locator.tracks_at(anchors)}

    def corrections(self, corrections: Iterable[C]) -> list[C]:
        """Without those that have been noted."""
        noted = {correction for traces in self.traces for correction in traces.corrections}
        return [correction for correction in corrections if correction.id not in noted]

    def text(self, text: AlignedText) -> AlignedText:
        """Their lines lose their speaker, and so cannot give the name to whoever listens."""
        gone = {label for traces in self.traces for label in traces.labels}
        cast = tuple(member for member in text.cast if member.name not in gone)
        return without_labels(text, gone).model_copy(update={"cast": cast}) if gone else text


def note_traces(store: Store, episode: EpisodeKeys, traces: Traces) -> None:
    store.write(episode.traces + digest(pack(traces)), traces)


def without_labels(text: T, gone: Collection[str]) -> T:
    def others(labels: Iterable[str]) -> tuple[str, ...]:
        return tuple(label for label in labels if label not in gone)

    aliases = {alias: name for alias, name in text.alignment.aliases.items() if name not in gone}
    turns = tuple(own.model_copy(update={"speakers": others(own.speakers)}) for own in text.turns)
    scenes = tuple(own.model_copy(update={"characters": others(own.characters)}) for own in text.scenes)
    alignment = text.alignment.model_copy(update={"aliases": aliases})
    return text.model_copy(update={"turns": turns, "scenes": scenes, "alignment": alignment})


def _traces(redaction: Redaction, result: Result, text: AlignedText) -> Traces | None:
    """`text` is the one that the result was made from, under its own labels."""
    names = redaction.names_in(result)
    erased = [own for own in result.characters if own.name in names]
    staying = {
        label_key(name) for own in result.characters if own not in erased for name in (own.name, *own.aliases)
    }
    corrections = tuple(
        own.id
        for own in result.corrections
        if redaction.speaks_of(own) and (own.character or label_key(own.name or "") not in staying)
    )
    if not names and not corrections:
        return None
    # A label that a namesake speaks under stays.
    labels = names | {alias for own in erased for alias in own.aliases}
    for written, named in zip(text.turns, result.turns, strict=True):
        if named.speakers and names.isdisjoint(named.speakers) and len(written.speakers) == 1:
            labels -= set(written.speakers)
    tracks = (track for track in result.tracks if has_name(track, names))
    return traces_of(tracks, result.video.seconds, labels, corrections)


def traces_of(
    tracks: Iterable[NamedTrack], seconds: float, labels: Iterable[str] = (), corrections: Iterable[str] = ()
) -> Traces:
    looks = ([box] for track in tracks for box in (*track.boxes[::_LOOKS_PER_PLACE], track.boxes[-1]))
    anchors = anchors_for(looks, seconds)
    return Traces(**dict(anchors), labels=tuple(sorted(labels)), corrections=tuple(corrections))


def _shows(result: Result, traces: Iterable[Traces]) -> bool:
    """Whether it has one of the very tracks that were noted."""
    places = {(place.time, *place.box) for own in traces for place in own.places}
    return any(track.boxes[-1] in places for track in result.tracks)


def has_name(track: NamedTrack, names: Collection[str]) -> bool:
    if track.name is not None:
        return track.name in names
    return any(other.name in names and other.confidence >= _LIKELY for other in track.runners_up)
